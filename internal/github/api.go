package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/google/go-github/v93/github"
)

// How long GitHub may keep a job waiting.
const (
	requestTimeout = 10 * time.Second
	// retryWindow is the time in which another try may start.
	retryWindow = 15 * time.Second
	maxTries    = 3
)

const pageSize = 100

// api is GitHub's REST API, for one repository.
type api struct {
	*github.Client
	owner, repo string
}

func newAPI(baseURL, repository, token string) (*api, error) {
	options := []github.ClientOptionsFunc{
		github.WithURLs(&baseURL, &baseURL), github.WithUserAgent("eksgate"), github.WithTimeout(requestTimeout),
		github.WithDisableRateLimitCheck(), // retry does the waiting
	}
	if token != "" {
		options = append(options, github.WithAuthToken(token))
	}
	client, err := github.NewClient(options...)
	if err != nil {
		return nil, fmt.Errorf("cannot use GITHUB_API_URL: %w", err)
	}
	owner, repo, _ := strings.Cut(repository, "/")
	return &api{client, owner, repo}, nil
}

// retry repeats an operation while waiting may help: after a server error, a short rate limit, or no answer.
func retry[T any](ctx context.Context, operation func() (T, error)) (T, error) {
	var last error
	result, _ := backoff.Retry(ctx, func() (result T, _ error) {
		result, last = operation()
		return result, advice(last)
	}, backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(retryWindow))
	return result, last
}

// advice tells backoff what to do about an error.
func advice(err error) error {
	header := headerOf(err)
	if header == nil {
		return err
	}
	if seconds, parseErr := strconv.Atoi(header.Get("Retry-After")); parseErr == nil {
		return backoff.RetryAfter(seconds)
	}
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return &backoff.RetryAfterError{Duration: time.Until(limit.Rate.Reset.Time)}
	}
	if isRefusal(err) {
		return backoff.Permanent(err)
	}
	return err
}

// headerOf returns the header of the answer behind an error, or nil if GitHub gave none.
func headerOf(err error) http.Header {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return limit.Response.Header
	}
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return limit.Response.Header
	}
	if failure, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return failure.Response.Header
	}
	return nil
}

// isRefusal reports whether GitHub said no, as opposed to not now.
func isRefusal(err error) bool {
	failure, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && failure.Response.StatusCode < http.StatusInternalServerError &&
		failure.Response.StatusCode != http.StatusTooManyRequests && failure.Response.Header.Get("Retry-After") == ""
}

// collect reads every page of a list.
func collect[T any](pages iter.Seq2[T, error]) ([]T, error) {
	var items []T
	for item, err := range pages {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (c *api) pullRequest(ctx context.Context, number int) (*github.PullRequest, error) {
	return retry(ctx, func() (*github.PullRequest, error) {
		pull, _, err := c.PullRequests.Get(ctx, c.owner, c.repo, number)
		return pull, err
	})
}

func (c *api) comments(ctx context.Context, number int) ([]*github.IssueComment, error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{PerPage: pageSize}}
	return collect(c.Issues.ListCommentsIter(ctx, c.owner, c.repo, number, options))
}

// login returns whom the token speaks as. REST tells that of a person's token only, and GraphQL of an app's too.
func (c *api) login(ctx context.Context) (string, error) {
	user, _, err := c.Users.Get(ctx, "")
	if !isRefusal(err) {
		return user.GetLogin(), err
	}
	var data struct{ Viewer github.User }
	if err := c.graphQL(ctx, "{viewer{login}}", nil, &data); err != nil && !isRefusal(err) {
		return "", err
	}
	return cmp.Or(strings.TrimSuffix(data.Viewer.GetLogin(), botSuffix), "github-actions") + botSuffix, nil
}

// graphQL sends a query to /graphql on github.com, and to /api/graphql beside Enterprise Server's /api/v3.
func (c *api) graphQL(ctx context.Context, query string, variables map[string]any, data any) error {
	base, err := url.Parse(c.BaseURL())
	if err != nil {
		return err
	}
	request, err := c.NewRequest(ctx, http.MethodPost, base.JoinPath("../graphql").String(),
		map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	_, err = c.Do(request, &struct{ Data any }{data})
	return err
}

const botSuffix = "[bot]"
