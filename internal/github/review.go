package github

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/report"
)

// maxSuggestions keeps a review readable, and within GitHub's limit on new content.
const maxSuggestions = 30

// suggest posts the edits that lie inside the pull request's diff as one review, and withdraws those that no longer
// apply. It returns the findings whose edits are not suggested.
func (a *action) suggest(ctx context.Context, result *report.Report) (rest []finding.Finding, err error) {
	number, prefix := a.event.pullRequest, strings.TrimSuffix(marker(a.inputs.commentKey), "-->")+"suggestion:"
	posted, err := a.api.ownSuggestions(ctx, number, prefix)
	if err != nil {
		return result.Findings, err
	}
	var diffs map[string][]hunk
	if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return len(f.Edits) > 0 }) {
		if diffs, err = a.api.diffs(ctx, number); err != nil {
			return result.Findings, err
		}
	}
	var wanted []*github.DraftReviewComment
	for _, f := range result.Findings {
		drafts := a.drafts(f, diffs, prefix)
		drafts = slices.DeleteFunc(drafts, func(draft *github.DraftReviewComment) bool {
			return slices.ContainsFunc(wanted, hasMark(draft.GetBody()))
		})
		if len(f.Edits) == 0 || drafts == nil || len(wanted)+len(drafts) > maxSuggestions ||
			slices.ContainsFunc(drafts, sharesLines(wanted)) {
			rest = append(rest, f)
		} else {
			wanted = append(wanted, drafts...)
		}
	}
	standing, err := a.api.withdraw(ctx, posted, wanted, len(result.Problems) == 0)
	wanted = slices.DeleteFunc(wanted, func(draft *github.DraftReviewComment) bool {
		return standing[markOf(draft.GetBody())]
	})
	if len(wanted) > 0 {
		// It is not tried again: a post that failed may have arrived, and the next run looks first.
		review := &github.PullRequestReviewRequest{
			CommitID: &a.event.commit, Event: new("COMMENT"), Body: new("eksgate suggests these fixes."),
			Comments: wanted,
		}
		if _, _, err := a.api.PullRequests.CreateReview(ctx, a.api.owner, a.api.repo, number, review); err != nil {
			return result.Findings, err
		}
	}
	return rest, err
}

// drafts returns a comment for each edit of a finding, or nil unless every one can be suggested: half a fix is none.
func (a *action) drafts(f finding.Finding, diffs map[string][]hunk, prefix string) []*github.DraftReviewComment {
	var drafts []*github.DraftReviewComment
	for i, e := range f.Edits {
		path := a.checkout.pathOf(finding.Location{File: e.File})
		if !slices.ContainsFunc(diffs[path], func(h hunk) bool { return h.holds(e) }) {
			return nil
		}
		mark := fmt.Sprintf("%s%.8x -->\n", prefix,
			sha256.Sum256(fmt.Appendf(nil, "%q", []string{path, e.Old, e.Text, f.Fingerprint})))
		draft := &github.DraftReviewComment{
			Path: &path, Body: new(mark + report.Suggestion(f, i)), Line: &e.EndLine, Side: new("RIGHT"),
		}
		if e.StartLine < e.EndLine {
			draft.StartLine, draft.StartSide = &e.StartLine, draft.Side
		}
		drafts = append(drafts, draft)
	}
	return drafts
}

func markOf(body string) string {
	mark, _, _ := strings.Cut(body, "\n")
	return strings.TrimSpace(mark)
}

func hasMark(body string) func(*github.DraftReviewComment) bool {
	return func(draft *github.DraftReviewComment) bool { return markOf(draft.GetBody()) == markOf(body) }
}

// sharesLines finds a draft that GitHub could not commit in one batch with the others.
func sharesLines(others []*github.DraftReviewComment) func(*github.DraftReviewComment) bool {
	first := func(draft *github.DraftReviewComment) int { return cmp.Or(draft.GetStartLine(), draft.GetLine()) }
	return func(draft *github.DraftReviewComment) bool {
		return slices.ContainsFunc(others, func(other *github.DraftReviewComment) bool {
			return other.GetPath() == draft.GetPath() && first(other) <= draft.GetLine() &&
				first(draft) <= other.GetLine()
		})
	}
}

// suggestion is a comment of an earlier review.
type suggestion struct {
	*github.PullRequestComment
	hasReplies bool
}

func (c *api) ownSuggestions(ctx context.Context, number int, prefix string) ([]suggestion, error) {
	all, err := retry(ctx, func() ([]*github.PullRequestComment, error) {
		options := &github.PullRequestListCommentsOptions{ListOptions: github.ListOptions{PerPage: pageSize}}
		return collect(c.PullRequests.ListCommentsIter(ctx, c.owner, c.repo, number, options))
	})
	var marked []suggestion
	for _, comment := range all {
		if strings.HasPrefix(comment.GetBody(), prefix) {
			marked = append(marked, suggestion{
				comment,
				slices.ContainsFunc(all, func(reply *github.PullRequestComment) bool {
					return reply.GetInReplyTo() == comment.GetID()
				}),
			})
		}
	}
	if len(marked) == 0 {
		return nil, err
	}
	login, err := c.login(ctx)
	return slices.DeleteFunc(marked, func(s suggestion) bool {
		return !strings.EqualFold(s.GetUser().GetLogin(), login)
	}), err
}

// withdraw deletes the suggestions that are not wanted, are outdated or repeat another. One that has replies keeps its
// thread, and loses its change. It returns the marks of those that stand.
func (c *api) withdraw(
	ctx context.Context, posted []suggestion, wanted []*github.DraftReviewComment, sawAll bool,
) (standing map[string]bool, err error) {
	standing = map[string]bool{}
	for _, s := range posted {
		var failure error
		switch mark := markOf(s.GetBody()); {
		case !sawAll || slices.ContainsFunc(wanted, hasMark(mark)) && !standing[mark] && s.Line != nil:
			standing[mark] = true
		case s.hasReplies:
			_, _, failure = c.PullRequests.UpdateComment(ctx, c.owner, c.repo, s.GetID(),
				github.UpdatePullRequestCommentRequest{Body: "This suggestion no longer applies."})
		default:
			_, failure = c.PullRequests.DeleteComment(ctx, c.owner, c.repo, s.GetID())
		}
		err = errors.Join(err, failure)
	}
	return standing, err
}
