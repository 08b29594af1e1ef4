package policy

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var severities = map[string]report.Severity{"deny": report.Error, "violation": report.Error, "warn": report.Warning, "note": report.Note}

// findingOf reads one member of a deny, warn or note set: a string, or an object with msg.
func findingOf(rule string, severity report.Severity, member any) (report.Finding, error) {
	f := report.Finding{Rule: rule, Severity: severity}
	if message, ok := member.(string); ok {
		f.Message = cmp.Or(message, "(no message)")
		return f, nil
	}
	fields, _ := member.(map[string]any)
	if _, ok := fields["msg"].(string); !ok {
		return f, errors.New(`a result must be a string, or an object with a string under "msg"`)
	}
	result := val.Value{Data: fields}
	text := func(name string) string { return result.Get(name).Text() }
	f.Message, f.Fix, f.HCL, f.Recovery = cmp.Or(text("msg"), "(no message)"), text("fix"), text("hcl"), text("recovery")
	f.Plan, f.Address, f.Attribute, f.Cluster, f.Principal = text("plan"), text("address"), text("attribute"), text("cluster"), text("principal")
	f.Existing = fields["existing"] == true
	if line, ok := result.Get("_loc", "line").Data.(interface{ String() string }); ok && result.Get("_loc", "file").Text() != "" {
		number, _ := strconv.Atoi(line.String()) // a fraction is no line
		f.Location = &report.Location{File: result.Get("_loc", "file").Text(), Line: number}
	}
	for _, link := range result.Get("chain").Items() {
		step := report.Step{
			Text: link.Get("text").Text(), Plan: link.Get("plan").Text(), Address: link.Get("address").Text(),
			Attribute: link.Get("attribute").Text(), Live: link.Get("origin").Text() == "live",
		}
		f.Chain, f.Live = append(f.Chain, step), f.Live || step.Live
	}
	return f, nil
}
