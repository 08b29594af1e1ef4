package github

import (
	"fmt"
	"os"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/inert"
)

// publish gives the report to the runner. Later steps rely on the files and outputs, so a fault in those is a problem.
func (a *action) publish(result *report.Report) {
	require := func(err error) {
		if err != nil {
			result.Problems = append(result.Problems, err.Error())
			result.Conclude()
		}
	}
	require(a.writeReports(result))
	require(report.WriteText(a.Log, result, false))
	verdict := result.Verdict
	if len(result.Problems) > 0 {
		verdict = ""
	}
	require(a.setOutput("verdict", string(verdict)))
	a.annotateAll(result)
	if err := a.addSummary(a.markdown(result, result.Findings, maxSummarySize)); err != nil {
		a.notice("%v", err)
	}
}

// writeReports fills a new folder outside the workspace, where no pull request can have put a link.
func (a *action) writeReports(result *report.Report) error {
	dir, err := os.MkdirTemp(a.Getenv("RUNNER_TEMP"), "eksgate-report-")
	if err == nil {
		err = os.Chmod(dir, 0o755) // a later step may run as another user
	}
	if err != nil {
		return fmt.Errorf("cannot make a folder for the reports: %w", err)
	}
	if err := report.WriteDir(dir, result); err != nil {
		return err
	}
	return a.setOutput("report-dir", dir)
}

// annotateAll marks every problem, which the text report leaves out, and as many findings as the runner would keep.
func (a *action) annotateAll(result *report.Report) {
	for _, problem := range result.Problems {
		a.annotate(annotation{level: "error", title: "eksgate could not check", message: inert.Text(problem)})
	}
	written := map[string]int{"error": len(result.Problems)}
	for _, f := range result.Findings {
		if f.Severity == finding.Note && !result.Blocks(f) {
			continue // a note is folded in the comment, and marks no line
		}
		level := "notice"
		if result.Prominent(f) {
			level = string(f.Severity)
		}
		written[level]++
		if written[level] > maxAnnotations {
			continue
		}
		note := annotation{
			level: level, title: "eksgate: " + inert.Text(f.Rule),
			message: strings.TrimSpace(inert.Text(f.Message) + "\n" + report.Details(f)),
		}
		if f.Location != nil {
			note.file, note.line = inert.Text(a.checkout.pathOf(*f.Location)), f.Location.Line
		}
		a.annotate(note)
	}
}

// markdown folds in a patch with the edits of some findings, unless the workflow wants no suggestions.
func (a *action) markdown(result *report.Report, patched []finding.Finding, limit int) string {
	var patch string
	if a.inputs.suggest {
		patch, _ = result.Patch(patched, func(path string) string {
			return a.checkout.pathOf(finding.Location{File: path})
		}) // what is withheld has its advice
	}
	return report.Markdown(result, report.MarkdownOptions{
		Diff:       patch,
		Link:       func(at finding.Location) string { return a.checkout.link(a.event.commit, at) },
		Acceptable: a.acceptable,
		Commit:     fmt.Sprintf("%.7s", a.event.commit),
		RulesFrom:  a.rulesFrom,
		Limit:      limit,
	})
}
