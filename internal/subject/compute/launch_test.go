package compute_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

type arguments = map[string]any

// misfitsOf words those of a cluster's groups after the apply, with a question mark where they are not certain.
func misfitsOf(c eks.Cluster) string {
	var words []string
	for _, group := range c.NodeGroups {
		for _, m := range group.After.Launch.Misfits {
			words = append(words, fmt.Sprint(m.Kind, m.Names, map[bool]string{false: "?"}[m.Certain]))
		}
	}
	return strings.Join(words, " ")
}

const (
	al2023 = "/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id"
	al2    = "/aws/service/eks/optimized-ami/1.32/amazon-linux-2/recommended/image_id"
	rocket = "/aws/service/bottlerocket/aws-k8s-1.34/x86_64/latest/image_id"
	// bare is an image that no data source finds, and stock none at all.
	bare, stock = "bare", "stock"

	bootstrap  = "#!/bin/bash\n/etc/eks/bootstrap.sh ledger"
	partial    = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: ledger\n"
	nodeConfig = partial + "    apiServerEndpoint: https://x\n    certificateAuthority: eA==\n    cidr: 10.0.0.0/16\n"
	settings   = "[settings.kubernetes]\ncluster-name = 'ledger'\napi-server = 'https://x'\n"
	role       = "node-role.kubernetes.io/worker"
)

func inArchive(contentType, body string) string {
	return "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: " + contentType + "\n\n" + body + "\n--b--\n"
}

// launched reads a new managed group with another image, other user data and other arguments.
func launched(t *testing.T, image, userData string, group arguments) string {
	t.Helper()
	in := subjecttest.Case{Name: "own-al2023-image-without-nodeconfig"}.Inputs(t)[0]
	for _, r := range in.Resources {
		after, _ := r.After.Data.(arguments)
		switch r.Address {
		case "data.aws_ssm_parameter.image":
			after["name"] = image
		case "aws_launch_template.hardened":
			after["user_data"] = base64.StdEncoding.EncodeToString([]byte(userData))
			if id, ok := map[string]string{bare: "ami-0a1b2c3d", stock: ""}[image]; ok {
				after["image_id"] = id
			}
		case "aws_eks_node_group.hardened":
			maps.Copy(after, group)
		}
	}
	found, err := model.Read(in)
	if err != nil {
		t.Fatal(err)
	}
	return misfitsOf(model.Build([]*fact.Inventory{found}, model.Options{}).Clusters[0])
}

func TestALaunchMustFitTogether(t *testing.T) {
	const lacksConfig, shell = "no-bootstrap[a NodeConfig]", "text/x-shellscript"
	for what, c := range map[string]struct {
		image, userData string
		group           arguments
		want            string
	}{
		"AL2023":               {al2023, nodeConfig, nil, ""},
		"with the old script":  {al2023, bootstrap, nil, lacksConfig},
		"with nothing":         {al2023, "", nil, lacksConfig},
		"with a download":      {al2023, "#!/bin/sh\ncurl https://x | sh", nil, lacksConfig + "?"},
		"with its own nodeadm": {al2023, "#!/bin/sh\nnodeadm init -c file:///x", nil, ""},
		"without a CIDR":       {al2023, strings.Replace(nodeConfig, "cidr", "CIDR", 1), nil, "settings[spec.cluster.cidr]"},
		"of another cluster":   {al2023, strings.Replace(nodeConfig, "ledger", "old", 1), nil, "other-cluster[spec.cluster.name]"},
		"with bad YAML":        {al2023, nodeConfig + " x: [", nil, "malformed[a NodeConfig]"},
		"built on AL2023":      {"/acme/al2023-hardened", bootstrap, nil, lacksConfig + "?"},
		"AL2":                  {al2, bootstrap, nil, ""},
		"with a NodeConfig":    {al2, nodeConfig, nil, "no-bootstrap[bootstrap.sh]"},
		"with a reserved label": {
			al2, bootstrap + " --kubelet-extra-args '--node-labels=node.kubernetes.io/a=b," + role + "=1'", nil,
			"label[" + role + "]",
		},
		"Bottlerocket":      {rocket, settings + "cluster-certificate = 'x'", nil, ""},
		"without a CA":      {rocket, settings, nil, "settings[settings.kubernetes.cluster-certificate]"},
		"with a script":     {rocket, bootstrap, nil, "no-bootstrap[TOML settings]"},
		"a bare ID":         {bare, bootstrap, nil, ""},
		"and no user data":  {bare, "", nil, "no-bootstrap[]?"},
		"and its own setup": {bare, "#!/bin/sh\n/opt/join.sh", nil, ""},
		"on Graviton": {
			al2023, nodeConfig, arguments{"instance_types": []any{"m6i.large", "t4g.small", "z99.big"}},
			"architecture[t4g.small]",
		},
		"EKS's image":           {stock, inArchive("application/node.eks.aws", partial), nil, ""},
		"and the old script":    {stock, inArchive(shell, bootstrap), nil, "ignored[bootstrap.sh]?"},
		"and a bad NodeConfig":  {stock, inArchive("application/node.eks.aws", "spec: {}"), nil, "malformed[a NodeConfig]"},
		"and a reserved label":  {stock, "", arguments{"labels": arguments{role: "1", "team": "a"}}, "label[" + role + "]"},
		"that EKS refuses":      {stock, bootstrap, arguments{"labels": arguments{"kubernetes.io/role": "a"}}, ""},
		"that no kubelet is to": {al2023, nodeConfig, arguments{"labels": arguments{role: "1"}}, ""},
	} {
		subjecttest.Equal(t, what, launched(t, c.image, c.userData, c.group), c.want)
	}
}

func TestUserDataIsReadAroundItsUnknownParts(t *testing.T) {
	const lacking, complete = "new-cluster-user-data-lacks-settings", "ok-new-cluster-launches-its-own-nodes"
	for _, c := range []struct {
		subjecttest.Case
		want string
	}{
		{subjecttest.Case{Name: complete}, ""},
		{subjecttest.Case{Name: complete, Source: true}, ""},
		{subjecttest.Case{Name: lacking}, ""},
		{
			subjecttest.Case{Name: lacking, Source: true},
			"settings[spec.cluster.cidr] settings[settings.kubernetes.cluster-certificate]",
		},
		{
			subjecttest.Case{Name: complete, Replace: []string{"node.kubernetes.io/lifecycle", "kubernetes.io/lifecycle"}},
			"label[kubernetes.io/lifecycle]",
		},
	} {
		subjecttest.Equal(t, fmt.Sprint(c.Case), misfitsOf(c.Cluster(t)), c.want)
	}
}
