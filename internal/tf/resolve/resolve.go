// Package resolve says what an unknown attribute will be, and traces why it is unknown.
// It evaluates the source where that is at hand, and otherwise follows the plan's references.
package resolve

import (
	"maps"
	"slices"
	"strconv"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/config"
	"github.com/eksgate/eksgate/internal/tf/eval"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Predictor gives the value that an unknown attribute is bound to take, such as a role's ARN.
type Predictor func(r *planparse.Resource, attribute string) (string, bool)

// Resolver answers questions about one plan. It is not safe for concurrent use.
type Resolver struct {
	plan    *planparse.Plan
	tree    *config.Tree
	predict Predictor
	scopes  map[string]*scope
	// asPlanned sees what Terraform saw. asApplied fills the unknowns in.
	asPlanned, asApplied *eval.Evaluator
}

// New returns a resolver. The tree is nil when there is no source.
func New(plan *planparse.Plan, tree *config.Tree, predict Predictor) *Resolver {
	r := &Resolver{plan: plan, tree: tree, predict: predict, scopes: map[string]*scope{}}
	for _, resource := range plan.Resources {
		if resource.Remains() && resource.Action != planparse.Forget {
			s := r.scope(resource.Module)
			s.instances[resource.Block()] = append(s.instances[resource.Block()], resource)
		}
	}
	r.asPlanned, r.asApplied = eval.New(tree, values{r, false}), eval.New(tree, values{r, true})
	return r
}

// Value returns an attribute as it will be after the apply. Parts that nothing reveals stay unknown.
func (r *Resolver) Value(resource *planparse.Resource, path ...string) val.Value {
	planned := resource.After.Get(path...)
	if planned.Known() {
		return planned
	}
	if len(path) == 1 {
		if predicted, ok := r.predict(resource, path[0]); ok {
			return val.Value{Data: predicted, Sensitive: planned.Secret()}
		}
	}
	at := r.spotOf(resource, path)
	if _, written := r.tree.References(at.source()); !written {
		return planned
	}
	evaluated := r.asApplied.Evaluate(at.source())
	if evaluated.Data == nil {
		return planned
	}
	return overlay(planned, evaluated)
}

// overlay fills the unknown parts of a planned value in. What the plan knows always wins.
func overlay(planned, evaluated val.Value) val.Value {
	if planned.Known() {
		return planned
	}
	if _, isObject := planned.Data.(map[string]any); !isObject {
		evaluated.Sensitive = planned.Secret()
		return evaluated
	}
	data, unknown := map[string]any{}, map[string]any{}
	for _, key := range planned.Keys() {
		part := planned.Get(key)
		if filled := evaluated.Get(key); filled.Data != nil {
			part = overlay(part, filled)
		}
		data[key], unknown[key] = part.Data, part.Unknown
	}
	return val.Value{Data: data, Unknown: unknown, Sensitive: planned.Sensitive}
}

// Argument follows an argument of a resource to where it comes from.
func (r *Resolver) Argument(resource *planparse.Resource, path ...string) Answer {
	return r.answer(r.spotOf(resource, path))
}

// Setting follows an argument of a provider block, whose values no plan records.
func (r *Resolver) Setting(provider *tfjson.ProviderConfig, path ...string) Answer {
	at := r.providerSpot(provider, path)
	answer := r.answer(at)
	if r.tree.Declares(at.source()) {
		answer.Planned = r.asPlanned.Evaluate(at.source())
		answer.Applied = answer.Planned
		if !answer.Planned.Known() {
			answer.Applied = r.asApplied.Evaluate(at.source())
		}
		answer.Written = answer.Written && answer.Planned.Set()
	}
	return answer
}

// Provisioner returns the strings that go into a resource's nth provisioner, as far as they are revealed.
func (r *Resolver) Provisioner(resource *planparse.Resource, n int) []val.Value {
	var words []val.Value
	for _, argument := range []string{"command", "environment"} {
		at := r.spotOf(resource, []string{"provisioner", strconv.Itoa(n), argument})
		if provisioner := r.Config(resource).Provisioners[n]; provisioner != nil {
			words = append(words, r.answer(spot{scope: at.scope, path: []string{argument}, planned: provisioner.Expressions}).Inputs...)
		}
		words = append(words, r.asApplied.Evaluate(at.source()).Leaves()...)
		words = append(words, val.Value{Data: r.tree.Text(at.source())})
	}
	return words
}

// Declares reports whether the source shows a block for the provider. A plan does not show an empty one.
func (r *Resolver) Declares(provider *tfjson.ProviderConfig) bool {
	return r.tree.Declares(r.providerSpot(provider, nil).source())
}

// Config returns a resource's block, or nil once it has left the configuration.
func (r *Resolver) Config(resource *planparse.Resource) *tfjson.ConfigResource {
	return r.scope(resource.Module).declared(resource.Block())
}

// values gives the evaluator the plan's values, with or without predictions.
type values struct {
	*Resolver
	applied bool
}

func (v values) Variable(name string) (val.Value, bool) {
	value, ok := v.plan.Variables[name]
	return value, ok
}

func (v values) Instances(module, block, attribute string) map[string]val.Value {
	instances := map[string]val.Value{}
	for _, resource := range v.scope(module).instances[block] {
		value := resource.After
		if value.Data == nil {
			value.Unknown = true
		} else if v.applied && !value.Known() {
			value = v.filled(resource, attribute)
		}
		instances[resource.Key] = value
	}
	return instances
}

func (v values) filled(resource *planparse.Resource, attribute string) val.Value {
	known, _ := resource.After.Data.(map[string]any)
	data, unknown := map[string]any{}, map[string]any{}
	maps.Copy(data, known)
	for _, name := range slices.DeleteFunc(resource.After.Keys(), func(name string) bool { return resource.After.Get(name).Known() }) {
		value := resource.After.Get(name)
		if attribute == "" || name == attribute {
			value = v.Value(resource, name)
		}
		data[name], unknown[name] = value.Data, value.Unknown
	}
	return val.Value{Data: data, Unknown: unknown}
}
