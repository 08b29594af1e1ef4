package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/google/go-github/v93/github"
)

// maxPushedCommits bounds the requests for one push.
const maxPushedCommits = 100

// pullRequestsOf returns the pull requests whose acceptances count in a run. With an error, they are those found so
// far.
func (c *api) pullRequestsOf(ctx context.Context, e event) ([]int, error) {
	switch {
	case e.pullRequest != 0:
		return []int{e.pullRequest}, nil
	case e.queueRef != "":
		return c.queued(ctx, e)
	case e.push != nil:
		return c.merged(ctx, *e.push)
	}
	return nil, nil
}

// queueBranch is how the merge queue names its branches. Its event gives the number nowhere else.
var queueBranch = regexp.MustCompile(`gh-readonly-queue/.+/pr-(\d+)-[^/]+$`)

func queuedNumber(ref string) (int, bool) {
	match := queueBranch.FindStringSubmatch(ref)
	if match == nil {
		return 0, false
	}
	number, err := strconv.Atoi(match[1])
	return number, err == nil
}

// queued returns a merge group's own pull request and those ahead of it, whose changes are in its plan too.
func (c *api) queued(ctx context.Context, e event) ([]int, error) {
	own, ok := queuedNumber(e.queueRef)
	if !ok {
		return nil, fmt.Errorf("the queue's branch %s names no pull request", e.queueRef)
	}
	numbers := []int{own}
	branches, err := retry(ctx, func() ([]*github.Reference, error) {
		branches, _, err := c.Git.ListMatchingRefs(ctx, c.owner, c.repo, "heads/gh-readonly-queue/"+e.target+"/")
		return branches, err
	})
	if err != nil {
		return numbers, err
	}
	for _, branch := range branches {
		number, ok := queuedNumber(branch.GetRef())
		if !ok || slices.Contains(numbers, number) {
			continue
		}
		comparison, err := retry(ctx, func() (*github.CommitsComparison, error) {
			comparison, _, err := c.Repositories.CompareCommits(ctx, c.owner, c.repo, branch.GetObject().GetSHA(),
				e.commit, &github.ListOptions{PerPage: 1})
			return comparison, err
		})
		if err != nil {
			return numbers, err
		}
		if comparison.GetStatus() == "ahead" { // this run's commit descends from that branch
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// merged returns the pull requests that a push merged into its branch.
func (c *api) merged(ctx context.Context, p push) (numbers []int, err error) {
	for _, commit := range p.commits[:min(len(p.commits), maxPushedCommits)] {
		pulls, err := retry(ctx, func() ([]*github.PullRequest, error) {
			return collect(c.PullRequests.ListPullRequestsWithCommitIter(ctx, c.owner, c.repo, commit,
				&github.ListOptions{PerPage: pageSize}))
		})
		if err != nil {
			return numbers, err
		}
		for _, pull := range pulls {
			if pull.MergedAt != nil && pull.GetBase().GetRef() == p.branch &&
				!slices.Contains(numbers, pull.GetNumber()) {
				numbers = append(numbers, pull.GetNumber())
			}
		}
	}
	return numbers, nil
}

func (c *api) authorsOf(ctx context.Context, numbers []int) (logins []string, err error) {
	for _, number := range numbers {
		pull, err := c.pullRequest(ctx, number)
		if err != nil {
			return nil, err
		}
		logins = append(logins, pull.GetUser().GetLogin())
	}
	return logins, nil
}
