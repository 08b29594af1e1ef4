package report

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/support/inert"
)

type object = map[string]any

const homePage = "https://github.com/eksgate/eksgate"

// writeSARIF writes SARIF 2.1.0, with what GitHub's code scanning requires of rules and results.
func writeSARIF(w io.Writer, r *Report) error {
	rules, results, notifications := []object{}, []object{}, []object{}
	var ids []string
	for i, f := range slices.Concat(r.Findings, r.Waived) {
		if !slices.Contains(ids, f.Rule) {
			ids, rules = append(ids, f.Rule), append(rules, sarifRule(f.Rule, r.Rules[f.Rule]))
		}
		result := sarifResult(f)
		result["ruleIndex"] = slices.Index(ids, f.Rule)
		if i >= len(r.Findings) {
			// GitHub ignores suppressions, and would fail its own check on the level.
			result["level"], result["message"] = finding.Note,
				sarifText("Waived ("+inert.Text(whyWaived(f))+"): "+inert.Text(f.Message))
			result["suppressions"] = []object{{"kind": "external", "justification": whyWaived(f)}}
		}
		results = append(results, result)
	}
	for _, problem := range r.Problems {
		notifications = append(notifications, object{"level": "error", "message": sarifText(problem)})
	}
	return WriteJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "eksgate", "informationUri": homePage, "rules": rules}},
			"invocations": []object{
				{"executionSuccessful": len(r.Problems) == 0, "toolExecutionNotifications": notifications},
			},
			"results": results,
		}},
	})
}

// sarifText escapes brackets, which would make a link.
func sarifText(text string) object {
	return object{"text": strings.NewReplacer("](", `\](`).Replace(text)}
}

func sarifRule(id string, rule Rule) object {
	description := cmp.Or(rule.Description, rule.Title, id)
	return object{
		"id": id, "shortDescription": sarifText(cmp.Or(rule.Title, id)),
		"fullDescription": sarifText(description), "help": sarifText(description),
	}
}

func sarifResult(f finding.Finding) object {
	// Code scanning drops a result with no location, so the plan stands in for the source.
	at := cmp.Or(f.Location, &finding.Location{File: cmp.Or(f.Plan, f.Cluster, "eksgate"), Line: 1})
	location := sarifLocation(at)
	if f.Address != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": f.Address, "kind": "resource"}}
	}
	related := []object{}
	for _, step := range f.Chain {
		if step.Location != nil {
			link := sarifLocation(step.Location)
			link["id"], link["message"] = len(related)+1, sarifText(inert.Text(step.Text))
			related = append(related, link)
		}
	}
	result := object{
		"ruleId": f.Rule, "level": f.Severity,
		"message":   sarifText(strings.TrimSpace(inert.Text(f.Message) + "\n" + Details(f))),
		"locations": []object{location}, "relatedLocations": related,
		"partialFingerprints": object{"eksgate/v1": f.Site()},
	}
	if len(f.Edits) > 0 {
		result["fixes"] = []object{
			{"description": sarifText(inert.Text(cmp.Or(f.Fix, f.Message))), "artifactChanges": sarifChanges(f.Edits)},
		}
	}
	return result
}

// sarifChanges ends each region at the start of the next line, so that it takes in the line break.
func sarifChanges(edits []fix.Lines) []object {
	var changes []object
	for i, e := range edits {
		if i == 0 || edits[i-1].File != e.File {
			changes = append(changes, object{
				"artifactLocation": object{"uri": (&url.URL{Path: e.File}).String()}, "replacements": []object{},
			})
		}
		region := object{"startLine": e.StartLine, "startColumn": 1, "endLine": e.EndLine}
		last := changes[len(changes)-1]
		if strings.HasSuffix(e.Old, "\n") {
			region["endLine"], region["endColumn"] = e.EndLine+1, 1
		}
		last["replacements"] = append(last["replacements"].([]object), object{
			"deletedRegion": region, "insertedContent": object{"text": e.Text},
		})
	}
	return changes
}

func sarifLocation(at *finding.Location) object {
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: at.File}).String()},
		"region":           object{"startLine": max(1, at.Line)},
	}}
}
