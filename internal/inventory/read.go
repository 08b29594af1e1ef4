package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/config"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

type reader struct {
	Inventory
	plan     *planparse.Plan
	resolver *resolve.Resolver
	byType   map[string][]*planparse.Resource
	places   map[placeKey]place
	// blockProviders gives the provider of each block whose objects have an ARN.
	blockProviders map[string]string
	// generated holds stand-ins for the names that are made up at apply time.
	generated map[*planparse.Resource]string
	providers map[string]*Provider
}

// Read takes the inventory of a plan. The tree is nil when there is no source.
func Read(path string, plan *planparse.Plan, tree *config.Tree) (*Inventory, error) {
	rd := &reader{plan: plan, byType: map[string][]*planparse.Resource{}, providers: map[string]*Provider{}}
	rd.Inventory = Inventory{Hidden: map[string]bool{}, Shown: map[string]bool{}}
	rd.resolver = resolve.New(plan, tree, rd.predict)
	for _, r := range plan.Resources {
		if err := checkShape(r); err != nil {
			return nil, fmt.Errorf("the plan is damaged: %s: %w", r.Address, err)
		}
		rd.byType[r.Type] = append(rd.byType[r.Type], r)
	}
	rd.readPlan(path)
	rd.readPlaces()
	rd.nameGenerated()
	rd.readCallers()
	rd.readClusters()
	rd.readIAM()
	rd.readProviders()
	rd.readEntries()
	rd.readUses()
	rd.readWriters()
	rd.readBindings()
	rd.readDependencies()
	rd.listProviders()
	inventory := rd.Inventory
	return &inventory, nil
}

func (rd *reader) readPlan(path string) {
	plan := Plan{Path: path, ReportsErrors: rd.plan.Errored != nil, Unplanned: slices.Clone(rd.plan.Deferred)}
	plan.Errored = plan.ReportsErrors && *rd.plan.Errored
	// An engine that says "complete" is believed: a refresh-only plan lists no change either.
	complete := rd.plan.Complete != nil && *rd.plan.Complete
	unplanned := slices.DeleteFunc(slices.Clone(rd.plan.Resources), func(r *planparse.Resource) bool { return complete || r.Planned || r.IsData() })
	blocks := map[string]bool{}
	for _, r := range unplanned {
		plan.Unplanned, blocks[addr.WithoutKeys(r.Address)] = append(plan.Unplanned, r.Address), true
	}
	for _, r := range unplanned {
		if !slices.ContainsFunc(r.DependsOn, func(block string) bool { return blocks[block] }) {
			plan.FirstUnplanned = append(plan.FirstUnplanned, r.Address)
		}
	}
	for _, r := range rd.plan.Resources {
		if r.Action == planparse.Unrecognized {
			plan.Unrecognized = append(plan.Unrecognized, r.Address)
		}
	}
	if !plan.ReportsErrors && rd.plan.Complete == nil {
		for _, block := range rd.unreached() {
			if block.certain && block.Mode == tfjson.ManagedResourceMode {
				plan.Unplanned = append(plan.Unplanned, block.address)
			}
		}
	}
	plan.Complete = !plan.Errored && len(plan.Unplanned) == 0 && (complete || rd.plan.Complete == nil)
	rd.Plan = plan
}

// declaration is a resource block of the configuration.
type declaration struct {
	*tfjson.ConfigResource
	address string
	// certain is true when no count or for_each could have left it without instances.
	certain bool
}

// unreached lists the blocks that have no instance in the plan or the state.
func (rd *reader) unreached() []declaration {
	present := map[string]bool{}
	for _, r := range rd.plan.Resources {
		present[addr.WithoutKeys(r.Address)] = true
	}
	var found []declaration
	var visit func(prefix string, module *tfjson.ConfigModule, certain bool)
	visit = func(prefix string, module *tfjson.ConfigModule, certain bool) {
		for _, r := range module.Resources {
			if r != nil && !present[prefix+r.Address] {
				found = append(found, declaration{r, prefix + r.Address, certain && r.CountExpression == nil && r.ForEachExpression == nil})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(module.ModuleCalls)) {
			if call := module.ModuleCalls[name]; call != nil && call.Module != nil {
				visit(prefix+"module."+name+".", call.Module, certain && call.CountExpression == nil && call.ForEachExpression == nil)
			}
		}
	}
	visit("", rd.plan.Config.RootModule, true)
	return found
}

// all returns the managed resources and data sources of the given types.
func (rd *reader) all(types ...string) []*planparse.Resource {
	var resources []*planparse.Resource
	for _, resourceType := range types {
		resources = append(resources, rd.byType[resourceType]...)
	}
	return resources
}

func (rd *reader) managed(types ...string) []*planparse.Resource {
	return slices.DeleteFunc(rd.all(types...), (*planparse.Resource).IsData)
}

func (rd *reader) resource(r *planparse.Resource) Resource {
	described := Resource{
		Plan: rd.Plan.Path, Address: r.Address, Module: r.Module, Action: r.Action, Origin: FromPlan,
		CreateFirst: r.CreateFirst, Imported: r.Imported, Vanished: r.Vanished, ReplacePaths: r.ReplacePaths,
	}
	switch {
	case r.IsData() || r.Action == planparse.Unrecognized:
		described.Action = planparse.None
	case r.Action == planparse.Replace:
		described.Trace = rd.resolver.Cause(resolve.Origin{Resource: r})
	}
	return described
}

// changes reads both sides of each resource. read returns nil for a side that is of no interest.
func changes[T any](rd *reader, resources []*planparse.Resource, read func(side) *T) []Change[T] {
	var found []Change[T]
	for _, r := range resources {
		var change Change[T]
		if r.Existed() {
			change.Before = read(rd.before(r))
		}
		switch {
		case r.Action == planparse.None || r.Action == planparse.Forget || r.Action == planparse.Unrecognized:
			change.After = change.Before
		case r.Remains():
			change.After = read(rd.after(r))
		}
		if change.Before != nil || change.After != nil {
			change.Resource = rd.resource(r)
			found = append(found, change)
		}
	}
	return found
}

func typeAmong(r *planparse.Resource, types []string) bool { return slices.Contains(types, r.Type) }

func lastSegment(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }
