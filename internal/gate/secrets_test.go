package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/report"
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
	if got := rulesOf(result.Findings, report.Error); len(got) != 2 {
		t.Errorf("want both stranded principals, got %v", got)
	}
	text, _ := json.Marshal(plan)
	eks, _ := Model(t.Context(), Options{Inputs: []string{stdin}, Stdin: strings.NewReader(string(text))})
	seen, _ := json.Marshal(eks)
	if printed := everyFormat(t, result) + string(seen); strings.Contains(printed, "developers") || !strings.Contains(printed, "(sensitive-") {
		t.Errorf("the rows were not concealed:\n%s", printed)
	}
}

func TestSourceLineWithASecretIsNotShown(t *testing.T) {
	dir := t.TempDir()
	code := string(readFile(t, filepath.Join(plansDir, "stale-entry-literal-arn/config/main.tf")))
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(strings.Replace(code, `role/ops"`, `role/ops" # hunter2hunter2`, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	var plan object
	readJSON(t, filepath.Join(plansDir, "stale-entry-literal-arn/plan.json"), &plan)
	if !strings.Contains(everyFormat(t, checkValue(t, Options{Source: dir}, plan)), "hunter2") {
		t.Fatal("the line is not shown even when it is harmless")
	}
	plan["variables"] = object{"password": object{"value": "hunter2hunter2"}}
	plan["configuration"].(object)["root_module"].(object)["variables"] = object{"password": object{"sensitive": true}}
	result := checkValue(t, Options{Source: dir}, plan)
	if printed := everyFormat(t, result); strings.Contains(printed, "hunter2") || result.Findings[0].Location == nil {
		t.Errorf("want the location without its line:\n%s", printed)
	}
}
