package live_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
)

func check(t *testing.T, scenario string, options gate.Options) *report.Report {
	t.Helper()
	options.Inputs = []string{"../../testdata/plans/" + scenario + "/plan.json"}
	return gate.Check(t.Context(), options)
}

// accountOf serves a cluster named prod, and the roles that the plans in the test data name.
func accountOf(t *testing.T, prod livetest.Cluster, faults map[string]livetest.Fault) *livetest.Cloud {
	t.Helper()
	prod.Name, prod.Role = "prod", role("prod-cluster")
	cloud := &livetest.Cloud{Clusters: []livetest.Cluster{prod}, Faults: faults}
	for _, name := range strings.Fields(
		"prod-cluster prod-node platform-admin developers ops oncall break-glass team-payments team-web ci " +
			"prod-node-20261225081910089400000001") {
		cloud.Add(role(name))
	}
	cloud.Start(t)
	return cloud
}

func TestLiveFactsSettleAPlan(t *testing.T) {
	admins := func(names ...string) (entries []livetest.Entry) {
		for _, name := range names {
			entries = append(entries, livetest.Entry{Principal: role(name), Policies: admin})
		}
		return entries
	}
	handAdded := livetest.Cluster{
		Mode: eks.MixedMode, AWSAuth: map[string]string{"mapRoles": row(role("oncall"), "system:masters")},
	}
	for name, test := range map[string]struct {
		scenario string
		prod     livetest.Cluster
		skipped  string
		want     []string
		liveFact string
	}{
		"API mode strands a hand-added row": {
			scenario: "auth-mode-api-strands-hand-added-row", prod: handAdded,
			want:     []string{"error auth-mode-switch role/oncall"},
			liveFact: "it has no working access entry (read live)",
		},
		"unread entries may cover that row": {
			scenario: "auth-mode-api-strands-hand-added-row", prod: handAdded, skipped: "access-entries",
			want: []string{"warning auth-mode-switch"},
		},
		"a live admin remains": {
			scenario: "last-visible-admin-removed",
			prod:     livetest.Cluster{Mode: eks.APIMode, Entries: admins("platform-admin", "break-glass")},
		},
		"unread entries clear nothing": {
			scenario: "last-visible-admin-removed",
			prod:     livetest.Cluster{Mode: eks.APIMode, Entries: admins("platform-admin", "break-glass")},
			skipped:  "access-entries", want: []string{"error last-admin-removed role/platform-admin"},
		},
		"the creator turns out to be gone": {
			scenario: "last-admin-removed-creator-may-remain",
			prod:     livetest.Cluster{Mode: eks.APIMode, Entries: admins("platform-admin")},
			want:     []string{"error last-admin-removed role/platform-admin"},
			liveFact: "no other entry or row makes an admin (read live)",
		},
		"EKS has made the entry already": {
			scenario: "entry-collides-with-node-group-elsewhere",
			prod: livetest.Cluster{
				Mode: eks.APIMode,
				Entries: []livetest.Entry{
					{Principal: role("prod-node"), Type: "EC2_LINUX", Groups: []string{"system:nodes"}},
				},
			},
			want:     []string{"error access-entry-conflict role/prod-node"},
			liveFact: "has an entry for it already (read live)",
		},
		"an update is running": {
			scenario: "upgrade-while-identity-provider-creating",
			prod: livetest.Cluster{
				Mode: eks.APIMode, Updates: []livetest.Update{{Type: "LoggingUpdate", Status: "InProgress"}},
			},
			want: []string{"error cluster-busy"}, liveFact: "LoggingUpdate is in progress (read live)",
		},
		"the entry that EKS made is left behind": {
			scenario: "ok-node-role-name-prefix",
			prod: livetest.Cluster{
				Mode:    eks.APIMode,
				Entries: []livetest.Entry{{Principal: role("prod-node-20261225081910089400000001"), Type: "EC2_LINUX"}},
			},
			want: []string{"warning node-capacity-lost"},
		},
		"a node group goes with its role, though it is still there": {
			scenario: "ok-node-row-leaves-with-its-group",
			prod: livetest.Cluster{Mode: eks.ConfigMapMode, NodeGroups: map[string]string{"batch": role(
				"prod-batch")}, AWSAuth: map[string]string{
				"mapRoles": row(role("prod-batch"), "system:bootstrappers", "system:nodes"),
			}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			accountOf(t, test.prod, nil)
			r := check(t, test.scenario, skipping(t, test.skipped))
			equal(t, "verdicts", verdicts(r), test.want)
			if test.liveFact != "" && len(r.Findings) > 0 {
				contains(t, report.Details(r.Findings[0]), test.liveFact)
			}
		})
	}
}

func TestWhatIsThereTodayHidesNoChange(t *testing.T) {
	nodes := row(role("shop-workers"), "system:bootstrappers", "system:nodes")
	cloud := &livetest.Cloud{Clusters: []livetest.Cluster{{
		Name: "shop", Mode: eks.ConfigMapMode, Role: role("shop-cluster"),
		AWSAuth: map[string]string{"mapRoles": nodes},
	}}}
	cloud.Add(role("shop-cluster"), role("shop-workers"))
	cloud.Start(t)
	found := verdicts(check(t, "node-group-deleted-role-shared", gate.Options{Live: true}))
	equal(t, "verdicts", found, []string{"error node-access-lost role/shop-workers", "warning node-capacity-lost"})
}

func TestAFaultThatThePlanShowsIsNotReportedTwice(t *testing.T) {
	accountOf(t, livetest.Cluster{Mode: eks.ConfigMapMode, AWSAuth: map[string]string{"mapRoles": "- rolearn: ["}}, nil)
	found := verdicts(check(t, "aws-auth-heredoc-misindented", gate.Options{Live: true}))
	equal(t, "findings",
		len(slices.DeleteFunc(found, func(line string) bool { return !strings.Contains(line, "aws-auth-invalid") })), 1)
}

func TestAPlanForIAMAloneIsHeldAgainstAClusterThatIsFoundOrNamed(t *testing.T) {
	accountOf(t, livetest.Cluster{
		Mode: eks.APIMode, Entries: []livetest.Entry{{Principal: role("ops"), Policies: admin}},
	}, nil)
	options := gate.Options{
		Live: true, Inputs: []string{"../../testdata/plans/units-role-replaced-in-another-state/plans/iam"},
	}
	for _, options.Clusters = range [][]string{nil, {"prod"}} {
		equal(t, "verdicts", verdicts(gate.Check(t.Context(), options)), []string{"error stale-access-entry role/ops"})
	}
}

func TestKeepsThePlansSecrets(t *testing.T) {
	for name, denied := range map[string]string{
		"a principal that is read": "", "a principal that is not": "iam:GetRole",
	} {
		t.Run(name, func(t *testing.T) {
			rows := map[string]string{
				"mapRoles": row(role("partner"), "partners") + row(role("break-glass"), "system:masters"),
			}
			cloud := &livetest.Cloud{
				Clusters: []livetest.Cluster{{Name: "quince", Mode: eks.ConfigMapMode, AWSAuth: rows}},
				Faults:   map[string]livetest.Fault{denied: livetest.Deny},
			}
			cloud.Add(role("external/partner"), role("break-glass"))
			cloud.Start(t)
			r := check(t, "ok-sensitive-aws-auth-gains-group", gate.Options{Live: true})
			equal(t, "has a problem", len(r.Problems) > 0, denied != "")
			var out strings.Builder
			equal(t, "error", report.WriteJSON(&out, r), nil)
			if text := out.String(); !strings.Contains(text, "(sensitive") || strings.Contains(text, "/partner") ||
				strings.Contains(text, "/break-glass") {
				t.Errorf("a sensitive role is named:\n%s", text)
			}
		})
	}
}

func TestMakesNoCallUnlessAsked(t *testing.T) {
	cloud := accountOf(t, livetest.Cluster{Mode: eks.APIMode}, nil)
	equal(t, "exit status", check(t, "ok-version-bump", gate.Options{}).ExitCode(), 0)
	equal(t, "problems", check(t, "ok-version-bump", gate.Options{Clusters: []string{"prod"}}).Problems, []string{
		"--cluster names a cluster to read live. Add --live",
	})
	equal(t, "calls", cloud.Calls(""), nil)
}

func TestOnlyAClusterThatShouldExistHasTo(t *testing.T) {
	accountOf(t, livetest.Cluster{}, map[string]livetest.Fault{"eks:DescribeCluster": livetest.Vanish})
	equal(t, "a new cluster", check(t, "ok-new-cluster", gate.Options{Live: true}).ExitCode(), 0)
	equal(t, "an old cluster", check(t, "ok-version-bump", gate.Options{Live: true}).ExitCode(), 2)
}

func TestSaysWhereItReadAClusterThatAPlanOnlyNames(t *testing.T) {
	accountOf(t, livetest.Cluster{Mode: eks.ConfigMapMode}, nil)
	r := check(t, "ok-entries-for-cluster-elsewhere", gate.Options{Live: true})
	equal(t, "verdicts", verdicts(r), []string{"error access-entry-invalid"})
	equal(t, "marked as read live", r.Findings[0].Live, true)
	equal(t, "clusters", len(r.Clusters), 1)
}

func TestModelNeedsNoPlan(t *testing.T) {
	healthy().Start(t)
	eks, problems := gate.Model(t.Context(), gate.Options{Live: true, Clusters: []string{"prod"}})
	equal(t, "problems", problems, nil)
	equal(t, "plans", len(eks.Plans), 0)
	var runners []string
	for _, p := range eks.Clusters[0].Principals {
		if slices.Contains(p.RunnerSources, "live") {
			runners = append(runners, p.ARN)
		}
	}
	equal(t, "runners", runners, []string{role(livetest.Caller)})
}

func TestWhoeverReadsTheClusterIsLockedOutThoughThePlanHasNoProvider(t *testing.T) {
	accountOf(t, livetest.Cluster{Mode: eks.APIMode, Entries: []livetest.Entry{
		{Principal: role(livetest.Caller), Policies: admin}, {Principal: role("ops"), Policies: admin},
	}}, nil)
	plan := contentOf(t, "../../testdata/plans/last-visible-admin-removed/plan.json")
	plan = strings.ReplaceAll(plan, "role/platform-admin", "role/"+livetest.Caller)
	r := gate.Check(t.Context(), gate.Options{Live: true, Inputs: []string{writeFile(t, "plan.json", plan)}})
	equal(t, "verdicts", verdicts(r), []string{"error runner-locked-out role/ci"})
}
