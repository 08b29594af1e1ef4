package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"
)

// event is what started the run.
type event struct {
	// commit is the one that is checked. For a pull request it is the head, which people know, not the test merge.
	commit string
	// target is the branch that the change is to be merged into, if it is not merged yet.
	target string

	// At most one of these is set: the pull request to comment on, the merge queue's branch, or what was pushed.
	pullRequest int
	queueRef    string
	push        *push
}

type push struct {
	branch string
	// commits lists the newest first.
	commits []string
}

// payload is the part of the webhook payloads that matters here.
type payload struct {
	PullRequest *github.PullRequest  `json:"pull_request"`
	MergeGroup  *github.MergeGroup   `json:"merge_group"`
	WorkflowRun *github.WorkflowRun  `json:"workflow_run"`
	Ref         string               `json:"ref"`
	Commits     []*github.HeadCommit `json:"commits"`
}

const branchPrefix = "refs/heads/"

func (a *action) readEvent(ctx context.Context) (event, error) {
	p, err := readPayload(a.Getenv("GITHUB_EVENT_PATH"))
	if err != nil {
		return event{}, err
	}
	name, pull := a.Getenv("GITHUB_EVENT_NAME"), p.PullRequest
	e := event{commit: a.Getenv("GITHUB_SHA"), pullRequest: a.inputs.pullRequest}
	if name == "pull_request" {
		e.pullRequest = cmp.Or(e.pullRequest, pull.GetNumber())
	}
	if e.pullRequest != 0 && e.pullRequest != pull.GetNumber() {
		if pull, err = a.api.pullRequest(ctx, e.pullRequest); err != nil && a.inputs.trust == "" {
			return event{}, fmt.Errorf("cannot learn the target branch of pull request %d: %w. Check the number, or set the input trust", e.pullRequest, err)
		}
	}
	switch {
	case pull != nil:
		e.commit = cmp.Or(p.WorkflowRun.GetHeadSHA(), pull.GetHead().GetSHA(), e.commit)
		e.target = cmp.Or(pull.GetBase().GetRef(), a.Getenv("GITHUB_BASE_REF"))
	case name == "merge_group":
		e.queueRef, e.target = p.MergeGroup.GetHeadRef(), strings.TrimPrefix(p.MergeGroup.GetBaseRef(), branchPrefix)
	case name == "push" && e.pullRequest == 0:
		e.push = &push{branch: strings.TrimPrefix(cmp.Or(p.Ref, a.Getenv("GITHUB_REF")), branchPrefix), commits: []string{e.commit}}
		for _, commit := range slices.Backward(p.Commits) {
			if commit.GetID() != e.commit {
				e.push.commits = append(e.push.commits, commit.GetID())
			}
		}
	}
	if unmerged := pull != nil || name == "pull_request" || name == "merge_group"; unmerged && e.target == "" && a.inputs.trust == "" {
		return event{}, fmt.Errorf("the %s event names no target branch. Set the input trust", name)
	}
	return e, nil
}

func readPayload(path string) (p payload, err error) {
	if path == "" {
		return p, nil
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return p, fmt.Errorf("cannot read the event in GITHUB_EVENT_PATH: %w", err)
	}
	return p, nil
}
