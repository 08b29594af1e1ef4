package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/trust/gittest"
)

// program is the built cmd/action.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "eksgate-action-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "action")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o",
		program, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

const (
	thisPull  = 7
	otherPull = 99

	blockingPlan = "stale-entry-literal-arn/plan.json"
	cleanPlan    = "ok-no-changes/plan.json"
)

type (
	files = gittest.Files
	with  = map[string]string
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sample(t *testing.T, name string) string {
	t.Helper()
	return read(t, filepath.Join("../../testdata/plans", name))
}

// job is a workflow's job for a pull request, after its checkout and its plan. The plan blocks.
type job struct {
	t         *testing.T
	github    *standIn
	checkout  gittest.Repository
	workspace string
	event     string
	payload   object
	// env overrides the runner's variables.
	env []string
}

// newJob takes the files of the target branch, and the pull request's changes to them.
func newJob(t *testing.T, target, change files) *job {
	t.Helper()
	t.Parallel()
	origin := gittest.Init(t, t.TempDir(), target)
	origin.Git("switch", "--create", "change")
	origin.Write(files{"infra/main.tf": sample(t, "stale-entry-literal-arn/config/main.tf")})
	j := &job{t: t, github: newStandIn(t, origin), workspace: t.TempDir(), event: "pull_request"}
	j.github.base, j.github.head = origin.Git("rev-parse", "main"), origin.Commit(change)
	j.payload = object{"pull_request": j.github.pullRequest(thisPull)}
	j.checkout = origin.Checkout(j.workspace, "change")
	j.checkout.Git("remote", "set-url", "origin", j.github.URL+"/"+repository)
	j.plan(blockingPlan)
	return j
}

func (j *job) plan(name string) { j.checkout.Write(files{"infra/plan.json": sample(j.t, name)}) }

func (j *job) eventFile() string {
	j.t.Helper()
	path := filepath.Join(j.t.TempDir(), "event.json")
	text, _ := json.Marshal(j.payload)
	if err := os.WriteFile(path, text, 0o644); err != nil {
		j.t.Fatal(err)
	}
	return path
}

// step is what one run of the Action left.
type step struct {
	t            *testing.T
	log, summary string
	report       report.Report
}

// run starts the program as the runner does, and checks what holds for every run.
func (j *job) run(wantStatus int, inputs with) step {
	t := j.t
	t.Helper()
	temp := t.TempDir()
	command := exec.CommandContext(t.Context(), program)
	command.Dir = j.workspace
	command.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "RUNNER_TEMP=" + temp, "GITHUB_WORKSPACE=" + j.workspace,
		"GITHUB_SERVER_URL=" + j.github.URL, "GITHUB_API_URL=" + j.github.URL + "/api/v3",
		"GITHUB_REPOSITORY=" + repository,
		"GITHUB_EVENT_NAME=" + j.event, "GITHUB_EVENT_PATH=" + j.eventFile(), "GITHUB_SHA=" + strings.Repeat("e", 40),
		"GITHUB_WORKFLOW=Plan", "GITHUB_JOB=plan", "GITHUB_OUTPUT=" + temp + "/output",
		"GITHUB_STEP_SUMMARY=" + temp + "/summary",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=" + j.github.URL + "/aws",
		"INPUT_PLAN=infra/plan.json", "INPUT_TOKEN=" + token,
	}, append(j.env, gittest.Env...)...)
	for name, value := range inputs {
		command.Env = append(command.Env, "INPUT_"+strings.ToUpper(name)+"="+value)
	}
	log, err := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != wantStatus {
		t.Fatalf("exit status %d (%v), want %d\n%s", got, err, wantStatus, log)
	}
	// The lock orders the stand-in's last writes before the test's reads.
	j.github.lock.Lock()
	defer j.github.lock.Unlock()

	s := step{t: t, log: string(log), summary: read(t, temp+"/summary")}
	outputs := regexp.MustCompile(`^report-dir=(.+)\nverdict=(.*)\n$`).FindStringSubmatch(read(t, temp+"/output"))
	if outputs == nil {
		t.Fatalf("the outputs are %q", read(t, temp+"/output"))
	}
	if err := json.Unmarshal([]byte(read(t, outputs[1]+"/eksgate.json")), &s.report); err != nil {
		t.Fatal(err)
	}
	if want := []string{string(s.report.Verdict), "block", ""}[wantStatus]; outputs[2] != want {
		t.Errorf("the verdict is %q, want %q", outputs[2], want)
	}
	contains(t, s.summary, "### eksgate: ")
	if all := fmt.Sprint(s.log, s.summary, s.report, j.github.comments); strings.Contains(all, token) ||
		strings.Contains(all, gitCredentials) {
		t.Errorf("the token was given away:\n%s", all)
	}
	return s
}

func (s step) logs(parts ...string) {
	s.t.Helper()
	contains(s.t, s.log, parts...)
}

// written returns the comments of the token's owner, of which there must be so many.
func (j *job) written(want int) (bodies []string) {
	j.t.Helper()
	for _, c := range j.github.comments {
		if c.login == j.github.login && !c.deleted {
			bodies = append(bodies, c.body)
		}
	}
	if len(bodies) != want {
		j.t.Fatalf("%d comments, want %d: %q", len(bodies), want, bodies)
	}
	return bodies
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.5000s", part, text)
		}
	}
}
