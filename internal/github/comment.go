package github

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cenkalti/backoff/v5"
	"github.com/google/go-github/v93/github"

	"github.com/eksgate/eksgate/internal/report"
)

// maxCommentSize is GitHub's limit in characters, applied to bytes.
const maxCommentSize = 65536

// plainKey fits a key that cannot break out of an HTML comment.
var plainKey = regexp.MustCompile(`^\w+([-./]\w+)*$`)

// marker is the hidden first line by which a later run finds its comment.
func marker(key string) string {
	if !plainKey.MatchString(key) || len(key) > 100 {
		key = fmt.Sprintf("%.8x", sha256.Sum256([]byte(key)))
	}
	return "<!-- eksgate:" + key + " -->"
}

// comment keeps one comment for the key up to date. A clean run edits it, and starts none.
func (a *action) comment(ctx context.Context, result *report.Report) error {
	pull, err := a.api.pullRequest(ctx, a.event.pullRequest)
	if err != nil {
		return err
	}
	if head := pull.GetHead().GetSHA(); head != a.event.commit {
		a.notice("the comment is left alone: this run checked %.7s, and the pull request is at %.7s",
			a.event.commit, head)
		return nil
	}
	unsuggested := result.Findings
	if a.inputs.suggest {
		if unsuggested, err = a.suggest(ctx, result); err != nil {
			a.notice("GitHub did not take the suggested changes, so the comment has them as a patch: %v", err)
		}
	}
	mark := marker(a.inputs.commentKey)
	text := fmt.Sprintf("### eksgate: %s <sub>commit %.7s</sub>\n", result.Headline(), a.event.commit)
	if result.Noteworthy() || len(result.Waived) > 0 {
		record := a.record(result)
		text = record + a.markdown(result, unsuggested, maxCommentSize-len(mark)-1-len(record))
	}
	request := github.IssueCommentRequest{Body: mark + "\n" + text}
	// Each try looks first, because a post that failed may still have arrived.
	_, err = retry(ctx, func() (none struct{}, err error) {
		return none, a.api.keepOne(ctx, a.event.pullRequest, mark, request, result.Noteworthy())
	})
	return err
}

// keepOne leaves one comment with the marker. Two jobs that race both post, look again, and agree on the older comment.
func (c *api) keepOne(
	ctx context.Context, number int, mark string, request github.IssueCommentRequest, mayStart bool,
) error {
	own, err := c.ownComments(ctx, number, mark)
	if err == nil && len(own) == 0 && mayStart {
		if err = c.post(ctx, number, request); err == nil {
			own, err = c.ownComments(ctx, number, mark)
		}
	}
	if err != nil || len(own) == 0 {
		return err
	}
	if own[0].GetBody() != request.Body {
		_, _, err = c.Issues.UpdateComment(ctx, c.owner, c.repo, own[0].GetID(), request)
	}
	for _, repeat := range own[1:] {
		if _, deleteErr := c.Issues.DeleteComment(ctx, c.owner, c.repo,
			repeat.GetID()); !isRefusal(deleteErr) { // the other job may have been first
			err = errors.Join(err, deleteErr)
		}
	}
	return err
}

func (c *api) post(ctx context.Context, number int, request github.IssueCommentRequest) error {
	_, _, err := c.Issues.CreateComment(ctx, c.owner, c.repo, number, request)
	if err != nil && headerOf(err) == nil {
		return backoff.Permanent(err) // with no answer it may be under way yet, where no look would find it
	}
	return err
}

// ownComments returns the comments that begin with the marker and that the token's owner wrote. Anyone can paste a
// marker.
func (c *api) ownComments(ctx context.Context, number int, mark string) ([]*github.IssueComment, error) {
	comments, err := c.comments(ctx, number)
	comments = slices.DeleteFunc(comments, func(comment *github.IssueComment) bool {
		return !strings.HasPrefix(comment.GetBody(), mark)
	})
	if len(comments) == 0 {
		return nil, err
	}
	login, err := c.login(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(comments, func(comment *github.IssueComment) bool {
		return !strings.EqualFold(comment.GetUser().GetLogin(), login)
	}), nil
}
