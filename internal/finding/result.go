package finding

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/eksgate/eksgate/internal/fix"
)

const noMessage = "(no message)"

var severities = map[string]Severity{"deny": Error, "violation": Error, "warn": Warning, "note": Note}

// FromResult reads one member of a rule's set of a kind, such as deny. It is a string, or an object with msg.
func FromResult(rule, kind string, member any) (Finding, error) {
	f := Finding{Rule: rule, Severity: severities[kind], Certainty: Known}
	if message, ok := member.(string); ok {
		f.Message = cmp.Or(message, noMessage)
		return f, nil
	}
	result := objectOf(member)
	if _, ok := result["msg"].(string); !ok {
		return f, errors.New(`a result must be a string, or an object with a string under "msg"`)
	}
	text := result.text
	f.Message, f.Fix, f.HCL, f.Recovery = cmp.Or(text("msg"), noMessage), text("fix"), text("hcl"), text("recovery")
	f.Plan, f.Address, f.Attribute = text("plan"), text("address"), text("attribute")
	f.Cluster, f.Principal = text("cluster"), text("principal")
	if result["edits"] != nil {
		edits, rendered, err := fix.Parse(result["edits"])
		if err != nil {
			return f, err
		}
		f.Changes, f.HCL = edits, cmp.Or(f.HCL, rendered)
	}
	f.Existing = result["existing"] == true
	at := objectOf(result["_loc"])
	if line, ok := at["line"].(json.Number); ok && at.text("file") != "" {
		number, _ := strconv.Atoi(line.String()) // a fraction is no line
		f.Location = &Location{File: at.text("file"), Line: number}
	}
	for _, item := range result.list("chain") {
		link := objectOf(item)
		step := Step{
			Text: link.text("text"), Plan: link.text("plan"), Address: link.text("address"),
			Attribute: link.text("attribute"), Live: link.text("origin") == "live",
		}
		f.Chain, f.Live = append(f.Chain, step), f.Live || step.Live
	}
	for _, item := range result.list("assumes") {
		if assumption, ok := item.(string); ok {
			f.Certainty, f.Assumes = Assumed, append(f.Assumes, assumption)
		}
	}
	return f, nil
}

// object is a Rego object, in which a field of the wrong type counts as absent.
type object map[string]any

func objectOf(value any) object {
	fields, _ := value.(map[string]any)
	return fields
}

func (o object) text(name string) string {
	text, _ := o[name].(string)
	return text
}

func (o object) list(name string) []any {
	items, _ := o[name].([]any)
	return items
}
