package names_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/rbac"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

const everyKind = "names-held-by-what-stays"

// part reads a real plan under another path, with only the resources that pass. The test may change those.
func part(t *testing.T, c subjecttest.Case, path string, keep func(*planparse.Resource) bool) *fact.Inventory {
	t.Helper()
	in := c.Inputs(t)[0]
	in.Name, in.Resources = path, slices.DeleteFunc(in.Resources, func(r *planparse.Resource) bool { return !keep(r) })
	inventory, err := model.Read(in)
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func existing(r *planparse.Resource) bool { return r.Existed() }

func clusterAnd(addresses ...string) func(*planparse.Resource) bool {
	return func(r *planparse.Resource) bool {
		return r.Type == "aws_eks_cluster" || slices.Contains(addresses, r.Address)
	}
}

func conflicts(inventories ...*fact.Inventory) (found []string) {
	for _, c := range model.Build(inventories, model.Options{}).Clusters {
		for _, taken := range c.TakenNames {
			found = append(found, fmt.Sprintf("%s: %s %s %t", taken.New.Address, taken.HeldAs, taken.Holder.Origin, taken.Sure))
		}
		for _, clash := range c.NameClashes {
			found = append(found, fmt.Sprintf("%s: clash %q", clash.New.Address, clash.Timing))
		}
	}
	return found
}

func TestAnotherPlanHoldsTheName(t *testing.T) {
	c := subjecttest.Case{Name: everyKind}
	creates := clusterAnd("aws_iam_policy.second", "aws_eks_addon.second")
	subjecttest.Equal(t, "alone", conflicts(part(t, c, "a", creates)), nil)
	subjecttest.Equal(t, "in one account", conflicts(part(t, c, "a", creates), part(t, c, "b", existing)), []string{
		"aws_eks_addon.second: resource plan true", "aws_iam_policy.second: resource plan true",
	})
	elsewhere := subjecttest.Case{
		Name: everyKind, Replace: []string{"123456789012", "210987654321", ".gr7.", ".yl4."},
	}
	subjecttest.Equal(t, "in two", conflicts(part(t, c, "a", creates), part(t, elsewhere, "b", existing)), nil)
}

func TestOnlyIAMIgnoresLetterCase(t *testing.T) {
	found := conflicts(part(t, subjecttest.Case{Name: everyKind}, "a", func(r *planparse.Resource) bool {
		if after, _ := r.After.Data.(map[string]any); r.Name == "second" && after["name"] != nil {
			after["name"] = strings.ToUpper(after["name"].(string))
		}
		return r.Existed() || r.Type == "aws_iam_policy" || r.Type == "aws_launch_template"
	}))
	subjecttest.Equal(t, "conflicts", found, []string{"aws_iam_policy.second: resource plan true"})
}

func TestTwoPlansHaveNoOrder(t *testing.T) {
	c := subjecttest.Case{Name: everyKind}
	creates := clusterAnd("aws_eks_addon.second")
	subjecttest.Equal(t, "two creates", conflicts(part(t, c, "a", creates), part(t, c, "b", creates)),
		[]string{"aws_eks_addon.second: create plan false"})
	deletes := part(t, c, "b", func(r *planparse.Resource) bool {
		if r.Address == "aws_eks_addon.first" {
			r.Action = op.Delete
		}
		return r.Existed()
	})
	subjecttest.Equal(t, "a create and a delete", conflicts(part(t, c, "a", creates), deletes),
		[]string{`aws_eks_addon.second: clash "none"`})
}

func seen[T any](account *fact.Inventory, object T) {
	fact.Add(account, fact.Change[T]{
		Resource: eks.Resource{Action: op.None, Origin: eks.FromLive}, Before: &object, After: &object,
	})
}

func TestTheAccountHoldsTheName(t *testing.T) {
	ref := fact.ClusterRef{Name: "orchard", Account: "123456789012", Region: "us-east-1"}
	account := &fact.Inventory{Origin: eks.FromLive}
	seen(account, compute.Addon{ClusterRef: ref, Kind: eks.ManagedAddon, Name: "vpc-cni"})
	seen(account, rbac.FromAPI(ref, "Namespace", map[string]any{"metadata": map[string]any{"name": "apps"}}))
	seen(account, iam.Principal{ARN: "arn:aws:iam::123456789012:role/eks/orchard-nodes"})
	seen(account, iam.Principal{ARN: "arn:aws:iam::123456789012:role/orchard-control", Missing: true})
	plan := part(t, subjecttest.Case{Name: everyKind}, "a", func(r *planparse.Resource) bool {
		if r.Type == "aws_iam_role" {
			r.Action = op.Create
		}
		return r.Type == "aws_iam_role" ||
			clusterAnd("aws_eks_addon.second", "kubernetes_namespace_v1.second", "aws_eks_node_group.general")(r)
	})
	subjecttest.Equal(t, "conflicts", conflicts(plan, account), []string{
		"aws_eks_addon.second: outside live true", "aws_iam_role.nodes: outside live true",
		"kubernetes_namespace_v1.second: outside live true",
	})
}

func TestTheAccountHoldsTheRoute(t *testing.T) {
	account := &fact.Inventory{Origin: eks.FromLive}
	plan := part(t, subjecttest.Case{Name: "inline-route-moved-to-resource"}, "a", func(r *planparse.Resource) bool {
		if r.Address == "aws_route_table.private" {
			seen(account, network.Listing[network.Route]{
				Owner: r.Before.Get("id").Text(), Items: []network.Route{{Destination: "0.0.0.0/0"}},
			})
		}
		return r.Address != "aws_route_table.private"
	})
	subjecttest.Equal(t, "conflicts", conflicts(plan, account), []string{"aws_route.egress: outside live true"})
}

func TestEKSMakesTheLogGroupOnlyWhileItLogs(t *testing.T) {
	all := func(*planparse.Resource) bool { return true }
	c := subjecttest.Case{Name: "log-group-made-by-eks"}
	subjecttest.Equal(t, "logging", conflicts(part(t, c, "a", all)),
		[]string{"aws_cloudwatch_log_group.cluster: eks plan true"})
	c.Replace = []string{`["audit"]`, `[]`}
	subjecttest.Equal(t, "not logging", conflicts(part(t, c, "a", all)), nil)
}

func TestWhatNoClusterUsesIsLeftAlone(t *testing.T) {
	c := subjecttest.Case{Name: "log-group-replaced-create-first", Replace: []string{"/aws/eks/orchard/cluster", "/shop"}}
	subjecttest.Equal(t, "conflicts", conflicts(part(t, c, "a", func(*planparse.Resource) bool { return true })), nil)
}

func TestAnAddonsObjectsComeOnlyWithIt(t *testing.T) {
	c := subjecttest.Case{Name: everyKind, Replace: []string{
		`"api"`, `"aws-node"`, `"namespace":"default"`, `"namespace":"kube-system"`,
		`"bootstrap_self_managed_addons":true`, `"bootstrap_self_managed_addons":false`,
	}}
	const account = "kubernetes_service_account_v1.new"
	subjecttest.Equal(t, "without it", conflicts(part(t, c, "a", clusterAnd(account))), nil)
	subjecttest.Equal(t, "with it", conflicts(part(t, c, "a", clusterAnd(account, "aws_eks_addon.first"))),
		[]string{account + ": eks eks false"})
}
