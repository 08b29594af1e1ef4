package github

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/trust"
)

// checkout is the workflow's copy of its repository.
type checkout struct {
	trust.Repository
	// server is the URL of GitHub, and name is OWNER/REPO.
	server, name string
}

// findCheckout looks in the workspace and two levels below it, where the path input of actions/checkout may have put
// it.
func findCheckout(ctx context.Context, runner Runner, token string) checkout {
	workspace, _ := filepath.Abs(runner.Getenv("GITHUB_WORKSPACE")) // fails only without a working directory
	c := checkout{
		server: strings.TrimSuffix(cmp.Or(runner.Getenv("GITHUB_SERVER_URL"), "https://github.com"), "/"),
		name:   runner.Getenv("GITHUB_REPOSITORY"),
	}
	var credentials []gitSetting
	key := "http." + c.server + "/.extraheader"
	if token != "" {
		// The empty value drops the header that actions/checkout may have left: GitHub refuses two.
		credentials = []gitSetting{{key, ""}, {key, "Authorization: Basic " + basicAuth(token)}}
	}
	at := func(dir string) trust.Repository {
		// In a container job the runner's user owns the checkout, and Git would refuse it.
		return trust.Repository{
			Dir: dir, Env: gitConfig(runner, append(credentials, gitSetting{"safe.directory", filepath.ToSlash(dir)})),
		}
	}
	c.Repository = at(workspace)
	isOurs := regexp.MustCompile(`(?i)[/:]` + regexp.QuoteMeta(c.name) + `(\.git)?/?$`)
	for _, pattern := range []string{".git", "*/.git", "*/*/.git"} {
		matches, _ := fs.Glob(os.DirFS(workspace), pattern) // the patterns are valid
		for _, match := range matches {
			candidate := at(filepath.Join(workspace, filepath.Dir(match)))
			// A submodule's .git is a file, and its origin is the pull request's to choose.
			if info, err := os.Stat(filepath.Join(workspace, match)); err == nil && info.IsDir() &&
				isOurs.MatchString(candidate.Origin(ctx)) {
				c.Repository = candidate
				return c
			}
		}
	}
	return c
}

func basicAuth(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}

type gitSetting struct{ key, value string }

// gitConfig passes settings through the environment, after any that are there already.
func gitConfig(runner Runner, settings []gitSetting) (env []string) {
	count, _ := strconv.Atoi(runner.Getenv("GIT_CONFIG_COUNT")) // unset is none
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count+i, s.key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count+i, s.value))
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+len(settings)))
}

// localRevision fits what only the checkout can resolve, such as HEAD^.
var localRevision = regexp.MustCompile(`^HEAD$|[~^:]|@\{`)

// open reads a revision. A name is always fetched: a local branch of that name may be the pull request's.
func (c checkout) open(ctx context.Context, revision string) (*trust.Revision, error) {
	name := strings.TrimPrefix(revision, branchPrefix)
	if !localRevision.MatchString(revision) {
		commit, err := retry(ctx, func() (string, error) {
			return c.Fetch(ctx, c.remote(ctx), strings.TrimPrefix(revision, "origin/"))
		})
		if err != nil {
			return nil, fmt.Errorf("cannot fetch %s, whose config and policies apply: %w. "+
				"Run actions/checkout first and grant contents: read, or set the input trust", name, err)
		}
		revision = commit
	}
	return c.Open(ctx, revision, name)
}

// remote is the workflow's own repository, because an origin on GitHub may be a fork. An origin elsewhere is a mirror.
func (c checkout) remote(ctx context.Context) string {
	server, err := url.Parse(c.server)
	if origin := c.Origin(ctx); err == nil && origin != "" &&
		!strings.Contains(strings.ToLower(origin), server.Hostname()) {
		return "origin"
	}
	return c.server + "/" + c.name
}

// pathOf spells a location's file from the repository's root, or returns "" if it is no file there.
func (c checkout) pathOf(at finding.Location) string {
	absolute, _ := filepath.Abs(at.File) // without a working directory, Stat fails too
	path, err := filepath.Rel(c.Dir, absolute)
	if _, missing := os.Stat(absolute); err != nil || missing != nil || !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(path)
}

// link returns the URL of a location at a commit, or "".
func (c checkout) link(commit string, at finding.Location) string {
	path := c.pathOf(at)
	if path == "" || commit == "" {
		return ""
	}
	return fmt.Sprintf("%s/%s/blob/%s/%s#L%d", c.server, c.name, commit,
		strings.ReplaceAll(url.PathEscape(path), "%2F", "/"), at.Line)
}
