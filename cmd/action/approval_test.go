package main

import (
	"fmt"
	"strings"
	"testing"
)

const (
	rollingPlan  = "ok-routine-roll/plan.json"
	grantingPlan = "ok-one-admin-offboarded/plan.json"
)

var byPullRequest = with{"approved": "pull-request"}

// review runs the check of a pull request on a plan, so that it leaves its comment.
func (j *job) review(pull int, plan string) {
	j.t.Helper()
	j.event, j.payload, j.env = "pull_request", object{"pull_request": j.github.pullRequest(pull)}, nil
	j.plan(plan)
	j.run(0, nil)
}

// merge makes the job that of another workflow, after a push with one commit of each pull request.
func (j *job) merge(pulls ...int) {
	j.github.merged = map[string]int{}
	var commits []object
	for _, pull := range pulls {
		id := fmt.Sprintf("c%d", pull)
		commits, j.github.merged[id] = append(commits, object{"id": id}), pull
		j.env = []string{"GITHUB_SHA=" + id, "GITHUB_WORKFLOW=Apply", "GITHUB_REF=refs/heads/main"}
	}
	j.event, j.payload = "push", object{"ref": "refs/heads/main", "commits": commits}
}

func TestAnApplyMayDoWhatItsPullRequestsShowed(t *testing.T) {
	j := newJob(t, nil, nil)
	const earlier = 5
	j.review(earlier, grantingPlan)
	j.review(thisPull, rollingPlan)
	j.checkout.Write(files{"infra/other.json": sample(t, grantingPlan)})
	both := with{"approved": "pull-request", "plan": "infra/plan.json\ninfra/other.json"}

	j.merge(earlier, thisPull)
	j.run(0, both)
	j.merge(thisPull)
	j.run(0, byPullRequest)
	j.run(1, both).logs("error[not-reviewed]: the approved report does not show this change to the access of")
	j.merge()
	j.run(1, byPullRequest).logs("this roll of node-group general", "no pull request led to commit")
	j.written(2)
}

func TestOtherEventsFindThePullRequestOfTheirCommit(t *testing.T) {
	j := newJob(t, nil, nil)
	j.review(thisPull, rollingPlan)
	j.merge(thisPull)
	j.event, j.payload = "workflow_dispatch", object{"ref": "refs/heads/main"}
	j.run(0, byPullRequest)

	j.event, j.env = "workflow_run", []string{"GITHUB_SHA=later"}
	j.payload = object{"workflow_run": object{"event": "push", "head_sha": "c7", "head_branch": "main"}}
	j.run(0, byPullRequest)

	j.event = "merge_group"
	j.payload = object{"merge_group": object{
		"head_ref": "refs/heads/gh-readonly-queue/main/pr-7-abc", "base_ref": "refs/heads/main",
	}}
	j.run(0, byPullRequest)
}

func TestACommentApprovesOnlyAsItsRunLeftIt(t *testing.T) {
	j := newJob(t, nil, nil)
	j.review(thisPull, rollingPlan)
	j.merge(thisPull)
	honest := j.github.comments[0]
	for want, forge := range map[string]func(*comment){
		"someone else has edited it": func(c *comment) { c.edited, c.editor = true, "write" },
		"has edited it":              func(c *comment) { c.edited, c.editor = true, "github-actions" },
		"else has edited":            func(c *comment) { c.edited, c.editor = true, "" },
		"this roll of":               func(c *comment) { c.login = "write" },
		"does not show this roll":    func(c *comment) { c.body = strings.Replace(c.body, "\n", "\ntext\n", 1) },
		"it is damaged":              func(c *comment) { c.body = strings.Replace(c.body, "shown:", "shown:AAAA", 1) },
	} {
		j.github.comments[0] = honest
		forge(&j.github.comments[0])
		j.run(1, byPullRequest).logs(want)
	}
	j.github.comments[0] = honest
	j.github.comments[0].edited = true // by a later run
	j.run(0, byPullRequest)
	j.run(1, with{"approved": "pull-request", "comment-key": "another"})

	j.github.faults[lists] = []fault{status(403)}
	j.run(2, byPullRequest).logs("cannot read what was approved")
	j.github.head = strings.Repeat("f", 40)
	j.run(1, byPullRequest).logs("the pull request ended at fffffff")
}

func TestARunDoesNotApproveItself(t *testing.T) {
	j := newJob(t, nil, nil)
	j.plan(rollingPlan)
	j.run(1, byPullRequest)
	j.run(1, byPullRequest)
}
