package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
// A finding whose diff is withheld, even with one line of context, is left out, and returned.
func (r *Report) Patch(
	findings []finding.Finding, name func(string) string,
) (patch string, withheld []finding.Finding) {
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
	for _, revision := range revisions {
		diff := revision.Diff(name(revision.Path), 3)
		if r.Withholds(diff) {
			diff = revision.Diff(name(revision.Path), 1)
		}
		patch += diff
		if r.Withholds(diff) {
			return "", false
		}
	}
	return patch, err == nil
}

// Withholds reports whether some lines of source may not be printed: they may hold a secret, or a terminal or a runner
// would act on them. They cannot be escaped, as a diff has to give each byte as it is.
func (r *Report) Withholds(lines string) bool {
	hasControl := strings.ContainsFunc(strings.ReplaceAll(lines, "\r\n", "\n"), func(c rune) bool {
		return c != '\n' && c != '\t' && unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	})
	return hasControl || !utf8.ValidString(lines) || workflowCommand.MatchString(lines) || r.Hides(lines)
}

// workflowCommand fits a line that a runner would obey.
var workflowCommand = regexp.MustCompile(`(?m)^[\s\pZ]*::|##\[`)
