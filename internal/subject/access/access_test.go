package access_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func principalIn(t *testing.T, c subjecttest.Case, name string) eks.Principal {
	t.Helper()
	principals := c.Cluster(t).Principals
	return subjecttest.Find(t, principals, func(p eks.Principal) bool { return p.Name == name })
}

func TestAnEntryThatOutlivesItsRoleIsStale(t *testing.T) {
	p := principalIn(t, subjecttest.Case{Name: "stale-entry-terragrunt-units", Source: true}, "role/ops")
	subjecttest.Equal(t, "statuses", []eks.Status{p.Grants[0].Before.Status, p.Grants[0].After.Status},
		[]eks.Status{eks.Active, eks.Stale})
	subjecttest.Equal(t, "the dependency", p.Grants[0].Dependency, "dependency.iam.outputs.arn")
}

func TestKarpenterKeepsItsRoleWhileItsPolicyIsUnknown(t *testing.T) {
	p := principalIn(t, subjecttest.Case{Name: "karpenter-role-recreated-entry-stays"}, "role/KarpenterNodeRole-render")
	use := subjecttest.Find(t, p.Uses, func(use eks.Use) bool { return use.Kind == eks.UseKarpenter })
	subjecttest.Equal(t, "presence", use.Presence, eks.Presence{Before: true, After: true})
}

func TestANodeRowMayHaveAnEntryBesideItOnlyInMixedMode(t *testing.T) {
	c := subjecttest.Case{Name: "ok-aws-auth-dropped-node-group-elsewhere"}
	subjecttest.Equal(t, "in mixed mode", principalIn(t, c, "role/media-managed-nodes").After.Level, eks.UnknownLevel)
	c.Replace = []string{"API_AND_CONFIG_MAP", "CONFIG_MAP"}
	subjecttest.Equal(t, "in CONFIG_MAP mode", principalIn(t, c, "role/media-managed-nodes").After.Level, eks.NoAccess)
}

func TestReservedNames(t *testing.T) {
	c := subjecttest.Case{
		Name: "stale-entry-in-named-workspace", Replace: []string{`["operators"]`, `["system:masters"]`},
	}
	subjecttest.Equal(t, "reserved", principalIn(t, c, "role/ops-staging-123456789012").Grants[0].Reserved.Groups,
		[]string{"system:masters"})
}

// Each module of the case needs one kind of evidence, and no other will do there.
func TestPrincipalsBehindLocals(t *testing.T) {
	held := map[string]string{}
	for _, p := range (subjecttest.Case{Name: "ok-principals-behind-locals"}).Cluster(t).Principals {
		for _, g := range p.Grants {
			held[g.Address] = p.Name
		}
		for _, a := range p.Associations {
			held[a.Address] = p.Name
		}
	}
	for address, want := range map[string]string{
		`former.aws_eks_access_entry.this["y"]`:                   "role/former-b",
		`former.aws_eks_access_entry.pooled["y"]`:                 "role/former-d",
		`former.aws_eks_access_policy_association.this["view-y"]`: "role/former-b",
		`keyed.aws_eks_access_entry.this["b"]`:                    "role/keyed-b",
		`keyed.aws_eks_access_entry.pooled["d"]`:                  "role/keyed-d",
		`keyed.aws_eks_access_policy_association.this["b"]`:       "role/keyed-b",
		`fitting.aws_eks_access_entry.node`:                       "role/fitting-node",
		`fitting.aws_eks_access_entry.this`:                       "role/fitting-person",
		`sole.aws_eks_access_policy_association.this`:             "role/sole-a",
		`twice.aws_eks_access_entry.other`:                        "(principal of module.twice.aws_eks_access_entry.other)",
	} {
		subjecttest.Equal(t, address, held["module."+address], want)
	}
}

func TestWhatIsReadLateComesOutAsItWas(t *testing.T) {
	c := subjecttest.Case{Name: "ok-names-read-late"}
	ops, nodes := principalIn(t, c, "role/ops-123456789012"), principalIn(t, c, "role/nodes")
	subjecttest.Equal(t, "the role and its entry", []op.Action{ops.Action, ops.Grants[0].Action},
		[]op.Action{op.Replace, op.Replace})
	subjecttest.Equal(t, "the node group's role", nodes.Uses[0].After, true)
	subjecttest.Equal(t, "the attachment", nodes.IAMPolicies[0].Action, op.Replace)
}

func TestUsesThatShowOnlyBySigns(t *testing.T) {
	c := subjecttest.Case{Name: "nodes-known-by-signs"}
	subjecttest.Equal(t, "Windows", principalIn(t, c, "role/windows").Uses[0].Windows, true)
	subjecttest.Equal(t, "a profile with the worker policy", principalIn(t, c, "role/loose").Uses[0].Kind,
		eks.UseSelfManaged)
	subjecttest.Equal(t, "the CNI's role", principalIn(t, c, "role/cni").Uses[0].Kind, eks.UseCNI)
	clusters := c.Model(t).Clusters
	written := subjecttest.Find(t, clusters, func(c eks.Cluster) bool { return len(c.AWSAuth) > 0 })
	subjecttest.Equal(t, "the script's cluster", written.Name, "staging")
}

func TestARunnerWithoutAnAccountIsThePrincipalOfItsName(t *testing.T) {
	run := subjecttest.Case{Name: "ok-new-cluster-daemon-addons-before-nodes"}.Run(t)
	settings := access.Settings{Runners: []string{"arn:aws:iam::*:role/platform-admin"}}
	facts := model.Build(run, model.Options{Settings: settings})
	runner := subjecttest.Find(t, facts.Clusters[0].Principals, func(p eks.Principal) bool { return p.Runner })
	subjecttest.Equal(t, "the runner", runner.ARN, "arn:aws:iam::123456789012:role/platform-admin")
}
