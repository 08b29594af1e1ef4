package access

import (
	"testing"

	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/domaintest"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/domain/provider"
	"github.com/eksgate/eksgate/internal/eks"
)

func principalIn(t *testing.T, c domaintest.Case, name string) eks.Principal {
	t.Helper()
	principals := c.Cluster(t, iam.Domain, cluster.Domain, provider.Domain, Domain).Principals
	return domaintest.Find(t, principals, func(p eks.Principal) bool { return p.Name == name })
}

func TestAnEntryThatOutlivesItsRoleIsStale(t *testing.T) {
	p := principalIn(t, domaintest.Case{Name: "stale-entry-terragrunt-units", Source: true}, "role/ops")
	domaintest.Equal(t, "statuses", []eks.Status{p.Grants[0].Before.Status, p.Grants[0].After.Status}, []eks.Status{eks.Active, eks.Stale})
	domaintest.Equal(t, "the dependency", p.Grants[0].Dependency, "dependency.iam.outputs.arn")
}

func TestKarpenterKeepsItsRoleWhileItsPolicyIsUnknown(t *testing.T) {
	p := principalIn(t, domaintest.Case{Name: "karpenter-role-recreated-entry-stays"}, "role/KarpenterNodeRole-render")
	use := domaintest.Find(t, p.Uses, func(use eks.Use) bool { return use.Kind == eks.UseKarpenter })
	domaintest.Equal(t, "presence", use.Presence, eks.Presence{Before: true, After: true})
}

func TestANodeRowMayHaveAnEntryBesideItOnlyInMixedMode(t *testing.T) {
	c := domaintest.Case{Name: "ok-aws-auth-dropped-node-group-elsewhere"}
	domaintest.Equal(t, "in mixed mode", principalIn(t, c, "role/media-managed-nodes").After.Level, eks.UnknownLevel)
	c.Replace = []string{"API_AND_CONFIG_MAP", "CONFIG_MAP"}
	domaintest.Equal(t, "in CONFIG_MAP mode", principalIn(t, c, "role/media-managed-nodes").After.Level, eks.NoAccess)
}

func TestReservedNames(t *testing.T) {
	c := domaintest.Case{Name: "stale-entry-in-named-workspace", Replace: []string{`["operators"]`, `["system:masters"]`}}
	domaintest.Equal(t, "reserved", principalIn(t, c, "role/ops-staging-123456789012").Grants[0].Reserved.Groups, []string{"system:masters"})
}
