//go:build act

// These tests run action.yml itself. Start them with .ci/act, which cuts off the network.

package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/trust/gittest"
)

const (
	releaseTag = "v0.0.0"
	workflow   = `on: [pull_request, push]
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v0 # act copies the folder instead
      - id: gate
        uses: eksgate/eksgate@%s
        with: {plan: infra/plan.json, %s}
      - if: always()
        run: echo "verdict is <${{ steps.gate.outputs.verdict }}>" $(ls ${{ steps.gate.outputs.report-dir }})
`
	// cacheAction stands in for actions/cache/restore and /save, with a folder.
	cacheAction = `inputs: {path: {}, key: {}}
outputs: {cache-hit: {value: "${{ steps.copy.outputs.hit }}"}}
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      env: {FILE: "${{ inputs.path }}", KEY: "${{ inputs.key }}"}
      run: `
	restoreScript = `if [ -f "$CACHE/$KEY" ]; then cp "$CACHE/$KEY" "$FILE"; echo hit=true >>"$GITHUB_OUTPUT"; fi`
	saveScript    = `cp "$FILE" "$CACHE/$KEY"`

	built   = "Success - Main Build eksgate"
	blocked = "verdict is <block> eksgate.json eksgate.md eksgate.patch eksgate.sarif eksgate.txt eksgate.xml"
)

// actJob is a job that act runs. Its runs share a cache.
type actJob struct {
	*job
	action, cache string
	stubs         gittest.Repository
}

func newActJob(t *testing.T) actJob {
	t.Helper()
	j := actJob{job: newJob(t, nil, nil), action: t.TempDir(), cache: t.TempDir()}
	j.stubs = gittest.Init(t, t.TempDir(), files{
		"cache/restore/action.yml": cacheAction + restoreScript, "cache/save/action.yml": cacheAction + saveScript,
		"setup-go/action.yml": "runs: {using: composite, steps: [{shell: bash, run: exit 1}]}",
	})
	// act copies the whole action, so it gets only what a build reads.
	command := exec.CommandContext(t.Context(), "cp", "-R", "action.yml", "go.mod", "go.sum", "cmd", "internal",
		"policies", "schema", j.action)
	command.Dir = "../.."
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return j
}

// act runs the Action at a ref, and returns act's log.
func (j actJob) act(ref, inputs string, wantSuccess bool) string {
	t := j.t
	t.Helper()
	j.checkout.Write(files{".github/workflows/plan.yml": fmt.Sprintf(workflow, ref, inputs)})
	args := []string{
		j.event, "--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-", "--no-cache-server",
		"--action-offline-mode",
		"--action-cache-path=" + t.TempDir(), "--eventpath=" + j.eventFile(), "--secret=GITHUB_TOKEN=" + token,
		"--env=CACHE=" + j.cache,
		"--env=GITHUB_SERVER_URL=" + j.github.URL, "--env=GITHUB_API_URL=" + j.github.URL + "/api/v3",
		"--env=GITHUB_REPOSITORY=" + repository,
		"--env=AWS_EC2_METADATA_DISABLED=true", "--env=AWS_ENDPOINT_URL=" + j.github.URL + "/aws", "--env=GOPROXY=off",
		"--local-repository=eksgate/eksgate@" + ref + "=" + j.action,
	}
	for _, use := range regexp.MustCompile(`uses: actions/([\w-]+)\S*@([0-9a-f]{40})`).FindAllStringSubmatch(read(t,
		"../../action.yml"), -1) {
		args = append(args,
			fmt.Sprintf("--local-repository=actions/%s@%s=%s", use[1], use[2], filepath.Join(j.stubs.Dir, use[1])))
	}
	command := exec.CommandContext(t.Context(), "act", args...)
	command.Dir, command.Env = j.workspace, append(os.Environ(), "ACT_DISABLE_VERSION_CHECK=1")
	log, err := command.CombinedOutput()
	if (err == nil) != wantSuccess {
		t.Fatalf("act: %v\n%s", err, log)
	}
	t.Logf("%s", log)
	return string(log)
}

// release serves the program, with the checksum of the given text.
func (j actJob) release(summed string) {
	asset := "eksgate-action_" + runtime.GOOS + "_" + runtime.GOARCH
	path := "GET /eksgate/eksgate/releases/download/" + releaseTag + "/"
	j.github.mux.HandleFunc(path+asset, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, program) })
	j.github.mux.HandleFunc(path+"checksums.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%x  %s.other\n%x  %s\n", sha256.Sum256(nil), asset, sha256.Sum256([]byte(summed)), asset)
	})
}

func lacks(t *testing.T, log, part string) {
	t.Helper()
	if strings.Contains(log, part) {
		t.Errorf("%q is in the log", part)
	}
}

func TestActBuildsOnceEvenWhenItBlocks(t *testing.T) {
	j := newActJob(t)
	contains(t, j.act("main", "", false), built, blocked)
	contains(t, j.written(1)[0], "blocked by 1 error", "Rules from main")

	// A tag without a release is built too, and these sources are in the cache by now.
	j.plan(cleanPlan)
	log := j.act(releaseTag, "", true)
	contains(t, log, "so it is built from source", "verdict is <pass>")
	lacks(t, log, built)
	contains(t, j.written(1)[0], "eksgate: passed")
}

func TestActDownloadsARelease(t *testing.T) {
	j := newActJob(t)
	j.release(read(t, program))
	log := j.act(releaseTag, `comment-key: "$(exit 1)", fail-on: never`, true)
	contains(t, log, "verdict is <warn>")
	lacks(t, log, built)
	contains(t, j.written(1)[0], "passed with 1 error")
}

func TestActRefusesAWrongChecksum(t *testing.T) {
	j := newActJob(t)
	j.release("another program")
	log := j.act(releaseTag, "", false)
	contains(t, log, "does not match the checksum", "verdict is <>")
	lacks(t, log, "Check the plans")
}

func TestActRunsAGivenBinary(t *testing.T) {
	j := newActJob(t)
	log := j.act("main", "binary: "+program, false)
	contains(t, log, blocked)
	lacks(t, log, built)
}

func TestActHoldsAnApplyAgainstItsPullRequest(t *testing.T) {
	j := newActJob(t)
	inputs := "binary: " + program
	j.plan(rollingPlan)
	j.act("main", inputs, true)
	j.merge(thisPull)
	contains(t, j.act("main", inputs+", approved: pull-request", true), "verdict is <pass>")
	j.plan(grantingPlan)
	contains(t, j.act("main", inputs+", approved: pull-request", false), "error[not-reviewed]")
}
