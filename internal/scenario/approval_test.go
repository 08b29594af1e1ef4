package scenario

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/approval"
	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

// approving takes a report as approved, by way of its file.
func approving(t *testing.T, seen *report.Report, edits ...string) gate.Options {
	t.Helper()
	var text strings.Builder
	if err := report.WriteJSON(&text, seen); err != nil {
		t.Fatal(err)
	}
	edited := strings.NewReplacer(edits...).Replace(text.String())
	path := writeFile(t, filepath.Join(t.TempDir(), "report.json"), "\ufeff"+edited)
	return gate.Options{Approved: func(context.Context) (*approval.Approval, error) {
		return approval.Load([]string{path})
	}}
}

func planOf(name string) string { return filepath.Join(plansDir, name, "plan.json") }

func unreviewed(result *report.Report) (said []string) {
	for _, f := range result.Findings {
		if f.Rule == approval.Rule {
			said = append(said, f.Message+"\n"+report.Details(f))
		}
	}
	return said
}

// holdAgainstItself checks that a report shows all that its plan does, and that whatever makes a comment needs showing.
func holdAgainstItself(t *testing.T, result *report.Report) {
	t.Helper()
	if news := approval.Of(result).Unreviewed(result); len(news) > 0 {
		t.Errorf("against itself: %s", news[0].Message)
	}
	if news := (&approval.Approval{}).Unreviewed(result); len(news) > 0 != result.Noteworthy() {
		t.Errorf("against nothing, %d things are new, and noteworthy is %t", len(news), result.Noteworthy())
	}
}

func TestWhatTheApprovedReportLacksIsNamed(t *testing.T) {
	const roll, granted = "ok-routine-roll", "ok-sso-and-auto-mode-entries-added"
	for name, c := range map[string]struct {
		seen, applied string
		edits         []string
		want          string
	}{
		"the same, in a file of another name": {seen: roll, applied: roll, edits: []string{"plan.json", "other.json"}},
		"less":                                {seen: roll, applied: "ok-no-changes"},
		"from another starting point":         {seen: roll, applied: roll, edits: []string{"v1.12.1-", "v1.11.0-"}},
		"to another version": {
			seen: roll, applied: roll, edits: []string{"v1.12.4-", "v1.12.3-"}, want: "restart of addon coredns",
		},
		"on another account's cluster": {
			seen: roll, applied: roll, edits: []string{"123456789012", "111122223333"}, want: "roll of node-group general",
		},
		"a warning": {seen: roll, applied: "tag-rolls-forty-nodes", want: "this warning: Terraform gives up"},
		"a grant":   {seen: "ok-no-changes", applied: granted, want: "its level goes from none"},
		"a role":    {seen: "ok-no-changes", applied: "ok-irsa-swapped-for-pod-identity", want: "its role goes from"},
	} {
		options := approving(t, check(t, gate.Options{}, planOf(c.seen)), c.edits...)
		got := strings.Join(unreviewed(check(t, options, planOf(c.applied))), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAStandInTurnsOutToBeOneName(t *testing.T) {
	seen := check(t, gate.Options{}, planOf("ok-node-role-name-prefix"))
	options := approving(t, seen)
	made := slices.IndexFunc(seen.Access, func(row eks.AccessRow) bool { return strings.Contains(row.Principal, "(new)") })
	known := seen.Access[made]
	seen.Access[made].Principal = strings.Replace(known.Principal, "(new)", "2026", 1)
	approved, _ := options.Approved(t.Context())
	if news := approved.Unreviewed(seen); len(news) > 0 {
		t.Errorf("once it is known: %s", news[0].Message)
	}
	known.Principal = strings.Replace(known.Principal, "(new)", "other", 1)
	seen.Access = append(seen.Access, known)
	if news := approved.Unreviewed(seen); len(news) != 1 {
		t.Errorf("with a second role of that prefix: %+v", news)
	}
}

func TestWhatWasAcceptedStaysSo(t *testing.T) {
	plan := planOf("stale-entry-literal-arn")
	accepting := func(options gate.Options, findings ...finding.Finding) gate.Options {
		options.Accept = func(context.Context, config.Accept) (all []finding.Acceptance) {
			for _, f := range findings {
				all = append(all, finding.Acceptance{Fingerprint: f.Fingerprint, By: "reviewer", Reason: "meant"})
			}
			return all
		}
		return options
	}
	blocked := check(t, gate.Options{}, plan)
	if got := check(t, approving(t, blocked), plan); got.Verdict != report.Block || unreviewed(got) != nil {
		t.Errorf("seen, and not accepted: %s, %v", got.Headline(), unreviewed(got))
	}
	var moved object
	readJSON(t, plan, &moved)
	accepted := check(t, accepting(gate.Options{}, blocked.Findings[0]), plan)
	if got := checkValue(t, approving(t, accepted), moved); got.Verdict == report.Block || got.Waived[0].AcceptedBy != "reviewer" {
		t.Errorf("accepted: %s", got.Headline())
	}
	nothing := approving(t, check(t, gate.Options{}, planOf("ok-no-changes")))
	if got := check(t, accepting(nothing, check(t, nothing, plan).Findings...), plan); got.Verdict == report.Block {
		t.Errorf("with all that is new accepted: %v", unreviewed(got))
	}
}

func TestWhatIsNoReportApprovesNothing(t *testing.T) {
	later := writeFile(t, filepath.Join(t.TempDir(), "later.json"), `{"format_version":"2.0","verdict":"pass","findings":[]}`)
	for path, want := range map[string]string{
		planOf("ok-no-changes"): "is no whole report", plansDir: "is no file", "absent.json": "cannot read", later: "Upgrade",
	} {
		if _, err := approval.Load([]string{path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestLevelsByCluster(t *testing.T) {
	for text, want := range map[string]report.Verdict{
		"overrides: [{cluster: LED*, rules: {roll-*: error}}]":                                    report.Block,
		"overrides: [{cluster: staging, rules: {roll-*: error}}]":                                 report.Warn,
		"{rules: {roll-*: error}, overrides: [{cluster: '*:123456789012:*', rules: {'*': off}}]}": report.Pass,
		"overrides: [{cluster: '*', rules: {'*': error}}, {cluster: ledger, rules: {'*': note}}]": report.Pass,
	} {
		options := gate.Options{Config: writeFile(t, filepath.Join(t.TempDir(), "config.yaml"), text)}
		if got := check(t, options, planOf("tag-rolls-forty-nodes")).Verdict; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"overrides: [{cluster: a, rules: {rol-blocked: error}}]": `Did you mean "roll-blocked"`,
		"overrides: [{rules: {roll-blocked: error}}]":            `needs "cluster"`,
	} {
		options := gate.Options{Config: writeFile(t, filepath.Join(t.TempDir(), "config.yaml"), text)}
		options.Inputs = []string{planOf("ok-no-changes")}
		if got := strings.Join(gate.Check(t.Context(), options).Problems, "\n"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
