package github

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/eksgate/eksgate/internal/approval"
	"github.com/eksgate/eksgate/internal/report"
)

// fromPullRequest is the value of the input approved that takes the approval from the pull request's comment.
const fromPullRequest = "pull-request"

// maxRecordSize leaves most of a comment to its reader.
const maxRecordSize = 30_000

// recordLine is a comment's second line. Further down, the text of a plan could pass for one.
var recordLine = regexp.MustCompile(`^<!-- eksgate:\S+ -->\r?\n<!-- shown:([\w+/=]+) -->\r?\n`)

// record returns the hidden line that keeps what a run has shown, or "". A run that is itself held against an approval
// leaves none, or it would approve whatever it has just blocked.
func (a *action) record(result *report.Report) string {
	claims := approval.Of(result).Claims
	if len(claims) == 0 || len(a.inputs.approved) > 0 {
		return ""
	}
	word, err := approval.Record{Commit: a.event.commit, Claims: claims}.Pack()
	if err != nil || len(word) > maxRecordSize {
		a.notice("the report is too large to be kept in the comment, so approved: pull-request will not find it. " +
			"Keep eksgate.json, and give its path")
		return ""
	}
	return "<!-- shown:" + word + " -->\n"
}

// approval gathers the reports at the given paths, and what was last shown on the run's pull requests.
func (a *action) approval(ctx context.Context) (*approval.Approval, error) {
	var paths []string
	for _, given := range a.inputs.approved {
		if !strings.EqualFold(given, fromPullRequest) {
			paths = append(paths, given)
		}
	}
	all, err := approval.Load(paths)
	if err != nil || !a.inputs.approvedByPullRequest() {
		return all, err
	}
	ctx, cancel := context.WithTimeout(ctx, taskTimeout)
	defer cancel()
	numbers, err := a.api.pullRequestsOf(ctx, a.event)
	for _, number := range numbers {
		if err == nil {
			err = a.addShown(ctx, all, number)
		}
	}
	if err != nil {
		return nil, errors.New(a.redact(fmt.Sprintf(
			"cannot read what was approved: %v. That takes pull-requests: read and contents: read", err)))
	}
	if len(numbers) == 0 {
		all.Notes = append(all.Notes, fmt.Sprintf("no pull request led to commit %.7s, so none approves it",
			a.event.commit))
	}
	return all, nil
}

// addShown takes the comments of every key, unless the workflow names one: the job that applies is not the one that
// commented.
func (a *action) addShown(ctx context.Context, to *approval.Approval, number int) error {
	mark := "<!-- eksgate:"
	if a.input("comment-key") != "" {
		mark = marker(a.inputs.commentKey)
	}
	pull, err := a.api.pullRequest(ctx, number)
	if err != nil {
		return err
	}
	comments, err := retry(ctx, func() ([]*github.IssueComment, error) { return a.api.ownComments(ctx, number, mark) })
	for _, comment := range comments {
		body, isUntouched, err := a.api.lastWritten(ctx, comment)
		if err != nil {
			return err
		}
		if record, refusal := recordIn(body, isUntouched, pull.GetHead().GetSHA()); refusal != "" {
			to.Notes = append(to.Notes, fmt.Sprintf("a comment on pull request %d approves nothing: %s", number,
				refusal))
		} else {
			to.Claims = append(to.Claims, record.Claims...)
		}
	}
	return err
}

func recordIn(body string, isUntouched bool, head string) (record approval.Record, refusal string) {
	match := recordLine.FindStringSubmatch(body)
	switch {
	case !isUntouched:
		return record, "someone else has edited it"
	case match == nil:
		return record, ""
	}
	record, err := approval.Unpack(match[1])
	switch {
	case err != nil:
		return record, "it is damaged"
	case record.Commit != head:
		return record, fmt.Sprintf("it is about commit %.7s, and the pull request ended at %.7s", record.Commit, head)
	}
	return record, ""
}

// lastWritten returns a comment's text, and whether its author was the last to write it. Anyone who can push can edit
// another's comment, and only GraphQL says who did. One query gives both, so that no edit can come between them.
func (c *api) lastWritten(ctx context.Context, comment *github.IssueComment) (body string, byAuthor bool, err error) {
	type actor struct {
		Login string
		Kind  string `json:"__typename"`
	}
	var data struct {
		Node *struct {
			Body           string
			LastEditedAt   *string
			Author, Editor *actor
		}
	}
	const query = `query($id:ID!){node(id:$id){... on IssueComment{` +
		`body lastEditedAt author{login __typename} editor{login __typename}}}}`
	_, err = retry(ctx, func() (none struct{}, _ error) {
		return none, c.graphQL(ctx, query, map[string]any{"id": comment.GetNodeID()}, &data)
	})
	if err != nil || data.Node == nil || data.Node.Author == nil {
		return "", false, errors.Join(err, errors.New("GitHub does not say who last wrote the comment"))
	}
	node := data.Node
	return node.Body, node.LastEditedAt == nil || node.Editor != nil && *node.Editor == *node.Author, nil
}
