package scenario

import (
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

func configured(t *testing.T, text string) gate.Options {
	t.Helper()
	return gate.Options{Config: writeFile(t, filepath.Join(t.TempDir(), "config.yaml"), text)}
}

func waiving(t *testing.T, rules ...string) gate.Options {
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
		if errs := rulesOf(result.Findings, finding.Error); result.ExitCode() != 1 ||
			!slices.Equal(errs, []string{"plan-failed"}) || len(result.Waived) == 0 {
			t.Errorf("%v: errors %v, and %d waived", inputs, errs, len(result.Waived))
		}
		if result := check(t, waiving(t, "provider-*", "plan-failed"), inputs...); result.ExitCode() != 0 {
			t.Errorf("%v blocks though the failure is waived too: %v", inputs, result.Findings)
		}
	}
}

func TestAcceptingADemotionDoesNotAcceptALockOut(t *testing.T) {
	const site = "0be74baaafe8" // what the three have in common
	demotion := string(readFile(t, filepath.Join(plansDir, "last-admin-given-weaker-policy", "plan.json")))
	plans := []string{
		demotion, strings.ReplaceAll(demotion, "AmazonEKSAdminPolicy", "AmazonEKSViewPolicy"),
		withoutEntries(t, demotion),
	}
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
		if explained := strings.Contains(strings.Join(result.Notes, ""),
			printed+" matches no finding"); explained != (i > 0) {
			t.Errorf("plan %d has the notes %q", i, result.Notes)
		}
		if result := judge(plan, site); result.ExitCode() != 1 ||
			!strings.Contains(everyFormat(t, result), `"eksgate/v1": "`+site) {
			t.Errorf("plan %d: the site must identify its alert, and accept nothing: %s", i, result.Headline())
		}
	}
}

func accepting(fingerprints ...string) gate.Options {
	return gate.Options{Accept: func(context.Context, config.Accept) (acceptances []finding.Acceptance) {
		for _, fingerprint := range fingerprints {
			acceptances = append(acceptances, finding.Acceptance{Fingerprint: fingerprint, Reason: "Intended"})
		}
		return acceptances
	}}
}

func TestAnAcceptanceDoesNotOutliveAWiderLoss(t *testing.T) {
	detaching := func(count int) (plan object) {
		readJSON(t, filepath.Join(plansDir, "node-group-deleted-role-shared/plan.json"), &plan)
		plan = unchanged(plan)
		for _, item := range plan["resource_changes"].([]any) {
			resource := item.(object)
			change := resource["change"].(object)
			if change["before"].(object)["role"] == "shop-workers" &&
				resource["type"] == "aws_iam_role_policy_attachment" && count > 0 {
				change["actions"], change["after"] = []string{"delete"}, nil
				count--
			}
		}
		return plan
	}
	one := checkValue(t, gate.Options{}, detaching(1))
	if errs := rulesOf(one.Findings, finding.Error); !slices.Equal(errs, []string{"role-policy-detached"}) {
		t.Fatalf("the errors are %v", errs)
	}
	for count, want := range map[int]int{1: 0, 2: 1, 3: 1} {
		if got := checkValue(t, accepting(one.Findings[0].Fingerprint), detaching(count)).ExitCode(); got != want {
			t.Errorf("with one policy accepted and %d detached, the exit status is %d", count, got)
		}
	}
}

func TestOneCauseIsToldOnceAndAcceptedInOneLine(t *testing.T) {
	plan := filepath.Join(plansDir, "aws-auth-emptied-for-a-whole-team/plan.json")
	result := check(t, gate.Options{}, plan)
	var text strings.Builder
	if err := report.WriteText(&text, result, false); err != nil {
		t.Fatal(err)
	}
	comment := report.Markdown(result, report.MarkdownOptions{Acceptable: true})
	for told, accept := range map[string]string{text.String(): `--accept \S+`, comment: "/eksgate accept .* REASON"} {
		if n := strings.Count(told, "aws-auth-deleted"); n != 1 {
			t.Errorf("the cause is told %d times:\n%s", n, told)
		}
		if n := strings.Count(told, "will be locked out"); n != 14 {
			t.Errorf("%d of the 14 errors are told:\n%s", n, told)
		}
		fingerprints := regexp.MustCompile(`[0-9a-f]{12}`).FindAllString(regexp.MustCompile(accept).FindString(told),
			-1)
		if after := check(t, accepting(fingerprints...), plan); after.ExitCode() != 0 {
			t.Errorf("after accepting %v: %s", fingerprints, after.Headline())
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
