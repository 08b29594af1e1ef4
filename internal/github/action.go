// Package github runs the gate as a step of a workflow: inputs and event in; annotations, summary, outputs and comment
// out.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/inert"
	"github.com/eksgate/eksgate/internal/trust"
)

// taskTimeout bounds all the requests for the acceptances, and again for the comment.
const taskTimeout = time.Minute

// action is the state of one run.
type action struct {
	Runner
	inputs   inputs
	checkout checkout
	api      *api
	event    event
	// rulesFrom names the trusted revision, if there is one.
	rulesFrom string
	// acceptable is true when a comment could accept the blocking findings.
	acceptable bool
}

// Run checks the plans, tells GitHub, and returns the exit status. What GitHub makes of the comment never changes it.
func Run(ctx context.Context, runner Runner) int {
	a := &action{Runner: runner}
	result := a.check(ctx)
	a.publish(result)
	if a.inputs.comment && a.event.pullRequest != 0 {
		ctx, cancel := context.WithTimeout(ctx, taskTimeout)
		defer cancel()
		if err := a.comment(ctx, result); isRefusal(err) {
			a.notice("GitHub refused the comment, so the report is in the job summary only: %v. "+
				"Commenting takes pull-requests: write, which runs for forks and Dependabot lack", err)
		} else if err != nil {
			a.notice("the comment could not be written, so the report is in the job summary only: %v", err)
		}
	}
	return result.ExitCode()
}

func (a *action) check(ctx context.Context) *report.Report {
	var problems []string
	a.inputs, problems = readInputs(a.Runner)
	if len(problems) > 0 {
		return unchecked(problems...)
	}
	var err error
	if a.api, err = newAPI(cmp.Or(a.Getenv("GITHUB_API_URL"), "https://api.github.com"), a.Getenv("GITHUB_REPOSITORY"),
		a.inputs.token); err != nil {
		return unchecked(err.Error())
	}
	if a.event, err = a.readEvent(ctx); err != nil {
		return unchecked(a.redact(err.Error()))
	}
	a.checkout = findCheckout(ctx, a.Runner, a.inputs.token)
	options := a.inputs.options
	options.EditsWithin = a.checkout.Dir
	if len(a.inputs.approved) > 0 {
		options.Approved = a.approval
	}
	if options.Files, err = a.trusted(ctx); err != nil {
		// The built-in rules still have their say, and nothing of the pull request's does.
		options.Files, options.Policies = unavailable{errors.New(a.redact(err.Error()))}, nil
	} else {
		options.Accept = a.acceptances
	}
	if a.inputs.verify != "" {
		return gate.Verify(ctx, options, a.inputs.verify)
	}
	return gate.Check(ctx, options)
}

func unchecked(problems ...string) *report.Report {
	result := &report.Report{Problems: problems}
	result.Conclude()
	return result
}

// trusted returns where the config and the policies are read from.
func (a *action) trusted(ctx context.Context) (trust.Files, error) {
	hasNoTarget := a.inputs.trust == "" && a.event.target == ""
	if a.inputs.trust == "workspace" || hasNoTarget {
		return trust.Workspace{}, nil
	}
	revision, err := a.checkout.open(ctx, cmp.Or(a.inputs.trust, branchPrefix+a.event.target))
	if err != nil {
		return nil, err
	}
	a.rulesFrom = cmp.Or(a.inputs.trust, a.event.target)
	return revision, nil
}

// unavailable stands for a revision that could not be opened.
type unavailable struct{ err error }

func (u unavailable) Read(string, int64) ([]byte, error) { return nil, u.err }

func (u unavailable) List(string) ([]string, error) { return nil, u.err }

// notice tells of something that does not bear on the verdict.
func (a *action) notice(format string, args ...any) {
	a.annotate(annotation{
		level: "notice", title: "eksgate", message: inert.Text(a.redact(fmt.Sprintf(format, args...))),
	})
}

// redact takes the token out of what a server said: a proxy's error page may quote the request.
func (a *action) redact(text string) string {
	if token := a.inputs.token; token != "" {
		return strings.NewReplacer(token, "***", basicAuth(token), "***").Replace(text)
	}
	return text
}
