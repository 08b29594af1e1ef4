package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/finding"
)

// roles lists the repository roles that may accept a finding, from the least.
var roles = []config.Role{"write", "maintain", "admin"}

// stampSlack is how far apart GitHub may stamp the creation and the update of a comment that nobody edited.
const stampSlack = time.Second

// acceptances reads what reviewers have accepted. Whatever cannot be read counts as not accepted.
func (a *action) acceptances(ctx context.Context, terms config.Accept) (acceptances []finding.Acceptance) {
	if !slices.Contains(roles, terms.Role) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, taskTimeout)
	defer cancel()
	numbers, err := a.api.pullRequestsOf(ctx, a.event)
	if err != nil {
		a.notice("cannot tell which pull requests this run covers, so some acceptances may not count: %v", err)
	}
	a.acceptable = len(numbers) > 0
	v := vetting{api: a.api, terms: terms, redact: a.redact, roles: map[string]config.Role{}}
	if a.event.queueRef != "" {
		if v.queued, err = a.api.authorsOf(ctx, numbers); err != nil {
			a.notice("cannot tell who wrote the queued pull requests, so no acceptance counts: %v", err)
			return nil
		}
	}
	for _, number := range numbers {
		found, err := v.read(ctx, number)
		if err != nil {
			a.notice("cannot read the acceptances on pull request %d, so they do not count: %v", number, err)
		}
		acceptances = append(acceptances, found...)
	}
	for _, acceptance := range acceptances {
		if acceptance.Refusal != "" {
			a.notice("%s", acceptance.Refused())
		}
	}
	return acceptances
}

// vetting holds accept commands against the config's terms.
type vetting struct {
	api    *api
	terms  config.Accept
	redact func(string) string
	// roles remembers the role of each login.
	roles map[string]config.Role
	// queued lists the authors of a merge group, whose changes are all in one plan.
	queued []string
}

func (v vetting) read(ctx context.Context, number int) (acceptances []finding.Acceptance, err error) {
	comments, err := retry(ctx, func() ([]*github.IssueComment, error) { return v.api.comments(ctx, number) })
	comments = slices.DeleteFunc(comments, func(comment *github.IssueComment) bool {
		return len(parseCommands(comment.GetBody())) == 0
	})
	if len(comments) == 0 {
		return nil, err
	}
	pull, err := v.api.pullRequest(ctx, number)
	if err != nil {
		return nil, err
	}
	for _, comment := range comments {
		login := comment.GetUser().GetLogin()
		commands := slices.DeleteFunc(parseCommands(comment.GetBody()), func(command acceptCommand) bool {
			return !command.isComplete()
		})
		if err := v.vet(ctx, pull, comment, commands); err != nil {
			acceptances = append(acceptances, finding.Acceptance{By: login, Refusal: v.redact(err.Error())})
			continue
		}
		for _, command := range commands {
			for _, fingerprint := range command.fingerprints {
				acceptances = append(acceptances, finding.Acceptance{
					Fingerprint: fingerprint, By: login, Reason: command.reason,
				})
			}
		}
	}
	return acceptances, nil
}

// vet says why a comment's commands do not count, if they do not.
func (v vetting) vet(
	ctx context.Context, pull *github.PullRequest, comment *github.IssueComment, commands []acceptCommand,
) error {
	user := comment.GetUser()
	isUser := func(login string) bool { return strings.EqualFold(login, user.GetLogin()) }
	switch {
	case len(commands) == 0:
		return errors.New("write it as /eksgate accept FINGERPRINT REASON on one line, with a reason of your own")
	case user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), botSuffix):
		return errors.New("a bot cannot accept a finding")
	case comment.GetUpdatedAt().Sub(
		comment.GetCreatedAt().Time) > stampSlack: // anyone who can write can edit another's comment
		return errors.New("the comment was edited. Write a new one")
	case !v.terms.Author && isUser(pull.GetUser().GetLogin()):
		return errors.New("the author of a pull request cannot accept its findings. Ask a reviewer")
	case !v.terms.Author && slices.ContainsFunc(v.queued, isUser):
		return errors.New(
			"they wrote another pull request of this merge group. Ask a third person, or queue the two apart")
	}
	role, err := v.roleOf(ctx, user.GetLogin())
	if err != nil {
		return fmt.Errorf("cannot read their role: %w", err)
	}
	if slices.Index(roles, role) < slices.Index(roles, v.terms.Role) {
		return fmt.Errorf("it takes the %s role on the repository", v.terms.Role)
	}
	return nil
}

func (v vetting) roleOf(ctx context.Context, login string) (config.Role, error) {
	if role, known := v.roles[login]; known {
		return role, nil
	}
	level, err := retry(ctx, func() (*github.RepositoryPermissionLevel, error) {
		level, _, err := v.api.Repositories.GetPermissionLevel(ctx, v.api.owner, v.api.repo, login)
		return level, err
	})
	if err != nil {
		return "", err
	}
	// The permission reports a maintainer as write. A custom role's name says nothing, so its base role counts.
	role := config.Role(level.GetPermission())
	maintains := level.GetRoleName() == "maintain" || level.GetUser().GetPermissions().GetMaintain()
	if role == "write" && maintains {
		role = "maintain"
	}
	v.roles[login] = role
	return role, nil
}
