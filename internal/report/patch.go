package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
)

// Edited returns the files with the edits of some findings.
func Edited(findings []finding.Finding) ([]fix.Revision, error) {
	var splices []fix.Splice
	for _, f := range findings {
		splices = append(splices, f.Splices...)
	}
	return fix.Apply(splices)
}

// Patch returns a unified diff with the edits of some findings. name spells a file's path in it.
// A finding whose diff would show a secret, even with one line of context, is left out, and returned.
func (r *Report) Patch(findings []finding.Finding, name func(string) string) (patch string, withheld []finding.Finding) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		if _, ok := r.diff([]finding.Finding{f}, name); !ok {
			withheld = append(withheld, f)
			return true
		}
		return false
	})
	patch, ok := r.diff(findings, name)
	if !ok {
		return "", append(withheld, filter(findings, func(f finding.Finding) bool { return len(f.Splices) > 0 })...)
	}
	return patch, withheld
}

func (r *Report) diff(findings []finding.Finding, name func(string) string) (patch string, ok bool) {
	revisions, err := Edited(findings)
	isUnfit := func(diff string) bool {
		return r.Hides(diff) || strings.ContainsAny(diff, "\x1b") || strings.Contains(diff, "##[") || workflowCommand.MatchString(diff)
	}
	for _, revision := range revisions {
		diff := revision.Diff(name(revision.Path), 3)
		if isUnfit(diff) {
			diff = revision.Diff(name(revision.Path), 1)
		}
		if patch += diff; isUnfit(diff) {
			return "", false
		}
	}
	return patch, err == nil
}

// workflowCommand fits a line of context that a runner would obey.
var workflowCommand = regexp.MustCompile(`(?m)^\s*::`)
