package github

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
)

// inputs is what the workflow gave under "with". The defaults are applied here, so that they hold without action.yml.
type inputs struct {
	options          gate.Options
	trust, token     string
	comment, suggest bool
	commentKey       string
	// approved lists the paths of reports, and perhaps the word for the pull request's comment.
	approved []string
	// verify is the path of a report to hold against the account, in place of a check.
	verify string
	// pullRequest is 0 unless it is given.
	pullRequest int
}

func (in inputs) approvedByPullRequest() bool {
	return slices.ContainsFunc(in.approved, func(given string) bool {
		return strings.EqualFold(given, fromPullRequest)
	})
}

// readInputs returns the inputs, and what is wrong with any of them.
func readInputs(runner Runner) (inputs, []string) {
	read := &inputReader{Runner: runner}
	in := inputs{
		options: gate.Options{
			Inputs:            read.lines("plan"),
			States:            read.lines("state"),
			Stdin:             strings.NewReader(""),
			Expect:            read.number("expect", 0),
			Source:            read.input("source"),
			SourceBesidePlans: true,
			Config:            read.input("config"),
			Policies:          read.lines("policy"),
			Clusters:          read.lines("cluster"),
			Runners:           read.lines("runner"),
			FailOn: finding.Severity(read.choice("fail-on", string(finding.Error), string(finding.Warning),
				string(finding.Never))),
			Live: read.choice("live", "false", "true") == "true",
		},
		approved: read.lines("approved"),
		verify:   read.input("verify"),
		trust:    read.input("trust"),
		token:    read.input("token"),
		comment:  read.choice("comment", "true", "false") == "true",
		suggest:  read.choice("suggest", "true", "false") == "true",
	}
	in.commentKey = cmp.Or(read.input("comment-key"),
		strings.Join(append([]string{runner.Getenv("GITHUB_WORKFLOW"), runner.Getenv("GITHUB_JOB")},
			in.options.Inputs...), "\n"))
	if number := read.number("pull-request", 1); number != nil {
		in.pullRequest = *number
	}
	switch hasPlan := len(in.options.Inputs) > 0; {
	case in.verify != "" && hasPlan:
		read.problems = append(read.problems, "the input verify takes no plan. Give each a step of its own")
	case in.verify != "":
		in.comment = false // which would take the place of the check's
	case !hasPlan:
		read.problems = append(read.problems, "the input plan is empty. Name a plan's JSON file, a folder or a glob")
	}
	return in, read.problems
}

// inputReader collects faults, so that one run names them all.
type inputReader struct {
	Runner
	problems []string
}

func (r *inputReader) reject(name, wanted string) {
	r.problems = append(r.problems, fmt.Sprintf("the input %s is %q. It takes %s", name, r.input(name), wanted))
}

func (r *inputReader) lines(name string) (lines []string) {
	for line := range strings.Lines(r.input(name)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// choice reads one of a few words, in any letter case. The first is the default.
func (r *inputReader) choice(name string, choices ...string) string {
	word := cmp.Or(strings.ToLower(r.input(name)), choices[0])
	if !slices.Contains(choices, word) {
		r.reject(name, strings.Join(choices, " or "))
	}
	return word
}

func (r *inputReader) number(name string, least int) *int {
	if r.input(name) == "" {
		return nil
	}
	number, err := strconv.Atoi(r.input(name))
	if err != nil || number < least {
		r.reject(name, fmt.Sprintf("a whole number, %d or more", least))
	}
	return &number
}
