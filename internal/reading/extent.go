package reading

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func (rd *Reader) readExtent(path string) {
	plan := eks.Plan{Path: path, ReportsErrors: rd.Plan.Errored != nil, Unplanned: slices.Clone(rd.Plan.Deferred)}
	plan.Errored = plan.ReportsErrors && *rd.Plan.Errored
	// An engine that says "complete" is believed: a refresh-only plan lists no change either.
	complete := rd.Plan.Complete != nil && *rd.Plan.Complete
	unplanned := slices.DeleteFunc(slices.Clone(rd.Plan.Resources), func(r *planparse.Resource) bool {
		return complete || r.Planned || r.IsData()
	})
	blocks := map[string]bool{}
	for _, r := range unplanned {
		plan.Unplanned, blocks[addr.WithoutKeys(r.Address)] = append(plan.Unplanned, r.Address), true
	}
	for _, r := range unplanned {
		if !slices.ContainsFunc(r.DependsOn, func(block string) bool { return blocks[block] }) {
			plan.FirstUnplanned = append(plan.FirstUnplanned, r.Address)
		}
	}
	for _, r := range rd.Plan.Resources {
		if r.Action == op.Unrecognized {
			plan.Unrecognized = append(plan.Unrecognized, r.Address)
		}
	}
	if !plan.ReportsErrors && rd.Plan.Complete == nil {
		for _, block := range rd.Unreached() {
			if block.Certain && block.Mode == tfjson.ManagedResourceMode {
				plan.Unplanned = append(plan.Unplanned, block.Address)
			}
		}
	}
	engineAgrees := complete || rd.Plan.Complete == nil
	plan.Complete = !plan.Errored && len(plan.Unplanned) == 0 && engineAgrees
	rd.Found.Plan = plan
}

// Declaration is a resource block of the configuration.
type Declaration struct {
	*tfjson.ConfigResource
	Address string
	// Certain is true when no count or for_each could have left it without instances.
	Certain bool
}

// Unreached lists the blocks that have no instance in the plan or the state.
func (rd *Reader) Unreached() []Declaration {
	present := map[string]bool{}
	for _, r := range rd.Plan.Resources {
		present[addr.WithoutKeys(r.Address)] = true
	}
	var found []Declaration
	var visit func(prefix string, module *tfjson.ConfigModule, certain bool)
	visit = func(prefix string, module *tfjson.ConfigModule, certain bool) {
		for _, r := range module.Resources {
			if r != nil && !present[prefix+r.Address] {
				found = append(found, Declaration{
					r, prefix + r.Address, certain && r.CountExpression == nil && r.ForEachExpression == nil,
				})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(module.ModuleCalls)) {
			if call := module.ModuleCalls[name]; call != nil && call.Module != nil {
				visit(prefix+"module."+name+".", call.Module, certain && call.CountExpression == nil &&
					call.ForEachExpression == nil)
			}
		}
	}
	visit("", rd.Plan.Config.RootModule, true)
	return found
}
