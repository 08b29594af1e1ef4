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
	Issue       *github.Issue        `json:"issue"`
	Repository  *github.Repository   `json:"repository"`
	Ref         string               `json:"ref"`
	Commits     []*github.HeadCommit `json:"commits"`
}

const branchPrefix = "refs/heads/"

func (a *action) readEvent(ctx context.Context) (event, error) {
	p, err := readPayload(a.Getenv("GITHUB_EVENT_PATH"))
	if err != nil {
		return event{}, err
	}
	name := a.Getenv("GITHUB_EVENT_NAME")
	e := event{commit: a.Getenv("GITHUB_SHA"), pullRequest: a.inputs.pullRequest}
	if name == "pull_request" {
		e.pullRequest = cmp.Or(e.pullRequest, p.PullRequest.GetNumber())
	}
	pull, err := a.currentPull(ctx, cmp.Or(e.pullRequest, p.subject().GetNumber()), p.subject())
	if err != nil && a.inputs.trust == "" {
		return event{}, err
	}
	unmerged := true
	switch {
	case pull != nil:
		e.commit = cmp.Or(p.WorkflowRun.GetHeadSHA(), pull.GetHead().GetSHA(), e.commit)
		e.target = cmp.Or(pull.GetBase().GetRef(), a.Getenv("GITHUB_BASE_REF"))
	case name == "merge_group":
		e.queueRef, e.target = p.MergeGroup.GetHeadRef(), strings.TrimPrefix(p.MergeGroup.GetBaseRef(), branchPrefix)
	case p.followsUnmergedRun(): // GitHub names no pull request for a fork's run
		e.target = p.Repository.GetDefaultBranch()
	case name == "push" && e.pullRequest == 0:
		e.push, unmerged = p.pushOf(e.commit, a.Getenv("GITHUB_REF")), false
	case name == "workflow_run" && a.inputs.approvedByPullRequest(): // GITHUB_SHA is the default branch's last commit
		e.commit = p.WorkflowRun.GetHeadSHA()
		e.push, unmerged = p.pushOf(e.commit, p.WorkflowRun.GetHeadBranch()), false
	case name != "pull_request" && a.inputs.approvedByPullRequest():
		e.push, unmerged = p.pushOf(e.commit, a.Getenv("GITHUB_REF")), false
	default:
		unmerged = name == "pull_request"
	}
	if unmerged && e.target == "" && a.inputs.trust == "" {
		return event{}, fmt.Errorf("the %s event names no target branch. Set the input trust", name)
	}
	return e, nil
}

// subject returns the one pull request that the event is about, as far as the payload describes it, or nil.
func (p payload) subject() *github.PullRequest {
	switch {
	case p.Issue != nil && p.Issue.IsPullRequest():
		return &github.PullRequest{Number: p.Issue.Number}
	case p.followsUnmergedRun() && len(p.WorkflowRun.PullRequests) == 1:
		return p.WorkflowRun.PullRequests[0]
	}
	return p.PullRequest
}

func (p payload) followsUnmergedRun() bool {
	trigger := p.WorkflowRun.GetEvent()
	return strings.HasPrefix(trigger, "pull_request") || trigger == "merge_group" || trigger == "issue_comment"
}

func (p payload) pushOf(head, ref string) *push {
	pushed := &push{branch: strings.TrimPrefix(cmp.Or(p.Ref, ref), branchPrefix), commits: []string{head}}
	for _, commit := range slices.Backward(p.Commits) {
		if commit.GetID() != head {
			pushed.commits = append(pushed.commits, commit.GetID())
		}
	}
	return pushed
}

// currentPull asks GitHub for the target branch, because a re-run replays the event with the base that it had then.
func (a *action) currentPull(ctx context.Context, number int, given *github.PullRequest) (*github.PullRequest, error) {
	if number == 0 {
		return given, nil
	}
	current, err := a.api.pullRequest(ctx, number)
	isDescribed := given.GetNumber() == number && given.GetBase() != nil
	switch {
	case !isDescribed && err != nil:
		return nil,
			fmt.Errorf("cannot learn the target branch of pull request %d: %w. Check the number, or set the input "+
				"trust", number, err)
	case !isDescribed:
		return current, nil
	case err != nil: // a token with contents: read alone cannot ask
		a.notice("cannot confirm that the pull request still targets %s: %v", given.GetBase().GetRef(), err)
		return given, nil
	}
	return &github.PullRequest{Number: given.Number, Head: given.Head, Base: current.Base}, nil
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
