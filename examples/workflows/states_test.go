package workflows_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/trust/gittest"
)

// estate is a pull request that changes the root iam alone. Its tools replay what real Terraform wrote.
type estate struct {
	dir, temp string
	env       []string
}

const replay = `pull() { if [ -f "$RECORDED/pull/$1.json" ]; then cat "$RECORDED/pull/$1.json"; fi; }
terraform() { if [ "$2" = state ]; then pull "${1##*/}"; fi; }
terragrunt() {
	case "$*" in
		find) printf '%s\n' $ROOTS ;;
		"find --filter [$BASE...HEAD]") git diff --name-only --relative "$BASE...HEAD" | cut -d/ -f1 ;;
		*"state pull") pull "$4" ;;
		"run --all --non-interactive --filter=./iam --out-dir"*) mkdir -p "$8/iam"; cp "$RECORDED/plan.json" "$8/iam" ;;
		*) return 1 ;;
	esac
}
aws() { cp "$RECORDED"/pull/* "$4"; echo "$4" > "$RUNNER_TEMP/synced"; }
`

func newEstate(t *testing.T, folder string) estate {
	repo := gittest.Init(t, t.TempDir(), gittest.Files{folder + "/eks/main.tf": "", "server/config.yaml": ""})
	repo.Git("switch", "--create", "change")
	repo.Commit(gittest.Files{folder + "/iam/main.tf": ""})
	temp := t.TempDir()
	return estate{repo.Dir, temp, []string{
		"RECORDED=" + sample("../states/terraform"), "ROOTS=iam eks apps never-applied", "BASE=main", "MODULES=modules",
		"RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + filepath.Join(temp, "output"), "GITHUB_WORKSPACE=" + repo.Dir,
		"SHOWFILE=" + sample("../states/terraform/plan.json"),
	}}
}

// run fails the test if the script prints a part of a state.
func (e estate) run(t *testing.T, script any, status int) string {
	t.Helper()
	out := shell(t, e.dir, replay+script.(string), status, e.env...)
	if strings.Contains(out, "lineage") || strings.Contains(out, "made-up") {
		t.Errorf("a state is printed:\n%s", out)
	}
	return out
}

const harm = "pods of orders/catalog will lose role/shop-catalog on cluster shop"

// check runs eksgate with the outputs of the earlier steps, as the Action would.
func (e estate) check(t *testing.T, countName string) {
	t.Helper()
	out := e.run(t, `. "$GITHUB_OUTPUT"; eksgate check --state "$states" --expect "$`+countName+`" plans`, 1)
	if !strings.Contains(out, harm) || !strings.Contains(out, "1 plan, 2 states") {
		t.Errorf("the states are not judged in:\n%s", out)
	}
	if left := e.run(t, `grep -rl lineage . || true`, 0); left != "" {
		t.Errorf("a state is in the workspace: %s", left)
	}
}

func TestMatrixPlansWhatChangedAndPullsTheRest(t *testing.T) {
	const recipe = "matrix-changed.yml"
	e := newEstate(t, "infra")
	e.run(t, field(t, recipe, "jobs", "changes", "steps", 1, "run"), 0)
	if got := read(t, filepath.Join(e.temp, "output")); got != "roots=[\"iam\"]\ncount=1\n" {
		t.Errorf("the outputs are %q", got)
	}
	e.run(t, `mkdir -p plans/iam; cp "$SHOWFILE" plans/iam`, 0)
	e.run(t, field(t, recipe, "jobs", "eksgate", "steps", 5, "run"), 0)
	e.check(t, "count")
}

func TestTerragruntPlansWhatChangedAndPullsTheRest(t *testing.T) {
	e := newEstate(t, "live")
	e.run(t, "cd live\n"+field(t, "terragrunt-changed.yml", "jobs", "eksgate", "steps", 3, "run").(string), 0)
	e.check(t, "plans")
}

func TestAtlantisJudgesAProjectBesideTheStates(t *testing.T) {
	script := field(t, "atlantis/repos-with-states.yaml", "workflows", "eksgate", "policy_check", "steps", 1, "run").(string)
	script = strings.ReplaceAll(script, "/etc/eksgate", "server")
	e := newEstate(t, "infra")
	if out := e.run(t, script, 0); !strings.HasPrefix(out, "FAIL: 1 failure\n") || !strings.Contains(out, harm) {
		t.Errorf("got:\n%s", out)
	}
	if _, err := os.Stat(strings.TrimSpace(read(t, filepath.Join(e.temp, "synced")))); !os.IsNotExist(err) {
		t.Errorf("the states are left on the server: %v", err)
	}
	if out := e.run(t, "aws() { echo AccessDenied >&2; return 1; }\n"+script, 0); out != "FAIL: 1 failure\nAccessDenied\n" {
		t.Errorf("without the states, got %q", out)
	}
}
