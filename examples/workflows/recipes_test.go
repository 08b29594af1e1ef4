// Package workflows_test runs the scripts of the recipes, with the built eksgate.
package workflows_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/trust/gittest"
)

// bin holds the built eksgate, and noAWS is the address of a server that knows no call.
var bin, noAWS string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "eksgate-recipes-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", bin,
		"../../cmd/eksgate").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	noAWS = server.URL
	m.Run()
}

const (
	blocking = "stale-entry-literal-arn"
	clean    = "ok-no-changes"
	failed   = "plan-fails-on-missing-parameter"
	waiver   = "waivers: [{rule: stale-access-entry, reason: intended, expires: 2999-01-01}]"
)

func sample(name string) string {
	path, _ := filepath.Abs(filepath.Join("../../testdata/plans", name))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// field follows keys and indices into a recipe.
func field(t *testing.T, recipe string, path ...any) (value any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, recipe)), &value); err != nil {
		t.Fatal(err)
	}
	for _, step := range path {
		if key, ok := step.(string); ok {
			value = value.(map[string]any)[key]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

func shell(t *testing.T, dir, script string, wantStatus int, env ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
	env = append(env, "PATH="+bin+":"+os.Getenv("PATH"), "AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL="+noAWS)
	command.Dir, command.Env = dir, slices.Concat(env, gittest.Env)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantStatus {
		t.Fatalf("%v, want exit status %d\n%s", err, wantStatus, out)
	}
	return string(out)
}

func TestGitLabHeedsAWaiverOnlyOnceMerged(t *testing.T) {
	var script string
	for _, line := range field(t, "gitlab/gitlab-ci.yml", "eksgate", "script").([]any) {
		script += line.(string) + "\n"
	}
	origin := gittest.Init(t, t.TempDir(), nil)
	origin.Git("switch", "--create", "change")
	origin.Commit(gittest.Files{".eksgate.yaml": waiver})
	checkout := origin.Checkout(t.TempDir(), "change")
	checkout.Write(gittest.Files{"infra/plan.json": read(t, sample(blocking+"/plan.json"))})

	const target = "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main"
	if out := shell(t, checkout.Dir, script, 1, target); !strings.Contains(out, ".eksgate.yaml is added here") {
		t.Errorf("the waiver is not listed in:\n%s", out)
	}
	junit := field(t, "gitlab/gitlab-ci.yml", "eksgate", "artifacts", "reports", "junit").(string)
	if report := read(t, filepath.Join(checkout.Dir, junit)); !strings.Contains(report, "<failure") {
		t.Errorf("no failure in:\n%s", report)
	}
	origin.Git("branch", "--force", "main", "change")
	shell(t, checkout.Dir, script, 0, target)
	shell(t, checkout.Dir, `eksgate check --trust "$UNSET" infra/plan.json`, 2)
}

func TestAtlantisGetsItsVerdictAsText(t *testing.T) {
	script := field(t, "atlantis/repos.yaml", "workflows", "eksgate", "policy_check", "steps", 1, "run").(string)
	dir := gittest.Init(t, t.TempDir(), gittest.Files{".eksgate.yaml": waiver, "server/config.yaml": ""}).Dir
	for plan, want := range map[string]string{
		clean: "passed\n", blocking: "FAIL: 1 failure\nerror[stale-access-entry]", "missing": "FAIL: 1 failure\n",
	} {
		if out := shell(t, dir, strings.ReplaceAll(script, "/etc/eksgate", "server"), 0,
			"SHOWFILE="+sample(plan+"/plan.json")); !strings.HasPrefix(out, want) {
			t.Errorf("%s: got %q, want it to begin with %q", plan, out, want)
		}
	}
}

func TestAtlantisShowsWarningsAndPasses(t *testing.T) {
	script := field(t, "atlantis/repos.yaml", "workflows", "eksgate", "policy_check", "steps", 1, "run").(string)
	dir := gittest.Init(t, t.TempDir(), gittest.Files{
		"server/config.yaml":   "{rules: {stale-access-entry: warning}, policy: {paths: [policy]}}",
		"server/policy/a.rego": "package main\n\nwarn contains \"FAILED: 2 failures\"\n",
	}).Dir
	script = strings.ReplaceAll(script, "/etc/eksgate", "server")
	out := shell(t, dir, script, 0, "SHOWFILE="+sample(blocking+"/plan.json"))
	for _, want := range []string{"warning[stale-access-entry]", "FA-ILED: 2 fa-ilures"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from:\n%s", want, out)
		}
	}
	if strings.Contains(strings.ToLower(out), "fail") {
		t.Errorf("Atlantis would take this for a failure:\n%s", out)
	}
}

func TestAFailedPlanReachesEksgate(t *testing.T) {
	// It replays what real Terraform wrote.
	const terraform = `terraform() {
		case $1 in
			plan) touch tfplan; if [ -f "$CASE/plan.log" ]; then cat "$CASE/plan.log" >&2; return 1; fi; echo "No changes." ;;
			show) cat "$CASE/plan.json" ;;
		esac
	}
	`
	script := field(t, "failed-plan.yml", "jobs", "eksgate", "steps", 3, "run").(string)
	input := field(t, "failed-plan.yml", "jobs", "eksgate", "steps", 4, "with", "plan").(string)
	for name, want := range map[string]struct {
		status int
		text   string
	}{clean: {0, "passed; 1 plan"}, failed: {1, "error[plan-failed]"}} {
		dir := t.TempDir()
		shell(t, dir, terraform+"mkdir infra; cd infra\n"+script, want.status, "CASE="+sample(name))
		if out := shell(t, dir, `eksgate check "$PLAN"`, want.status,
			"PLAN="+input); !strings.Contains(out, want.text) {
			t.Errorf("%s: %q is missing from:\n%s", name, want.text, out)
		}
	}
}
