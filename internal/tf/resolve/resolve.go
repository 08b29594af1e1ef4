// Package resolve says what an unknown attribute will be, traces why it is unknown, and builds the timeline.
// It evaluates the source where that is at hand, and otherwise follows the plan's references.
package resolve

import (
	"strconv"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/eval"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Predictor gives the value that an unknown attribute is bound to take, such as a role's ARN, or else null.
type Predictor func(r *planparse.Resource, attribute string) val.Value

// Resolver answers questions about one plan. It is not safe for concurrent use.
type Resolver struct {
	// ReadBack, if set, turns an attribute into what other resources see of it once its provider has read it back.
	ReadBack func(r *planparse.Resource, attribute string, planned val.Value) val.Value

	plan    *planparse.Plan
	tree    *code.Tree
	predict Predictor
	scopes  map[string]*scope
	// asPlanned sees what Terraform saw. asApplied fills the unknowns in.
	asPlanned, asApplied *eval.Evaluator
	derived              map[attributeOf]val.Value
	workspace            *val.Value
	graph                *graph
}

type attributeOf struct {
	resource *planparse.Resource
	name     string
}

// New returns a resolver. The tree is nil when there is no source, and so may the predictor be.
func New(plan *planparse.Plan, tree *code.Tree, predict Predictor) *Resolver {
	r := &Resolver{
		plan: plan, tree: tree, predict: predict, scopes: map[string]*scope{}, derived: map[attributeOf]val.Value{},
	}
	r.graph = newGraph(r)
	for _, resource := range plan.Resources {
		if resource.Remains() && resource.Action != op.Forget {
			r.scope(resource.Module).add(resource)
		}
	}
	r.asPlanned, r.asApplied = eval.New(tree, values{Resolver: r}), eval.New(tree, values{Resolver: r, applied: true})
	return r
}

// Value returns an attribute as it will be after the apply. Parts that nothing reveals stay unknown.
func (r *Resolver) Value(resource *planparse.Resource, path ...string) val.Value {
	planned := resource.After.Get(path...)
	if planned.Known() || len(path) == 0 {
		return planned
	}
	key := attributeOf{resource, path[0]}
	if _, done := r.derived[key]; !done {
		r.derived[key] = resource.After.Get(path[0]) // for a value that needs itself
		r.derived[key] = val.Overlay(r.derived[key], r.derive(resource, path[0]))
	}
	// What the source leaves out of an unknown block is for the provider to fill in.
	if derived := r.derived[key].Get(path[1:]...); derived.Set() {
		return derived
	}
	return planned
}

func (r *Resolver) derive(resource *planparse.Resource, attribute string) val.Value {
	if r.predict != nil {
		if predicted := r.predict(resource, attribute); predicted.Data != nil {
			return predicted
		}
	}
	if input := passedOn(resource, []string{attribute}); input[0] != attribute {
		return r.Value(resource, input...)
	}
	return r.asApplied.Evaluate(r.spotOf(resource, []string{attribute}).source())
}

// passedOn turns the output of Terraform's own pass-through into its input.
func passedOn(resource *planparse.Resource, path []string) []string {
	if resource.Type == "terraform_data" && path[0] == "output" {
		return append([]string{"input"}, path[1:]...)
	}
	return path
}

// Argument follows an argument of a resource to where it comes from.
func (r *Resolver) Argument(resource *planparse.Resource, path ...string) Lineage {
	return r.lineage(r.spotOf(resource, path))
}

// Written returns an argument as the source has it, even where the plan shows another value, as under ignore_changes.
// It is unknown without source, unless the plan records a constant.
func (r *Resolver) Written(resource *planparse.Resource, path ...string) val.Value {
	at := r.spotOf(resource, path)
	if r.tree.Declares(at.source()) {
		return r.asApplied.Evaluate(at.source())
	}
	return r.expressionAt(at).constant
}

// Setting follows an argument of a provider block, whose values no plan records.
func (r *Resolver) Setting(provider *tfjson.ProviderConfig, path ...string) Lineage {
	at := r.providerSpot(provider, path)
	lineage := r.lineage(at)
	if r.tree.Declares(at.source()) {
		lineage.Planned = r.asPlanned.Evaluate(at.source())
		lineage.Applied = lineage.Planned
		if !lineage.Planned.Known() {
			lineage.Applied = r.asApplied.Evaluate(at.source())
		}
		lineage.Written = lineage.Written && lineage.Planned.Set()
	}
	return lineage
}

// Provisioner returns the strings that go into a resource's nth provisioner, as far as they are revealed.
func (r *Resolver) Provisioner(resource *planparse.Resource, n int) []val.Value {
	var words []val.Value
	for _, argument := range []string{"command", "environment"} {
		at := r.spotOf(resource, []string{"provisioner", strconv.Itoa(n), argument})
		if provisioner := r.Config(resource).Provisioners[n]; provisioner != nil {
			words = append(words,
				r.lineage(spot{scope: at.scope, path: []string{argument}, planned: provisioner.Expressions}).Inputs...)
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
