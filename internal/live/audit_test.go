package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// verdicts words each problem, error and warning in one line.
func verdicts(r *report.Report) []string {
	lines := slices.Clone(r.Problems)
	for _, f := range r.Findings {
		if f.Severity != finding.Note {
			lines = append(lines,
				strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Severity, f.Rule, iamarn.Short(f.Principal))))
		}
	}
	return lines
}

func TestAuditPassesAHealthyCluster(t *testing.T) {
	healthy().Start(t)
	r := gate.Audit(t.Context(), gate.Options{})
	equal(t, "verdicts", verdicts(r), nil)
	contains(t, strings.Join(r.Notes, "\n"),
		"cluster prod still depends on aws-auth for role/oncall\n", "identity provider sso of cluster prod is ACTIVE",
		" days, since 2025-03-01T12:00:00Z")
}

func TestAuditFindsWhatIsBrokenToday(t *testing.T) {
	recreate := func(arn string) func(*livetest.Cloud, *livetest.Cluster) {
		return func(cloud *livetest.Cloud, _ *livetest.Cluster) {
			cloud.Created[arn] = livetest.EntriesMade.Add(time.Second)
		}
	}
	remove := func(arn string) func(*livetest.Cloud, *livetest.Cluster) {
		return func(cloud *livetest.Cloud, _ *livetest.Cluster) { delete(cloud.Created, arn) }
	}
	for name, test := range map[string]struct {
		damage func(*livetest.Cloud, *livetest.Cluster)
		want   string
	}{
		"a recreated user": {
			recreate(livetest.User("auditor")), "error stale-access-entry user/auditor",
		},
		"a recreated node role": {recreate(role("node")), "error stale-access-entry role/node"},
		"a recreated role that has a row": {
			recreate(role("teams/ops")), "warning stale-access-entry role/teams/ops",
		},
		"an entry whose user is deleted": {
			remove(livetest.User("auditor")), "warning role-in-use-deleted user/auditor",
		},
		"a row whose role is deleted":        {remove(role("oncall")), "warning role-in-use-deleted role/oncall"},
		"a node group whose role is deleted": {remove(role("node")), "error role-in-use-deleted role/node"},
		"a bare entry over an admin's row": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.Entries = append(c.Entries, livetest.Entry{Principal: role("oncall")})
		}, "error access-entry-shadows-aws-auth role/oncall"},
		"a weaker entry over an admin's row": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.Entries = append(c.Entries, livetest.Entry{
				Principal: role("oncall"), Policies: []string{"AmazonEKSViewPolicy"},
			})
		}, "warning access-entry-shadows-aws-auth role/oncall"},
		"a row with a path": {func(cloud *livetest.Cloud, c *livetest.Cluster) {
			cloud.Add(role("sso/dev"))
			c.AWSAuth["mapRoles"] += row(role("sso/dev"), "developers")
		}, "error aws-auth-invalid role/sso/dev"},
		"aws-auth that is not YAML": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.AWSAuth["mapUsers"] = "- userarn: ["
		}, "error aws-auth-invalid"},
		"a Fargate role with no grant": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.FargateProfiles["new"] = role(livetest.Caller)
		}, "error node-access-lost role/ci"},
		"a node group with no aws-auth at all": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.Mode, c.AWSAuth, c.FargateProfiles, c.Fields = eks.ConfigMapMode, nil, nil, nil
		}, "error node-access-lost role/node"},
		"a disabled key": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.Fields["health"] = map[string]any{"issues": []any{map[string]any{"code": "KmsKeyDisabled"}}}
		}, "error kms-key-lost"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := healthy()
			test.damage(cloud, &cloud.Clusters[0])
			cloud.Start(t)
			r := gate.Audit(t.Context(), gate.Options{})
			equal(t, "verdicts", verdicts(r), []string{test.want})
			equal(t, "blocked", r.ExitCode() == 1, strings.HasPrefix(test.want, "error"))
			equal(t, "marked as read live", slices.ContainsFunc(r.Findings, func(f finding.Finding) bool {
				return !f.Live
			}), false)
		})
	}
}

func TestAuditTellsOfAFailedIdentityProvider(t *testing.T) {
	cloud := healthy()
	prod := &cloud.Clusters[0]
	prod.IdentityProviders["sso"] = "CREATING"
	prod.Updates = append(prod.Updates, livetest.Update{
		Type: "AssociateIdentityProviderConfig", Status: "Failed", Error: "the issuer is unreachable",
		Started: livetest.EntriesMade.Add(time.Hour),
	})
	cloud.Start(t)
	contains(t, strings.Join(gate.Audit(t.Context(), gate.Options{}).Notes, "\n"),
		"is CREATING", "since 2025-03-01T13:00:00Z. Its update has failed: the issuer is unreachable")
}

func TestAuditGoesOnPastAClusterThatCannotBeRead(t *testing.T) {
	cloud := healthy()
	cloud.Start(t)
	r := gate.Audit(t.Context(), gate.Options{
		Clusters: []string{"gone", "prod", "arn:aws:eks:us-east-1:123456789012:cluster/prod", "no name"},
	})
	equal(t, "exit status", r.ExitCode(), 2)
	contains(t, strings.Join(r.Problems, "\n"), "cannot read cluster gone", `"no name" is not the name`)
	equal(t, "clusters", len(r.Clusters), 1)
	equal(t, "reads of it", len(cloud.Calls(livetest.GetAWSAuth)), 1)
	equal(t, "listings", cloud.Calls("eks:ListClusters"), nil)
}

func TestAuditSaysWhereItFoundNothing(t *testing.T) {
	new(livetest.Cloud).Start(t)
	equal(t, "notes", gate.Audit(t.Context(), gate.Options{}).Notes, []string{
		"account 123456789012 has no cluster in us-east-1",
	})
}

// large is a cluster with many entries, of which every hundredth is stale.
func large(entries int, latency time.Duration) *livetest.Cloud {
	cloud := healthy()
	cloud.PageSize, cloud.Latency = 100, latency
	for i := range entries {
		arn := role(fmt.Sprint("team-", i))
		cloud.Clusters[0].Entries = append(cloud.Clusters[0].Entries, livetest.Entry{
			Principal: arn, Policies: []string{"AmazonEKSEditPolicy"},
		})
		cloud.Add(arn)
		if i%100 == 0 {
			cloud.Created[arn] = livetest.EntriesMade.Add(time.Hour)
		}
	}
	return cloud
}

func BenchmarkAudit500Entries(b *testing.B) {
	large(500, 50*time.Millisecond).Start(b)
	for b.Loop() {
		if found := verdicts(gate.Audit(b.Context(), gate.Options{})); len(found) != 5 {
			b.Fatalf("got %q, want five stale entries", found)
		}
	}
}
