package builtin

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/eks"
)

// orderModule is the one file that reads the steps of a plan for the rules.
const orderModule = "lib/order.rego"

// readsSteps reports whether any other module calls lib.before, or may read a plan's steps by itself.
func readsSteps(modules map[string]*ast.Module) bool {
	before, steps := ast.MustParseRef("data.eksgate.lib.before"), ast.StringTerm("steps")
	found := false
	for path, module := range modules {
		if path == orderModule {
			continue
		}
		ast.WalkTerms(module, func(term *ast.Term) bool {
			ref, isRef := term.Value.(ast.Ref)
			found = found || term.Equal(steps) || isRef && ref.HasPrefix(before)
			return found
		})
	}
	return found
}

// shareSteps gives every shard the steps of all the plans if a rule reads them, and otherwise spares all that cost.
func shareSteps(parts []*eks.Model, plans []eks.Plan, areRead bool) {
	for _, part := range parts {
		if areRead {
			part.Plans = plans
			continue
		}
		part.Plans = slices.Clone(part.Plans)
		for i := range part.Plans {
			part.Plans[i].Steps = nil
		}
	}
}
