package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// fates lists what becomes of each workload in a changed copy of a plan.
func fates(t *testing.T, name string, replace ...string) string {
	t.Helper()
	return fatesIn(subjecttest.Case{Name: name, Replace: replace}.Model(t))
}

func fatesIn(facts *eks.Model) string {
	var workloads []eks.Workload
	for _, c := range facts.Clusters {
		workloads = append(workloads, c.Workloads...)
	}
	for _, w := range facts.UnplacedWorkloads {
		workloads = append(workloads, w.Workload)
	}
	var texts []string
	for _, w := range workloads {
		text := fmt.Sprint(w.Namespace, "/", w.ServiceAccount, " ", w.Before.State, " to ", w.After.State)
		if w.Presumed {
			text = "presumed " + text
		}
		if w.Presumption.AdmitsNobody {
			text += " for all"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

func TestWhichSubjectsStillAdmitAPresumedAccount(t *testing.T) {
	const kept, lost = "presumed jobs/scaler works to works", "presumed jobs/scaler works to broken"
	for subject, want := range map[string]string{
		`system:serviceaccount:jobs:*`:        kept,
		`system:serviceaccount:j?bs:scale?`:   kept,
		`system:serviceaccount:*`:             kept,
		`*`:                                   kept,
		`system:serviceaccount:batch:*`:       lost,
		`system:serviceaccount:Jobs:scaler`:   lost,
		`system:serviceaccounts:jobs:scaler`:  lost + " for all",
		`jobs:scaler`:                         lost + " for all",
		`system:serviceaccount:${aws:team}:*`: "presumed jobs/scaler works to unknown",
	} {
		got := fates(t, "ok-irsa-wildcard-under-string-like", "system:serviceaccount:*:scaler", subject)
		subjecttest.Equal(t, subject, got, want)
	}
}

func TestAPatternIsLostOnlyIfNothingOfItStays(t *testing.T) {
	for subject, want := range map[string]string{
		"jobs:*":     "presumed jobs/* works to works",
		"*:sc*":      "presumed */sc* works to works",
		"*":          "presumed */* works to works",
		"jobs:ship*": "presumed jobs/ship* works to broken",
	} {
		got := fates(t, "ok-irsa-wildcard-under-string-like", "StringEquals", "StringLike",
			"serviceaccount:jobs:scaler", "serviceaccount:"+subject)
		subjecttest.Equal(t, subject, got, want)
	}
}

func TestMendingADeadSubjectIsNoLoss(t *testing.T) {
	got := fates(t, "ok-irsa-wildcard-under-string-like", "serviceaccount:jobs:scaler", "serviceaccount:*:scaler")
	subjecttest.Equal(t, "workloads", got, "")
}

func TestALiveReadLeavesNothingToPresume(t *testing.T) {
	run := subjecttest.Case{Name: "gitops-roles-lose-their-accounts"}.Run(t)
	state, live := *fact.Everywhere[cluster.State](run)[0].Before, &fact.Inventory{Origin: eks.FromLive}
	state.Survey = &eks.Survey{ServiceAccounts: true}
	fact.Add(live, fact.Change[cluster.State]{
		Resource: eks.Resource{Action: op.None, Origin: eks.FromLive}, Before: &state, After: &state,
	})
	got := fatesIn(model.Build(append(run, live), model.Options{}))
	subjecttest.Equal(t, "a subject of the old policies", strings.Contains(got, "works to"), false)
	subjecttest.Equal(t, "a dead subject", strings.Contains(got, "reports/* absent to broken"), true)
}

func TestTheNameOfAChartsServiceAccount(t *testing.T) {
	const (
		folder, release  = `"./charts/karpenter"`, `"name":"karpenter"`
		trusted, trusts  = `kube-system:karpenter\"`, "kube-system:karpenter-controller"
		published, local = `"oci://public.ecr.aws/karpenter/karpenter"`, `"./charts/app"`
	)
	for name, c := range map[string]struct {
		replace []string
		want    string
	}{
		"the chart's default": {[]string{folder, published}, "kube-system/karpenter works to broken"},
		"under another release name": {
			[]string{folder, published, release, `"name":"nodes"`}, "kube-system/nodes-karpenter broken to broken; " +
				"presumed kube-system/karpenter works to broken",
		},
		"a usual name that the role trusts": {[]string{folder, local}, "kube-system/karpenter works to broken"},
		"a name that only the role tells": {
			[]string{folder, local, trusted, `kube-system:scaler\"`},
			"kube-system/unknown unknown to unknown; presumed kube-system/scaler works to broken",
		},
		"any name, in a namespace that the role drops": {
			[]string{folder, local, trusted, `kube-system:scaler\"`, trusts, "nodes:scaler"},
			"kube-system/unknown unknown to broken",
		},
	} {
		subjecttest.Equal(t, name, fates(t, "trust-drops-account-that-the-chart-names", c.replace...), c.want)
	}
}

func TestARoleWhoseClusterIsOutOfSight(t *testing.T) {
	const pods = "presumed */* works to broken"
	subjecttest.Equal(t, "as it is", fates(t, "iam-state-alone-renames-a-pod-role"),
		"presumed billing/invoicer works to broken; "+pods)
	subjecttest.Equal(t, "not an issuer of EKS",
		fates(t, "iam-state-alone-renames-a-pod-role", "oidc.eks.us-east-1.amazonaws.com", "login.example.com"), pods)
}

func TestTheNamesInASensitiveTrustPolicyAreNotShown(t *testing.T) {
	run := subjecttest.Case{Name: "iam-state-alone-renames-a-pod-role", Replace: []string{
		`_sensitive":{"inline_policy"`, `_sensitive":{"assume_role_policy":true,"inline_policy"`,
	}}.Run(t)
	facts := model.Build(run, model.Options{})
	shown := redact.New(&run[0].Secrets).Aliases(facts).Model(facts)
	subjecttest.Equal(t, "judged", fatesIn(facts), "presumed billing/invoicer works to broken; presumed */* works to broken")
	row := shown.Workloads[0]
	for _, name := range []string{row.Cluster, row.Namespace, row.ServiceAccount} {
		subjecttest.Equal(t, name, redact.HoldsAlias(name), true)
	}
}
