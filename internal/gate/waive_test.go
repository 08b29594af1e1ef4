package gate

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/report"
)

func configured(t *testing.T, text string) Options {
	t.Helper()
	return Options{Config: writeFile(t, filepath.Join(t.TempDir(), "config.yaml"), text)}
}

func waiving(t *testing.T, rules ...string) Options {
	t.Helper()
	text := "waivers:\n"
	for _, rule := range rules {
		text += "  - {rule: '" + rule + "', reason: Known, expires: 2999-01-01}\n"
	}
	return configured(t, text)
}

func TestWaivingTheExplanationLeavesTheFailure(t *testing.T) {
	dir := filepath.Join(plansDir, "provider-data-source-version-bump")
	plan, log := filepath.Join(dir, "plan.json"), filepath.Join(dir, "plan.log")
	for _, inputs := range [][]string{{plan}, {log}, {plan, log}} {
		result := check(t, waiving(t, "provider-*"), inputs...)
		if errs := rulesOf(result.Findings, finding.Error); result.ExitCode() != 1 || !slices.Equal(errs, []string{"plan-failed"}) || len(result.Waived) == 0 {
			t.Errorf("%v: errors %v, and %d waived", inputs, errs, len(result.Waived))
		}
		if result := check(t, waiving(t, "provider-*", "plan-failed"), inputs...); result.ExitCode() != 0 {
			t.Errorf("%v blocks though the failure is waived too: %v", inputs, result.Findings)
		}
	}
}

func TestAcceptingADemotionDoesNotAcceptALockOut(t *testing.T) {
	const released = "0be74baaafe8" // what the first release printed for both
	demotion := string(readFile(t, filepath.Join(plansDir, "last-admin-given-weaker-policy", "plan.json")))
	plans := []string{demotion, strings.ReplaceAll(demotion, "AmazonEKSAdminPolicy", "AmazonEKSViewPolicy"), withoutEntries(t, demotion)}
	t.Chdir(t.TempDir())
	judge := func(plan, accepted string) *report.Report {
		writeFile(t, "plan.json", plan)
		options := configured(t, "rules: {last-admin-removed: off}\nprotected: [{principal: role/platform-admin}]")
		options.Accept = func(context.Context, config.Accept) []finding.Acceptance {
			return []finding.Acceptance{{Fingerprint: accepted, Reason: "Intended"}}
		}
		return check(t, options, "plan.json")
	}
	printed := judge(demotion, "").Findings[0].Fingerprint
	if printed != "cca85f749750" {
		t.Errorf("the fingerprint is now %s", printed)
	}
	for i, plan := range plans {
		result := judge(plan, printed)
		if passes := result.ExitCode() == 0; passes != (i == 0) {
			t.Errorf("plan %d: %s", i, result.Headline())
		}
		if explained := strings.Contains(strings.Join(result.Notes, ""), printed+" matches no finding"); explained != (i > 0) {
			t.Errorf("plan %d has the notes %q", i, result.Notes)
		}
		if result := judge(plan, released); result.ExitCode() != 0 || len(result.Waived) != 1 {
			t.Errorf("plan %d: the released fingerprint is not honoured: %v", i, result.Findings)
		}
	}
}

// withoutEntries makes a plan delete its access entries and their associations.
func withoutEntries(t *testing.T, text string) string {
	t.Helper()
	var plan map[string]any
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		t.Fatal(err)
	}
	for _, item := range plan["resource_changes"].([]any) {
		if resource := item.(map[string]any); strings.HasPrefix(resource["type"].(string), "aws_eks_access_") {
			change := resource["change"].(map[string]any)
			change["actions"], change["after"], change["after_unknown"] = []string{"delete"}, nil, map[string]any{}
		}
	}
	edited, err := json.Marshal(plan)
	if err != nil {
		t.Fatal(err)
	}
	return string(edited)
}
