package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/eval"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

// values gives the evaluator the plan's values, with or without what is derived.
type values struct {
	*Resolver
	applied bool
	// trial, if set, is taken for the workspace.
	trial string
}

func (v values) Variable(name string) (val.Value, bool) {
	value, ok := v.plan.Variables[name]
	return value, ok
}

func (v values) Instances(module, block string, attributes []string) map[string]val.Value {
	instances := map[string]val.Value{}
	for _, resource := range v.scope(module).instances[block] {
		instances[resource.Key] = v.instance(resource, attributes)
	}
	return instances
}

func (v values) instance(resource *planparse.Resource, attributes []string) val.Value {
	if resource.After.Data == nil {
		return val.Value{Unknown: true}
	}
	if attributes == nil {
		attributes = resource.After.Keys()
	}
	members := map[string]val.Value{}
	for _, name := range attributes {
		members[name] = resource.After.Get(name)
		if v.applied {
			members[name] = v.asSeenInTheApply(resource, name)
		}
	}
	return val.Object(members)
}

func (r *Resolver) asSeenInTheApply(resource *planparse.Resource, attribute string) val.Value {
	value := r.Value(resource, attribute)
	if r.ReadBack == nil {
		return value
	}
	return r.ReadBack(resource, attribute, value)
}

func (v values) ModuleKeys(module, name string) []string {
	var keys []string
	for _, child := range v.called(v.scope(module), name, "") {
		keys = append(keys, child.last().Key)
	}
	return keys
}

// Workspace is in no plan JSON. A binary plan records it, and a name that was made of it gives it away.
// The folder's own setting is only a guess, as one job may plan several workspaces in turn.
func (v values) Workspace() val.Value {
	if v.trial != "" {
		return val.Value{Data: v.trial}
	}
	if v.workspace == nil {
		v.workspace = &val.Value{Data: v.tree.PlannedWorkspace()}
		if v.workspace.Data == "" {
			v.workspace.Data = v.revealedWorkspace()
		}
		if v.workspace.Data == "" {
			v.workspace.Data = v.tree.SelectedWorkspace()
			v.workspace.Assumes = wording.Workspace.With(wording.Guess{Choice: v.workspace.Text()})
		}
	}
	return *v.workspace
}

// revealedWorkspace evaluates known strings with a placeholder for the workspace, and sees what stands in its place.
func (r *Resolver) revealedWorkspace() string {
	const placeholder = "\x00"
	probe := eval.New(r.tree, values{Resolver: r, trial: placeholder})
	for _, resource := range r.plan.Resources {
		block := r.tree.Block(r.spotOf(resource, nil).source())
		if block == nil || !resource.Planned || !resource.Remains() {
			continue
		}
		for _, argument := range slices.Sorted(maps.Keys(block.Arguments)) {
			at, planned := r.spotOf(resource, []string{argument}).source(), resource.After.Get(argument)
			name := standingFor(placeholder, probe.Evaluate(at), planned)
			if name != "" && standingFor(placeholder, probe.Evaluate(at),
				eval.New(r.tree, values{Resolver: r, trial: name}).Evaluate(at)) == name {
				return name
			}
		}
	}
	return ""
}

// standingFor returns the text that a value has where a pattern has the placeholder, or "".
func standingFor(placeholder string, pattern, value val.Value) string {
	for _, key := range pattern.Keys() {
		if text := standingFor(placeholder, pattern.Get(key), value.Get(key)); text != "" {
			return text
		}
	}
	prefix, suffix, found := strings.Cut(pattern.Text(), placeholder)
	rest, hasPrefix := strings.CutPrefix(value.Text(), prefix)
	text, hasSuffix := strings.CutSuffix(rest, suffix)
	if !found || !hasPrefix || !hasSuffix || value.Secret() {
		return ""
	}
	return text
}
