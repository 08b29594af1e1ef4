package live_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/query"
	"github.com/eksgate/eksgate/internal/report"
)

// skipping returns the options of a live run whose config skips some parts.
func skipping(t *testing.T, parts ...string) gate.Options {
	t.Helper()
	return gate.Options{
		Live: true, Config: writeFile(t, "config.yaml", "live: {skip: ["+strings.Join(parts, ", ")+"]}"),
	}
}

func notJudged(r *report.Report) (lines []string) {
	for _, change := range r.Coverage.NotJudged {
		lines = append(lines, change.Address+": "+change.Reason)
	}
	return lines
}

// refusing turns one action away. Kubernetes does so as it does a stranger.
func refusing(action string) map[string]livetest.Fault {
	if strings.HasPrefix(action, "kubernetes:") {
		return map[string]livetest.Fault{action: livetest.Answer(http.StatusUnauthorized, "")}
	}
	return map[string]livetest.Fault{action: livetest.Deny}
}

// actionsOf lists each action that a read of the healthy account calls once it has found the cluster.
func actionsOf(t *testing.T, request live.Request) (actions []string) {
	t.Helper()
	cloud := healthy()
	cloud.Start(t)
	read(t, request)
	for _, call := range cloud.Calls("") {
		if !slices.Contains([]string{"sts:GetCallerIdentity", "eks:ListClusters", "eks:DescribeCluster"}, call.Action) {
			actions = append(actions, call.Action)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(actions)))
}

func TestAnAuditNeverPassesARefusedReadUntilItIsSkipped(t *testing.T) {
	for _, action := range actionsOf(t, live.Request{}) {
		t.Run(action, func(t *testing.T) {
			cloud := healthy()
			cloud.Faults = refusing(action)
			cloud.Start(t)
			r := gate.Audit(t.Context(), gate.Options{})
			equal(t, "exit status", r.ExitCode(), 2)
			equal(t, "findings besides the problems", verdicts(r), r.Problems)
			var parts []string
			for _, problem := range r.Problems {
				if !strings.HasPrefix(action, "kubernetes:") {
					contains(t, problem, action+" failed: AccessDeniedException")
				}
				_, wayOut, _ := strings.Cut(problem, "Allow that read, or list ")
				parts = append(parts, strings.Fields(wayOut)[0])
			}

			calls := len(cloud.Calls(action))
			r = gate.Audit(t.Context(), skipping(t, parts...))
			equal(t, "verdicts when skipped", verdicts(r), nil)
			equal(t, "calls when skipped", len(cloud.Calls(action)), calls)
			contains(t, strings.Join(r.Notes, "\n"), "live.skip leaves out ")
		})
	}
}

func TestSkippingEveryPartReadsTheClusterAlone(t *testing.T) {
	upgrade := live.Target{ClusterRef: fact.ClusterRef{Name: "prod"}, NewVersion: "1.34"}
	equal(t, "actions", actionsOf(t, live.Request{Clusters: []live.Target{upgrade}, Skip: eks.LiveParts}), nil)
}

func TestARefusedReadEndsTheRunOnlyIfAChangeDependsOnIt(t *testing.T) {
	actions := map[eks.LivePart]string{
		eks.LiveEntries: "eks:ListAccessEntries", eks.LiveAddons: "eks:ListAddons",
		eks.LiveAWSAuth: livetest.GetAWSAuth,
		eks.LiveIAM:     "iam:GetRole", eks.LiveInsights: "eks:ListInsights", eks.LiveNetwork: "ec2:DescribeSubnets",
		eks.LiveNodes: "eks:ListNodegroups", eks.LivePodIdentities: "eks:ListPodIdentityAssociations",
		eks.LiveRBAC: livetest.ListObjects, eks.LiveServiceAccounts: livetest.ListObjects,
		eks.LiveUpdates: "eks:ListUpdates",
	}
	const trustChange = "access-entries addons aws-auth iam nodes pod-identities service-accounts"
	for scenario, want := range map[string]string{
		"ok-no-changes":                         "",
		"ok-default-tags-added":                 "",
		"ok-kms-alias-renamed":                  "",
		"ok-version-bump":                       "addons insights nodes updates",
		"auth-mode-api-strands-hand-added-row":  "access-entries aws-auth iam nodes rbac updates",
		"last-visible-admin-removed":            "access-entries aws-auth iam nodes",
		"vendor-entry-with-reserved-group":      "access-entries aws-auth iam nodes rbac",
		"irsa-trust-moves-to-another-namespace": trustChange,
		"oidc-provider-loses-its-audience":      trustChange,
		"attachment-block-deleted":              "addons nodes pod-identities",
		"runner-group-loses-its-binding":        "access-entries aws-auth iam nodes pod-identities rbac",
		"dns-udp-rule-deleted":                  "network nodes",
		"all-groups-scaled-to-zero":             "nodes",
		"vpc-cni-addon-deleted":                 "addons iam nodes pod-identities service-accounts",
	} {
		t.Run(scenario, func(t *testing.T) {
			cloud, planned := healthy(), clusterIn(t, scenario)
			cloud.Clusters[0].Name = planned.Name
			cloud.Clusters[0].Fields["identity"] = fields{"oidc": fields{"issuer": planned.Before.Issuer}}
			cloud.Faults = map[string]livetest.Fault{}
			for _, action := range actions {
				cloud.Faults[action] = refusing(action)[action]
			}
			cloud.Start(t)
			r := check(t, scenario, gate.Options{Live: true})
			var needed []string
			for _, part := range eks.LiveParts {
				if strings.Contains(strings.Join(r.Problems, "\n"), "list "+string(part)+" under live.skip") {
					needed = append(needed, string(part))
				}
			}
			equal(t, "parts needed", strings.Join(needed, " "), want)
			equal(t, "unchecked", r.ExitCode() == 2, want != "")
			contains(t, strings.Join(r.Notes, "\n"), "could not be read, and nothing here depends on that")
			contains(t, strings.Join(r.Coverage.Unseen, "\n"), "could not be read")
		})
	}
}

func clusterIn(t *testing.T, scenario string) eks.Cluster {
	t.Helper()
	plan := "../../testdata/plans/" + scenario + "/plan.json"
	facts, _ := gate.Model(t.Context(), gate.Options{Inputs: []string{plan}})
	return facts.Clusters[0]
}

func TestARefusalOnAnotherClusterIsANote(t *testing.T) {
	cloud := healthy()
	cloud.Clusters[0].Name = "staging"
	cloud.Clusters = append(cloud.Clusters, livetest.Cluster{Name: "prod", Mode: eks.APIMode})
	cloud.Faults = refusing(livetest.GetAWSAuth) // which only staging is asked for
	cloud.Start(t)
	r := check(t, "last-visible-admin-removed", gate.Options{Live: true, Clusters: []string{"staging"}})
	equal(t, "problems", r.Problems, nil)
	contains(t, strings.Join(r.Notes, "\n"), "aws-auth on cluster staging could not be read")
}

func TestSkippingKubernetesNamesWhatWasNotJudged(t *testing.T) {
	cloud := accountOf(t, livetest.Cluster{Mode: eks.MixedMode}, nil)
	r := check(t, "auth-mode-api-strands-hand-added-row", skipping(t, "Kubernetes"))
	equal(t, "problems", r.Problems, nil)
	equal(t, "requests", append(cloud.Calls(livetest.GetAWSAuth), cloud.Calls(livetest.ListObjects)...), nil)
	equal(t, "unseen", len(r.Coverage.Unseen), len(eks.KubernetesParts)-1) // no roll, so no budgets
	contains(t, strings.Join(notJudged(r), "\n"), "aws_eks_cluster.prod: live.skip leaves out ", " on cluster prod")
}

func TestACommandHasNoResultWithoutTheReadsThatItRestsOn(t *testing.T) {
	question, _ := query.ParseQuestion("get", "secret", "web")
	onLive := gate.Options{Live: true}
	answered := func(result *query.Result, problems []string) gate.Remarks {
		if result == nil {
			return gate.Remarks{Problems: problems}
		}
		return gate.Remarks{Notes: result.Notes}
	}
	const grants = "eks:ListAccessEntries " + livetest.GetAWSAuth + " iam:GetRole"
	for name, test := range map[string]struct {
		run          func() gate.Remarks
		needs, lacks string
	}{
		"who-can": {
			func() gate.Remarks { return answered(gate.WhoCan(t.Context(), onLive, question)) },
			grants + " " + livetest.ListObjects, "eks:ListAddons",
		},
		"why a role": {
			func() gate.Remarks { return answered(gate.Why(t.Context(), onLive, role("teams/ops"))) },
			grants + " " + livetest.ListObjects, "eks:ListPodIdentityAssociations",
		},
		"why a service account": {
			func() gate.Remarks { return answered(gate.Why(t.Context(), onLive, "media/uploader")) },
			"eks:ListPodIdentityAssociations eks:ListAddons iam:GetRole " + livetest.ListObjects,
			"eks:ListAccessEntries",
		},
		"migrate": {
			func() gate.Remarks {
				_, _, remarks := gate.Migrate(t.Context(), onLive)
				return remarks
			},
			grants + " eks:ListNodegroups", livetest.ListObjects,
		},
	} {
		for action := range strings.FieldsSeq(test.needs + " " + test.lacks) {
			t.Run(name+" without "+action, func(t *testing.T) {
				cloud := healthy()
				cloud.Faults = refusing(action)
				cloud.Start(t)
				remarks := test.run()
				if action == test.lacks {
					equal(t, "problems", remarks.Problems, nil)
					contains(t, strings.Join(remarks.Notes, "\n"), "could not be read")
				} else {
					contains(t, strings.Join(remarks.Problems, "\n"), "could not be read", "under live.skip")
				}
			})
		}
	}
}
