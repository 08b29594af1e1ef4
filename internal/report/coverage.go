package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/inert"
)

// extent says how much of the plans the verdict rests on: " (9 changes judged, 2 not judged)".
func (r *Report) extent() string {
	switch c := r.Coverage; {
	case r.Compared != nil:
		return " (" + counted(*r.Compared, "fact") + " compared)"
	case len(c.NotJudged) > 0:
		return fmt.Sprintf(" (%s judged, %d not judged)", counted(c.Judged, "change"), len(c.NotJudged))
	case c.Judged > 0:
		return " (" + counted(c.Judged, "change") + " judged)"
	case c.Unrelated > 0:
		return " (" + counted(c.Unrelated, "unrelated change") + ")"
	}
	return ""
}

// omission is one reason why something was not judged, with the changes that it holds for.
type omission struct {
	reason  string
	changes []eks.NotJudged
}

// omissions puts first the reasons that hold for something which is taken away.
func (r *Report) omissions() []omission {
	var all []omission
	position := map[string]int{}
	of := func(reason string) *omission {
		if _, isListed := position[reason]; !isListed {
			position[reason], all = len(all), append(all, omission{reason: reason})
		}
		return &all[position[reason]]
	}
	rank := func(c eks.NotJudged) int {
		if c.Action.Removes() {
			return 0
		}
		return 1
	}
	byGravity := func(a, b eks.NotJudged) int { return cmp.Compare(rank(a), rank(b)) }
	for _, change := range slices.SortedStableFunc(slices.Values(r.Coverage.NotJudged), byGravity) {
		group := of(change.Reason)
		group.changes = append(group.changes, change)
	}
	for _, what := range r.Coverage.Unseen {
		of(what)
	}
	return all
}

// omittedLines lists the first changes of an omission. The JSON report has them all.
func (r *Report) omittedLines(o omission, name func(string) string) []string {
	const shown = 10
	lines := each(o.changes[:min(len(o.changes), shown)], func(c eks.NotJudged) string {
		line := string(c.Action) + " " + name(c.Address)
		if len(r.Plans) > 1 {
			line += " in " + name(c.Plan)
		}
		return line
	})
	if more := len(o.changes) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}

func (t *textWriter) omissions() {
	for _, o := range t.report.omissions() {
		t.line(t.paint(bold, "not judged") + ": " + inert.Text(o.reason))
		for _, line := range t.report.omittedLines(o, inert.Text) {
			t.line("  " + t.paint(gutter, " - ") + line)
		}
		t.line("")
	}
}

func (m markdownWriter) omissionSection() section {
	return titledFold("What was not judged", each(m.omissions(), func(o omission) string {
		item := "- " + prose(clip(o.reason)) + "\n"
		for _, line := range m.omittedLines(o, func(name string) string { return code(clip(name)) }) {
			item += "  - " + line + "\n"
		}
		return item
	}))
}
