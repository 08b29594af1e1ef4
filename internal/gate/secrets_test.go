package gate

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/finding"
)

func TestSensitiveRowsAreJudgedAndNotShown(t *testing.T) {
	var plan object
	readJSON(t, filepath.Join(plansDir, "auth-mode-api-strands-rows/plan.json"), &plan)
	visit(plan, func(node object) {
		if node["type"] == "kubernetes_config_map_v1" && node["change"] != nil {
			change := node["change"].(object)
			change["before_sensitive"], change["after_sensitive"] = object{"data": true}, object{"data": true}
		}
	})
	result := checkValue(t, Options{}, plan)
	if got := rulesOf(result.Findings, finding.Error); len(got) != 2 {
		t.Errorf("want both stranded principals, got %v", got)
	}
	text, _ := json.Marshal(plan)
	facts, _ := Model(t.Context(), Options{Inputs: []string{"-"}, Stdin: strings.NewReader(string(text))})
	seen, _ := json.Marshal(facts)
	if printed := everyFormat(t, result) + string(seen); strings.Contains(printed, "developers") || !strings.Contains(printed, "(sensitive-") {
		t.Errorf("the rows were not concealed:\n%s", printed)
	}
}

const canary = "Xk29fLq8Zr7Tn4Vw"

// withSecret returns a plan that has a sensitive variable.
func withSecret(t *testing.T, scenario, secret string) (plan object) {
	t.Helper()
	readJSON(t, filepath.Join(plansDir, scenario, "plan.json"), &plan)
	plan["variables"] = object{"a": object{"value": secret}, "b": object{"value": "other"}}
	plan["configuration"].(object)["root_module"].(object)["variables"] = object{"a": object{"sensitive": true}, "b": object{}}
	return plan
}

func TestSourceLineWithASecretIsNotShown(t *testing.T) {
	const scenario = "provider-exec-ignores-assumed-role"
	printed := func(line, secret string) string {
		dir := t.TempDir()
		files, _ := filepath.Glob(filepath.Join(plansDir, scenario, "config/*.tf"))
		for _, file := range files {
			writeFile(t, filepath.Join(dir, filepath.Base(file)), strings.ReplaceAll(string(readFile(t, file)), `"prod"]`, `"prod", `+fmt.Sprintf(line, canary)))
		}
		result := checkValue(t, Options{Source: dir}, withSecret(t, scenario, secret))
		if isComment := strings.HasPrefix(line, "]"); isComment && secret != canary {
			result.Findings[0].Edits, result.Findings[0].Splices = nil, nil // an edit has to keep a comment
		}
		return everyFormat(t, result)
	}
	if !strings.Contains(printed(`"--region", "%s"]`, "another"), canary) {
		t.Fatal("the line is not shown even when it is harmless")
	}
	if out := printed(`"--region", "%s"]`, canary); strings.Contains(out, canary) || !strings.Contains(out, ".tf:") {
		t.Errorf("want the location without its line:\n%s", out)
	}
	if strings.Contains(printed(`] # %s`, canary), canary) {
		t.Error("an edit shows a secret in a comment")
	}
	for _, line := range []string{`"--token=%s"]`, `"--client-secret", "%s"]`, `] # %s`, `] /* %s */`, `"https://me:%s@proxy"]`, `"Bearer %s"]`} {
		if strings.Contains(printed(line, "another"), canary) {
			t.Errorf("a line with %s is shown", line)
		}
	}
}

func TestAShortenedSecretIsMasked(t *testing.T) {
	policy := writeFile(t, filepath.Join(t.TempDir(), "p.rego"), "package main\nv := x.value if some x in input.variables\ndeny contains \"x\" if v == \"\"\n")
	result := checkValue(t, Options{Policies: []string{policy}}, withSecret(t, "ok-no-changes", strings.Repeat(canary, 6)))
	if printed := everyFormat(t, result); result.ExitCode() != 2 || strings.Contains(printed, canary[:8]) {
		t.Error(printed)
	}
}

func TestAFieldOfSensitiveJSONIsMasked(t *testing.T) {
	plan := withSecret(t, "ok-no-changes", `{"db": {"password": "`+canary+`", "port": "5432"}}`)
	text, _ := json.Marshal(plan)
	dir := t.TempDir()
	log := writeFile(t, filepath.Join(dir, "plan.log"), "Error: port 5432 refused "+canary+"\n")
	if printed := everyFormat(t, check(t, Options{}, log, writeFile(t, filepath.Join(dir, "plan.json"), string(text)))); !strings.Contains(printed, "port 5432 refused (sensitive)") || strings.Contains(printed, canary) {
		t.Error(printed)
	}
}

func TestASensitiveSessionIsNotSpeltOutInAFix(t *testing.T) {
	var plan object
	readJSON(t, filepath.Join(plansDir, "ok-new-cluster/plan.json"), &plan)
	visit(plan, func(node object) {
		if change, _ := node["change"].(object); node["type"] == "aws_eks_access_entry" && change != nil {
			change["after"].(object)["principal_arn"] = "arn:aws:sts::123456789012:assumed-role/" + canary + "/me"
			change["after_sensitive"] = object{"principal_arn": true}
			delete(change["after_unknown"].(object), "principal_arn")
		}
	})
	if printed := everyFormat(t, checkValue(t, Options{}, plan)); !strings.Contains(printed, "names an STS session") || strings.Contains(printed, canary) {
		t.Error(printed)
	}
}
