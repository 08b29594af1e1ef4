package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
)

// MarkdownOptions adapts the Markdown to where it is shown.
type MarkdownOptions struct {
	// Link, if set, returns the URL of a location, or "".
	Link func(finding.Location) string
	// Acceptable adds how to accept the blocking findings in a comment.
	Acceptable bool
	// Commit and RulesFrom, if set, go into the footer.
	Commit, RulesFrom string
	// Diff, if set, is a patch to fold in.
	Diff string
	// Limit, if set, bounds the size in bytes. Folded parts go first, and errors last.
	Limit int
}

// What goes first when space is short.
const (
	folded = iota
	tabled
	warning
	failure
)

// section is a run of items that can be cut short.
type section struct {
	open, end string
	items     []string
	priority  int
}

type markdownWriter struct {
	MarkdownOptions
	*Report
}

// Markdown writes the report for a pull request comment or a job summary.
func Markdown(r *Report, options MarkdownOptions) string {
	m := markdownWriter{options, r}
	head, foot := "### eksgate: "+r.Headline()+"\n\n", m.footer()
	sections := m.sections()
	if options.Limit > 0 {
		const room = 200 // for the line about what is left out
		if dropped := shorten(sections, options.Limit-len(head)-len(foot)-room); dropped > 0 {
			foot = fmt.Sprintf("_%s did not fit. The job's log has the whole report._\n\n",
				counted(dropped, "more item")) + foot
		}
	}
	var body strings.Builder
	for _, s := range sections {
		if len(s.items) > 0 {
			body.WriteString(s.open + strings.Join(s.items, "") + s.end)
		}
	}
	return head + body.String() + foot
}

// shorten drops items from the ends of the sections until they fit, and counts them.
func shorten(sections []section, limit int) (dropped int) {
	size := 0
	for _, s := range sections {
		size += len(s.open) + len(s.end)
		for _, item := range s.items {
			size += len(item)
		}
	}
	for priority := folded; priority <= failure; priority++ {
		for i := range slices.Backward(sections) {
			for s := &sections[i]; s.priority == priority && size > limit && len(s.items) > 0; dropped++ {
				size -= len(s.items[len(s.items)-1])
				s.items = s.items[:len(s.items)-1]
			}
		}
	}
	return dropped
}

func (m markdownWriter) sections() []section {
	findings := func(keep func(finding.Finding) bool) []string {
		return each(stories(filter(m.Findings, keep)), m.story)
	}
	shown, overflow := m.tableSections()
	impact, moreImpact := m.impactSections()
	notes := each(m.Notes, func(note string) string { return "Note: " + prose(clip(note)) + "\n\n" })
	remarks := section{items: notes, priority: warning}
	if m.isLargeFleet() {
		remarks = fold("Notes on the run", notes)
	}
	return slices.Concat([]section{
		markdownTable(m.overview(inMarkdown)),
		{
			items: each(m.Problems, func(problem string) string {
				return "**Not checked:** " + prose(clip(problem)) + "\n\n"
			}), priority: failure,
		},
		{
			items:    findings(func(f finding.Finding) bool { return m.Prominent(f) && f.Severity == finding.Error }),
			priority: failure,
		},
		{
			items:    findings(func(f finding.Finding) bool { return m.Prominent(f) && f.Severity == finding.Warning }),
			priority: warning,
		},
		{items: m.graphs(), priority: folded},
	}, impact, shown, moreImpact, overflow, []section{
		m.patch(),
		m.omissionSection(),
		fold("Still through aws-auth", each(m.awsAuthDependents(), func(row eks.AccessRow) string {
			return "- " + code(principalName(row)) + " on " + code(row.Cluster) + "\n"
		})),
		fold("There before this plan", findings(func(f finding.Finding) bool {
			return f.Severity != finding.Note && m.isOld(f)
		})),
		fold("Notes", findings(func(f finding.Finding) bool { return f.Severity == finding.Note })),
		fold("Waived", each(m.Waived, func(f finding.Finding) string {
			return "- " + prose(clip(f.Message)) + " (" + code(f.Rule) + "): " + prose(clip(whyWaived(f))) + "\n"
		})),
		remarks,
	})
}

// tableSections keeps each table short, and folds the rest of it away.
func (m markdownWriter) tableSections() (shown, overflow []section) {
	for _, t := range m.tables(inMarkdown) {
		lines, rest := t.abridged()
		visible, more := markdownTable(m.rows(t, lines)), markdownTable(m.rows(t, rest))
		folded := fold("More rows", more.items)
		visible.priority, folded.open = tabled, folded.open+more.open
		shown, overflow = append(shown, visible), append(overflow, folded)
	}
	return shown, overflow
}

// markdownTable takes a heading and its rows.
func markdownTable(rows [][]string) section {
	if len(rows) == 0 {
		return section{}
	}
	lines := each(rows, func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" })
	return section{
		open: lines[0] + strings.Repeat("|---", len(rows[0])) + "|\n", items: lines[1:], end: "\n", priority: warning,
	}
}

// patch is shown as it is, since it has to apply. Its fence is longer than any within.
func (m markdownWriter) patch() section {
	if m.Diff == "" {
		return section{}
	}
	fence := fenceFor(m.Diff, 3)
	return section{
		open: "<details><summary>A patch with the fixes, for git apply</summary>\n\n", end: "\n</details>\n\n",
		items: []string{fence + "diff\n" + m.Diff + fence + "\n"},
	}
}

// Suggestion writes one edit of a finding as a suggested change, the nth of so many.
func Suggestion(f finding.Finding, nth int) string {
	text := strings.ReplaceAll(f.Edits[nth].Text, "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	body := "**" + prose(clip(f.Message)) + "** (" + code(f.Rule) + ")\n\nFix: " + prose(clip(f.Fix)) + "\n\n"
	fence := fenceFor(text, 3)
	if len(f.Edits) > 1 {
		body += fmt.Sprintf("This is part %d of %d. Commit them together.\n\n", nth+1, len(f.Edits))
	}
	return body + fence + "suggestion\n" + text + fence + "\n"
}

func each[T, Out any](items []T, write func(T) Out) []Out {
	written := make([]Out, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}

func fold(title string, items []string) section {
	return titledFold(fmt.Sprintf("%s (%d)", title, len(items)), items)
}

func titledFold(title string, items []string) section {
	return section{open: "<details><summary>" + title + "</summary>\n\n", items: items, end: "\n</details>\n\n"}
}

// clip keeps one huge name from crowding every finding out.
func clip(text string) string {
	const limit = 2000
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func (m markdownWriter) story(s story) string {
	var out strings.Builder
	f := s.Finding
	fmt.Fprintf(&out, "**%s: %s** (%s)", capital(string(f.Severity)), prose(clip(f.Message)), code(f.Rule))
	if len(m.Plans) > 1 && f.Plan != "" {
		out.WriteString(" in " + code(f.Plan))
	}
	if arn := m.namesake(f); arn != "" {
		out.WriteString(" on " + code(arn))
	}
	if m.Acceptable && m.Blocks(f) && len(s.others) == 0 {
		out.WriteString(" <sub>" + f.Fingerprint + "</sub>")
	}
	out.WriteString("\n")
	chain := f.Chain
	hasPlace := f.Location != nil || f.Address != ""
	if len(chain) == 0 && hasPlace {
		chain = []finding.Step{{Text: f.Address, Location: f.Location}}
	}
	const shown = 12
	for _, step := range chain[:min(len(chain), shown)] {
		if item := m.location(step.Location) + prose(clip(sentenceOf(step, f))); item != "" {
			out.WriteString("- " + item + "\n")
		}
	}
	if len(chain) > shown {
		fmt.Fprintf(&out, "- and %d more\n", len(chain)-shown)
	}
	out.WriteString(m.sameCause(s))
	for _, remark := range remarks(f) {
		out.WriteString("\n" + capital(remark.label) + ": " + prose(clip(remark.text)) + "\n")
	}
	if f.HCL != "" {
		out.WriteString("\n" + codeBlock("hcl", clip(f.HCL)))
	}
	return out.String() + "\n"
}

// sameCause lists the others of a story, and how to accept them all.
func (m markdownWriter) sameCause(s story) string {
	if len(s.others) == 0 {
		return ""
	}
	const shown = 30
	text := "\nWith the same cause:\n"
	for _, other := range s.others[:min(len(s.others), shown)] {
		text += "- " + prose(clip(other.Message)) + "\n"
	}
	if len(s.others) > shown {
		text += fmt.Sprintf("- and %d more\n", len(s.others)-shown)
	}
	if m.Acceptable && m.Blocks(s.Finding) && len(filter(m.Findings, m.Blocks)) > 1+len(s.others) {
		text += "\nTo accept just these: " + acceptCommand(s.fingerprints()) + "\n"
	}
	return text
}

// acceptCommand is the comment that accepts findings. It names no more than leave a comment room for its findings.
func acceptCommand(fingerprints []string) string {
	const most = 500
	return "`/eksgate accept " + strings.Join(fingerprints[:min(len(fingerprints), most)], " ") + " REASON`"
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (m markdownWriter) location(at *finding.Location) string {
	switch {
	case at == nil:
		return ""
	case m.Link == nil || m.Link(*at) == "":
		return code(at.String()) + " "
	}
	return "[" + code(at.String()) + "](" + m.Link(*at) + ") "
}

func (m markdownWriter) footer() string {
	var out strings.Builder
	if blocking := filter(m.Findings, m.Blocks); m.Acceptable && len(blocking) > 0 {
		fmt.Fprintf(&out, "Intended? A reviewer comments %s, then re-runs this job.\n\n",
			acceptCommand(fingerprints(blocking)))
	}
	out.WriteString("<sub>" + m.scope())
	if m.Commit != "" {
		out.WriteString(", commit " + prose(m.Commit))
	}
	if m.RulesFrom != "" {
		out.WriteString(". Rules from " + prose(m.RulesFrom))
	}
	return out.String() + ".</sub>\n"
}
