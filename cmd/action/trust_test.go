package main

import (
	"path/filepath"
	"testing"

	"github.com/eksgate/eksgate/internal/trust/gittest"
)

const (
	waiver       = "waivers: [{rule: stale-access-entry, reason: intended, expires: 2999-01-01}]"
	strictPolicy = "package main\ndeny contains `frozen` if true"
	laxPolicy    = "package main\ndeny contains `frozen` if false"
	usesPolicy   = "policy: {paths: [policy]}"
)

func TestAPullRequestCannotChangeItsOwnCheck(t *testing.T) {
	guarded := files{".eksgate.yaml": usesPolicy, "policy/a.rego": strictPolicy}
	for name, test := range map[string]struct {
		target, change files
		inputs         with
		plan           string
		status         int
		note           string
	}{
		"a new waiver": {
			nil, files{".eksgate.yaml": waiver}, nil, blockingPlan, 1, ".eksgate.yaml is added here",
		},
		"a new named config": {
			nil, files{"ci.yaml": waiver}, with{"config": "ci.yaml"}, blockingPlan, 1, "ci.yaml is added here",
		},
		"an edited policy": {
			guarded, files{"policy/a.rego": laxPolicy}, nil, cleanPlan, 1, "policy/a.rego is changed here",
		},
		"a deleted config": {
			guarded, files{".eksgate.yaml": gittest.Deleted}, nil, cleanPlan, 1, ".eksgate.yaml is deleted here",
		},
		"a link for a folder": {
			guarded, files{"policy": gittest.Link + "lax", "lax/a.rego": laxPolicy}, nil, cleanPlan, 1,
			"policy/a.rego is deleted here",
		},
		"a new policy": {
			nil, files{"policy/a.rego": strictPolicy}, with{"policy": "policy"}, cleanPlan, 0,
			"policy/a.rego is added here",
		},
		"edited data": {
			files{
				".eksgate.yaml": "policy: {paths: [a.rego], data: [a.yaml]}",
				"a.rego":        "package main\ndeny contains `frozen` if data.frozen", "a.yaml": "frozen: true",
			},
			files{"a.yaml": "frozen: false"}, nil, cleanPlan, 1, "a.yaml is changed here",
		},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, test.target, test.change)
			j.plan(test.plan)
			s := j.run(test.status, test.inputs)
			s.logs("note: " + test.note)
			contains(t, s.summary, "counts only after the merge into main")
		})
	}
}

func TestTheTrustInputChoosesTheRules(t *testing.T) {
	j := newJob(t, nil, files{".eksgate.yaml": waiver})
	for trust, status := range map[string]int{
		"workspace": 0, "change": 0, "HEAD": 0, "origin/main": 1, j.github.origin.Git("rev-parse", "main"): 1,
	} {
		j.run(status, with{"trust": trust})
	}
}

func TestTheTargetIsFetchedAnew(t *testing.T) {
	j := newJob(t, nil, nil)
	j.checkout.Git("config", "http."+j.github.URL+"/.extraheader", "AUTHORIZATION: basic left-by-checkout")
	j.github.origin.Git("switch", "main")
	j.github.origin.Commit(files{".eksgate.yaml": waiver})
	j.run(0, nil).logs("waived[stale-access-entry]")
}

func TestAForksBranchIsNotTheTarget(t *testing.T) {
	j := newJob(t, nil, files{".eksgate.yaml": waiver})
	j.checkout.Git("branch", "--move", "main")
	j.checkout.Git("remote", "set-url", "origin", j.github.URL+"/fork/infra")
	j.run(1, nil).logs(".eksgate.yaml is added here")
}

func TestATargetThatCannotBeFetchedIsNoPass(t *testing.T) {
	j := newJob(t, nil, files{".eksgate.yaml": waiver})
	j.github.origin.Git("branch", "--delete", "main")
	j.run(2, with{"fail-on": "never"}).logs("cannot fetch main", "error[stale-access-entry]")
	contains(t, j.written(1)[0], "could not check")
}

func TestCheckoutsBesideEachOther(t *testing.T) {
	j := newJob(t, nil, files{".eksgate.yaml": waiver})
	j.workspace = t.TempDir()
	j.checkout = j.github.origin.Checkout(filepath.Join(j.workspace, "own"), "change")
	j.checkout.Git("remote", "set-url", "origin", j.github.URL+"/"+repository+".git")
	j.plan(blockingPlan)
	gittest.Init(t, filepath.Join(j.workspace, "shared"), files{"a.rego": strictPolicy})
	j.run(1, with{"plan": "own/infra/plan.json", "config": "own/.eksgate.yaml", "policy": "shared"}).
		logs("error[main.deny]: frozen", "::error file=infra/main.tf,line=66,", ".eksgate.yaml is added here")
}

func TestEveryEventAboutAPullRequestTakesTheTargetsRules(t *testing.T) {
	named := object{"number": thisPull, "base": object{"ref": "change"}} // as it was before it was retargeted
	home := object{"default_branch": "main"}
	for name, test := range map[string]struct {
		event   string
		payload object
	}{
		"a re-run":  {"pull_request", object{"pull_request": named}},
		"a comment": {"issue_comment", object{"issue": object{"number": thisPull, "pull_request": object{}}}},
		"a run": {
			"workflow_run", object{"workflow_run": object{"event": "pull_request", "pull_requests": []object{named}}},
		},
		"a fork's run": {"workflow_run", object{"workflow_run": object{"event": "pull_request"}, "repository": home}},
		"a run for two": {
			"workflow_run",
			object{
				"workflow_run": object{"event": "pull_request", "pull_requests": []object{named, named}},
				"repository":   home,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, nil, files{".eksgate.yaml": waiver})
			j.event, j.payload = test.event, test.payload
			j.run(1, nil).logs("counts only after the merge into main")
		})
	}
}

func TestACheckoutThatAnotherUserOwnsIsRead(t *testing.T) {
	j := newJob(t, files{".eksgate.yaml": waiver}, nil)
	j.env = []string{"GIT_TEST_ASSUME_DIFFERENT_OWNER=1"}
	j.run(0, nil).logs("waived[stale-access-entry]")
}
