package place

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/eval"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Planned is what edits need to know of a plan.
type Planned struct {
	// addresses lists the resources that are there after the apply, and former those that are there before it.
	addresses, former []string
	// version is that of the engine.
	version string
	// errored is true for a plan that failed, and so may list what is no longer declared.
	errored bool
	wiring  *wiring
	objects []argument
	// values holds those that the rules saw, by address. Plan JSON omits locals, so only these show an edit to one.
	values    map[string]val.Value
	variables variablesOnly
}

// PlannedOf keeps what concerns some types of resource only, and their values only if there is source to edit.
func PlannedOf(plan *planparse.Plan, keeps func(resourceType string) bool, hasSource bool) Planned {
	p := Planned{
		version: plan.Version, errored: plan.Errored != nil && *plan.Errored, values: map[string]val.Value{},
		wiring: wiringOf(plan.Config.RootModule, false, keeps), objects: objectsOf(plan.Config.ProviderConfigs),
	}
	if hasSource {
		p.variables = plan.Variables
	}
	for _, resource := range plan.Resources {
		if resource.Existed() {
			p.former = append(p.former, resource.Address)
		}
		if resource.Remains() {
			p.addresses = append(p.addresses, resource.Address)
		}
		if hasSource && resource.Remains() && resource.Action != op.Forget && keeps(resource.Type) {
			p.values[resource.Address] = resource.After
		}
	}
	return p
}

// variablesOnly has the source evaluated with the plan's variables, and all else unknown.
type variablesOnly map[string]val.Value

func (v variablesOnly) Variable(name string) (val.Value, bool) {
	value, ok := v[name]
	return value, ok
}

func (variablesOnly) Instances(_, _ string, _ []string) map[string]val.Value { return nil }
func (variablesOnly) ModuleKeys(_, _ string) []string                        { return nil }
func (variablesOnly) Workspace() val.Value                                   { return val.Value{Unknown: true} }

var errChanged = errors.New("is not what was planned. Plan again")

// checkPlanned refuses an edit that was worked out from a value which the source no longer gives.
func (s *Source) checkPlanned(operation fix.Operation) error {
	target, ok := basisOf(operation)
	if !ok {
		return nil
	}
	written := s.evaluate(spotOf(target))
	if written.Known() && !s.fitsPlan(target, written.Data) {
		return fmt.Errorf("%s of %s %w", target.Path, target.Address, errChanged)
	}
	return nil
}

func (s *Source) evaluate(spot code.Spot) val.Value {
	if s.evaluator == nil {
		s.evaluator = eval.New(s.Tree, s.variables)
	}
	return s.evaluator.Evaluate(spot)
}

// basisOf returns the argument whose planned value an operation was worked out from, if there is one.
func basisOf(operation fix.Operation) (basis fix.Target, ok bool) {
	switch o := operation.(type) {
	case fix.Set:
		return o.Target, !fix.IsNested(o.Value)
	case fix.Unset:
		return o.Target, true
	case fix.GiveAccess:
		return fix.Target{Address: addr.Join(o.Module, o.Grant.Entry), Path: "principal_arn"}, o.Grant.Entry != ""
	}
	return basis, false
}

func (s *Source) plannedAt(target fix.Target) val.Value {
	return s.values[target.Address].Get(spotOf(target).Path...)
}

// fitsPlan reports whether a value could be the one that the plan has at a target. The provider fills in a null.
func (s *Source) fitsPlan(target fix.Target, written any) bool {
	planned := s.plannedAt(target)
	if written == nil || planned.Data == nil || !planned.Known() {
		return true
	}
	return slices.Equal(words(written), words(planned.Data))
}

// mayBePlanned is false for a constant that the plan does not have, such as a default that was not taken.
func (s *Source) mayBePlanned(target fix.Target, expr hcl.Expression) bool {
	constant, _ := code.Constant(expr)
	return s.fitsPlan(target, constant)
}

// words lists what a value holds, whatever its order and type: a provider makes a set of a list, and 1 of "1".
func words(value any) (all []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			all = append(all, words(item)...)
		}
	case map[string]any:
		for _, item := range value {
			all = append(all, words(item)...)
		}
	default:
		all = []string{fmt.Sprint(value)}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
