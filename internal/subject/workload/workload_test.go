package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func TestEachChainEndsAtItsBrokenLink(t *testing.T) {
	for _, c := range []struct {
		subjecttest.Case
		want []string
	}{
		{
			subjecttest.Case{Name: "shared-role-drops-one-of-two-subjects"},
			[]string{"mailer irsa works none", "reports irsa broken trust"},
		},
		{
			subjecttest.Case{Name: "oidc-provider-loses-its-audience"},
			[]string{"mailer irsa broken oidc-provider", "reports irsa broken oidc-provider"},
		},
		{subjecttest.Case{Name: "role-gets-a-path-under-literal-helm-values"}, []string{"dns irsa broken role"}},
		{
			subjecttest.Case{Name: "ok-pod-identity-trust-limited-to-its-namespace"},
			[]string{"uploader pod-identity works none"},
		},
		{
			subjecttest.Case{
				Name:    "ok-pod-identity-trust-limited-to-its-namespace",
				Replace: []string{"eks-pod-identity-agent", "coredns"},
			}, []string{"uploader pod-identity broken agent"},
		},
		{
			subjecttest.Case{
				Name: "ok-subjects-folded-into-a-pattern", Replace: []string{"StringLike", "StringSoundsLike"},
			}, []string{"mailer irsa unknown none", "reports irsa unknown none"},
		},
		{
			subjecttest.Case{
				Name:    "ok-annotation-moves-from-values-to-set",
				Replace: []string{`  name: dns\n`, `  automount: true\n`},
			}, []string{"dns irsa works none"}, // the role trusts the release's name
		},
	} {
		var got []string
		for _, w := range c.Cluster(t).Workloads {
			got = append(got, fmt.Sprint(w.ServiceAccount, " ", w.After.Via, " ", w.After.State, " ", w.After.Link))
		}
		subjecttest.Equal(t, c.Name, got, c.want)
	}
}

// stateOf says what becomes of a service account's chain in a plan whose texts are replaced.
func stateOf(t *testing.T, name, account string, replace ...string) string {
	t.Helper()
	workloads := subjecttest.Case{Name: name, Replace: replace}.Cluster(t).Workloads
	after := subjecttest.Find(t, workloads, func(w eks.Workload) bool { return w.ServiceAccount == account }).After
	return strings.TrimSpace(string(after.State) + " " + after.Obstacle)
}

func TestATokenAlsoGivesItsOriginalAudience(t *testing.T) {
	subjecttest.Equal(t, "oaud",
		stateOf(t, "irsa-trust-moves-to-another-namespace", "catalog", ":aud", ":oaud"), "works")
}

func TestATagConditionFailsWithoutSessionTags(t *testing.T) {
	untagged := func(replace ...string) string {
		replace = append(replace, `"disable_session_tags":false`, `"disable_session_tags":true`)
		return stateOf(t, "ok-pod-identity-trust-limited-to-its-namespace", "uploader", replace...)
	}
	subjecttest.Equal(t, "a tag", untagged(),
		"broken the role asks for aws:RequestTag/kubernetes-namespace, and the association disables session tags")
	subjecttest.Equal(t, "if it exists", untagged("StringEquals", "StringEqualsIfExists"), "works")
	subjecttest.Equal(t, "another key", untagged("RequestTag", "ResourceTag"), "unknown")
}

func TestFargateTakesWhatItsSelectorFits(t *testing.T) {
	const name = "pod-identity-in-fargate-namespace"
	const taken = "broken its namespace runs on Fargate, which has no Pod Identity"
	for selector, want := range map[string]string{"jobs-nightl?": taken, "j?bs*": taken, "jobs-?": "works"} {
		subjecttest.Equal(t, selector, stateOf(t, name, "exporter", "jobs-*", selector), want)
	}
	const (
		changes, providers = `"resource_changes":[`, `"provider_config":{`
		kubernetes         = `"kubernetes":{"name":"kubernetes","full_name":"registry.terraform.io/hashicorp/kubernetes",
			"expressions":{"host":{"references":["aws_eks_cluster.main.endpoint","aws_eks_cluster.main"]}}},`
	)
	for kind, want := range map[string]string{"DaemonSet": "works", "Deployment": taken} {
		manifest := `{"address":"kubernetes_manifest.exporter","mode":"managed","type":"kubernetes_manifest",
			"name":"exporter","change":{"actions":["create"],"after":{"manifest":{"kind":"` + kind + `",
			"metadata":{"namespace":"jobs-nightly"},
			"spec":{"template":{"spec":{"serviceAccountName":"exporter"}}}}}}},`
		got := stateOf(t, name, "exporter", changes, changes+manifest, providers, providers+kubernetes)
		subjecttest.Equal(t, kind, got, want)
	}
}

func TestAutoModeHasTheAgentOnItsOwnNodesOnly(t *testing.T) {
	const name = "preserved-agent-leaves-terraform"
	mixed := []string{`"enabled":false`, `"enabled":true`, `"preserve":true`, `"preserve":false`}
	subjecttest.Equal(t, "beside a node group", stateOf(t, name, "uploader", mixed...), "unknown")
	alone := append([]string{"aws_eks_node_group", "aws_other"}, mixed...)
	subjecttest.Equal(t, "alone", stateOf(t, name, "uploader", alone...), "works")
}

func TestAProvidersURLLosesItsSchemeAndAClustersIssuerDoesNot(t *testing.T) {
	const name = "ok-irsa-added-with-keys-from-the-provider-url"
	for source, want := range map[bool]string{true: "works works works", false: "unknown unknown unknown"} {
		var states []string
		for _, w := range (subjecttest.Case{Name: name, Source: source}).Cluster(t).Workloads {
			states = append(states, string(w.After.State))
		}
		subjecttest.Equal(t, "keys from the provider", strings.Join(states, " "), want)
	}
	const url, issuer = "aws_iam_openid_connect_provider.main.url", "aws_eks_cluster.main.identity"
	got := stateOf(t, name, "efs-csi-controller-sa", url, issuer)
	subjecttest.Equal(t, got, strings.HasPrefix(got, "broken the role's condition key https://"), true)
}
