package gate

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// pointAtChanges moves each finding that lies in a state to the change behind it, which has a line in the pull request.
// Its fingerprint then does not depend on what the state's file is called either.
func (r *run) pointAtChanges(findings []finding.Finding, facts *eks.Model) {
	if len(r.report.States) == 0 {
		return
	}
	changes := r.changes()
	for i, f := range findings {
		if !r.isState(f.Plan) {
			continue
		}
		if at := causeOf(f, changes); at >= 0 {
			moveTo(&findings[i], f.Chain[at])
		} else if near := changesNear(f, facts); len(near) > 0 {
			moveTo(&findings[i], finding.Step{Plan: near[0].plan, Address: near[0].address})
		}
	}
}

func moveTo(f *finding.Finding, cause finding.Step) {
	harmed := site{f.Plan, f.Address}
	for i := range f.Changes {
		f.Changes[i].Plan = cmp.Or(f.Changes[i].Plan, harmed.plan)
	}
	isInChain := slices.ContainsFunc(f.Chain, func(step finding.Step) bool {
		return site{step.Plan, step.Address} == harmed
	})
	if !isInChain && harmed.address != "" {
		f.Chain = append(slices.Clip(f.Chain), finding.Step{
			Plan: harmed.plan, Address: harmed.address, Text: harmed.address + " stays as it is",
		})
	}
	f.Plan, f.Address, f.Attribute = cause.Plan, cause.Address, cause.Attribute
	f.Outcome = harmed.address + f.Outcome // one change can harm several resources
}

// changesNear lists the changes in the smallest part of the model that a finding is about, and that has any.
func changesNear(f finding.Finding, facts *eks.Model) []site {
	for _, c := range facts.Clusters {
		if c.ID != f.ClusterARN {
			continue
		}
		for _, part := range []any{
			fact.Only(c.Principals, func(p eks.Principal) bool { return p.ARN == f.Principal }),
			fact.Only(c.Workloads, func(w eks.Workload) bool { return w.Namespace+"/"+w.ServiceAccount == f.Workload }),
			c,
		} {
			if found := changesWithin(reflect.ValueOf(part)); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func changesWithin(part reflect.Value) (found []site) {
	switch part.Kind() {
	case reflect.Slice:
		for i := range part.Len() {
			found = append(found, changesWithin(part.Index(i))...)
		}
	case reflect.Struct:
		if r, ok := reflect.TypeAssert[eks.Resource](part); ok && r.Address != "" && r.Action != op.None &&
			r.Origin == eks.FromPlan {
			return []site{{r.Plan, r.Address}}
		}
		for field, value := range part.Fields() {
			if field.IsExported() {
				found = append(found, changesWithin(value)...)
			}
		}
	}
	return found
}
