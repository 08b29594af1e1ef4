package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
)

func (f fault) text(field string) string {
	text, _ := f.result[field].(string)
	return text
}

// doubt says why the fault is only a warning, or is empty.
func (f fault) doubt() string { return cmp.Or(f.text("doubt"), f.Doubt) }

// withoutValues keeps what an entry writes as constants.
func (f fault) withoutValues() fault {
	return fault{f.dueEntry, map[string]any{
		"why": "has a sensitive value that is at fault", "doubt": f.text("doubt"), "attribute": f.text("attribute"),
	}}
}

// refusals words the faults of a request. Those that would have the same fingerprint make one finding. The setting is
// what constraints/check.rego says of the request as a whole.
func refusals(request eks.Request, faults []fault, setting map[string]any) ([]finding.Finding, error) {
	var findings []finding.Finding
	for len(faults) > 0 {
		first := faults[0]
		isApart := func(f fault) bool { return f.Rule != first.Rule || f.Outcome != first.Outcome }
		f, err := refusal(request, slices.DeleteFunc(slices.Clone(faults), isApart), setting)
		if err != nil {
			return nil, err
		}
		findings = append(findings, f)
		faults = slices.DeleteFunc(faults, func(f fault) bool { return !isApart(f) })
	}
	return findings, nil
}

// maxFaults is how many faults one finding spells out.
const maxFaults = 8

func refusal(request eks.Request, faults []fault, setting map[string]any) (finding.Finding, error) {
	slices.SortStableFunc(faults, func(a, b fault) int { return min(len(a.doubt()), 1) - min(len(b.doubt()), 1) })
	var titles, fixes []string
	var chain, edits []any
	step := func(attribute, text string) {
		chain = append(chain, map[string]any{
			"plan": request.Plan, "address": request.Address, "attribute": attribute, "text": text,
		})
	}
	for i, f := range faults {
		titles, fixes = appendNew(titles, f.Title), appendNew(fixes, cmp.Or(f.text("fix"), f.Fix))
		edits = append(edits, listAt(f.result, "edits")...)
		if i < maxFaults {
			chain = append(chain, listAt(f.result, "causes")...)
			step(f.place(), request.Address+" "+f.text("why"))
		}
	}
	if len(faults) > maxFaults {
		step("", fmt.Sprintf("and %d more", len(faults)-maxFaults))
	}
	kind, lead := "deny", "the apply will stop: %s will refuse %s: %s"
	if doubt := faults[0].doubt(); doubt != "" {
		kind, lead = "warn", "%s may refuse %s: %s"
		if faults[0].Level == finding.Note {
			kind = "note"
		}
		chain = append(chain, map[string]any{"text": doubt})
	} else {
		chain = append(chain, listAt(setting, "aftermath")...)
	}
	f, err := finding.FromResult(faults[0].Rule, kind, map[string]any{
		"msg":  fmt.Sprintf(lead, constraint.Service(request.Type), setting["label"], strings.Join(titles, ", and ")),
		"plan": request.Plan, "address": request.Address, "attribute": faults[0].place(),
		"cluster": setting["cluster"], "principal": setting["principal"],
		"chain": chain, "fix": strings.Join(fixes, ". Also, "), "edits": edits,
	})
	f.Outcome = faults[0].Outcome
	return f, err
}

// place returns the attribute to point at. An entry for several types points at the one that this type has.
func (f fault) place() string {
	if len(f.Types) > 1 {
		return cmp.Or(f.text("attribute"), f.attribute)
	}
	return cmp.Or(f.text("attribute"), f.Attributes[0])
}

func listAt(object map[string]any, field string) []any {
	list, _ := object[field].([]any)
	return list
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
