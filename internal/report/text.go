package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/support/inert"
)

// SGR parameters.
const (
	bold   = "1"
	dim    = "2"
	gutter = "1;34"
)

var (
	severityStyles = map[finding.Severity]string{finding.Error: "1;31", finding.Warning: "1;33", finding.Note: "1;36"}
	verdictStyles  = map[Verdict]string{Block: "1;31", Warn: "1;33", Pass: "1;32"}
)

type textWriter struct {
	strings.Builder
	report *Report
	colour bool
}

// WriteText writes the report as a compiler writes diagnostics. Problems are left to the caller's standard error.
func WriteText(w io.Writer, r *Report, colour bool) error {
	t := &textWriter{report: r, colour: colour}
	if rows := r.overview(inTerminal); rows != nil {
		t.line(aligned(rows))
	}
	for _, s := range stories(r.Findings) {
		t.story(s)
	}
	for _, f := range r.Waived {
		t.line(t.paint(dim, "waived["+inert.Text(f.Rule)+"]") + ": " + inert.Text(f.Message) + "\n   = reason: " +
			inert.Text(whyWaived(f)) + "\n")
	}
	for _, note := range r.Notes {
		t.line(t.paint(severityStyles[finding.Note], "note") + ": " + inert.Text(note) + "\n")
	}
	t.impact()
	for _, changes := range r.tables(inTerminal) {
		t.table(changes)
	}
	t.omissions()
	t.line(t.paint(verdictStyles[r.Verdict], "eksgate: "+r.Headline()) + "; " + r.scope())
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *textWriter) line(text string) { t.WriteString(text + "\n") }

func (t *textWriter) paint(style, text string) string {
	if !t.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t *textWriter) story(s story) {
	f, width := s.Finding, 2
	for _, step := range f.Chain {
		if step.Location != nil {
			width = max(width, len(strconv.Itoa(step.Location.Line)))
		}
	}
	margin, title := strings.Repeat(" ", width), inert.Text(f.Message)
	if t.report.isOld(f) {
		title += " (was so before this plan)"
	}
	t.line(t.paint(severityStyles[f.Severity], string(f.Severity)+"["+inert.Text(f.Rule)+"]") + t.paint(bold,
		": "+title))
	if where := t.where(f); where != "" {
		t.line(margin + t.paint(gutter, "--> ") + inert.Text(where))
	}
	if len(f.Chain) == 0 && f.Location != nil && f.Location.Text != "" {
		t.excerpt(f.Location, width, f.Severity, "")
	}
	file := ""
	if f.Location != nil {
		file = f.Location.File
	}
	var last finding.Location
	for _, step := range f.Chain {
		at, sentence := step.Location, inert.Text(sentenceOf(step, f))
		switch {
		case at == nil || *at == last:
			t.line(margin + t.paint(gutter, " - ") + sentence)
		case at.Text == "":
			t.line(margin + t.paint(gutter, " - ") + inert.Text(at.String()) + ": " + sentence)
		default:
			if at.File != file {
				t.line(margin + t.paint(gutter, "... ") + inert.Text(at.String()))
			}
			t.excerpt(at, width, f.Severity, sentence)
			file, last = at.File, *at
		}
	}
	for _, other := range s.others {
		t.line(margin + t.paint(gutter, " = ") + t.paint(bold, "same cause") + ": " + inert.Text(other.Message))
	}
	for _, remark := range remarks(f) {
		t.line(margin + t.paint(gutter, " = ") + t.paint(bold, remark.label) + ": " + inert.Text(remark.text))
	}
	for line := range strings.Lines(f.HCL) {
		t.line(strings.TrimRight(margin+"        "+inertLine(line), " "))
	}
	if t.report.Blocks(f) {
		t.line(margin + t.paint(gutter, " = ") + t.paint(dim, howToAccept(s)))
	}
	t.line("")
}

func howToAccept(s story) string {
	if len(s.others) == 0 {
		return "fingerprint: " + s.Fingerprint
	}
	return "to accept them all: --accept " + strings.Join(s.fingerprints(), ",")
}

func (t *textWriter) where(f finding.Finding) string {
	if f.Location != nil && len(t.report.Plans) <= 1 {
		return f.Location.String()
	}
	if f.Location != nil {
		return f.Location.String() + " (" + f.Plan + ")"
	}
	if f.Plan != "" && f.Address != "" {
		return f.Plan + ": " + f.Address
	}
	return cmp.Or(f.Plan, f.Address, t.report.namesake(f))
}

// excerpt shows a line of source with the cause marked.
func (t *textWriter) excerpt(at *finding.Location, width int, severity finding.Severity, label string) {
	columns := func(text string) int { return utf8.RuneCountInString(inertLine(text)) }
	marks := strings.Repeat("^", max(1, columns(at.Text[at.Start:at.End])))
	t.line(t.paint(gutter, fmt.Sprintf("%*d | ", width, at.Line)) + inertLine(at.Text))
	t.line(t.paint(gutter, strings.Repeat(" ", width)+" | ") + strings.Repeat(" ", columns(at.Text[:at.Start])) +
		t.paint(severityStyles[severity], strings.TrimSpace(marks+" "+label)))
}

func (t *textWriter) table(changes table) {
	for i, text := range strings.Split(aligned(t.report.rows(changes, changes.lines)), "\n") {
		switch {
		case i == 0:
			text = t.paint(bold, text)
		case i <= len(changes.lines) && changes.lines[i-1].gravity == losing:
			text = t.paint("31", text)
		}
		t.line(text)
	}
}
