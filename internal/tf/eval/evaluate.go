// Package eval works out what the configuration's expressions come to, over the values of a plan.
// It knows nothing of EKS.
package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Planned supplies the values that expressions refer to.
type Planned interface {
	// Variable returns a variable of the root module.
	Variable(name string) (val.Value, bool)
	// Instances returns the instances of a resource block by key. Only the attributes, if any are named, will be read.
	Instances(module, block string, attributes []string) map[string]val.Value
	// ModuleKeys returns the keys of those instances of a module call that hold resources.
	ModuleKeys(module, name string) []string
	// Workspace returns terraform.workspace.
	Workspace() val.Value
}

// Evaluator works out expressions over a plan's values, reading only what each one refers to.
// Whatever it cannot work out is unknown.
type Evaluator struct {
	tree     *code.Tree
	planned  Planned
	memo     map[string]cty.Value
	prepared map[hcl.Expression]*expression
	// templates counts the templates within one another that are being rendered.
	templates    int
	suppositions []Supposition
}

// New returns an evaluator over the given values. The tree is nil when there is no source.
func New(t *code.Tree, planned Planned) *Evaluator {
	return &Evaluator{
		tree: t, planned: planned, memo: map[string]cty.Value{}, prepared: map[hcl.Expression]*expression{},
	}
}

// Evaluate returns the value at a spot: null if nothing is written there, unknown without source.
// Nested blocks, dynamic ones included, come as a list of objects.
func (e *Evaluator) Evaluate(spot code.Spot) val.Value {
	value := fromCty(e.evaluate(spot))
	value.Derived = true
	return value
}

// once memoizes, and cuts cycles: a value that needs itself is unknown.
func (e *Evaluator) once(key string, compute func() cty.Value) cty.Value {
	value, seen := e.memo[key]
	if !seen {
		e.memo[key] = cty.DynamicVal
		value = e.tree.Budget.Descend(compute)
		e.memo[key] = value
	}
	return value
}

func (e *Evaluator) evaluate(spot code.Spot) cty.Value {
	b := e.tree.Block(spot)
	if b == nil {
		return cty.DynamicVal
	}
	key := addr.Join(append([]string{addr.ModuleAddress(spot.Module), spot.Block, spot.Key}, spot.Path...)...)
	return e.once(key, func() cty.Value { return e.within(body{Block: b}, spot.Path, spot) })
}

// body is one instance of a block, with the iterators of the dynamic blocks around it.
type body struct {
	*code.Block
	iterators map[string]cty.Value
}

func (e *Evaluator) within(b body, path []string, spot code.Spot) cty.Value {
	if len(path) == 0 {
		members := map[string]cty.Value{}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(b.Arguments)), maps.Keys(b.Nested)) {
			members[name] = e.within(b, []string{name}, spot)
		}
		return cty.ObjectVal(members)
	}
	if b.Arguments[path[0]] != nil {
		found := b.Find(path)
		value := e.expression(found.Expr, spot, b.iterators)
		for _, step := range found.Rest {
			value = member(value, step)
		}
		return value
	}
	nested, complete := e.expand(b, path[0], spot)
	path, position := path[1:], 0
	switch {
	case !complete:
		return cty.DynamicVal
	case len(path) == 0 && len(nested) > 0:
		items := make([]cty.Value, len(nested))
		for i, inner := range nested {
			items[i] = e.within(inner, nil, spot)
		}
		return cty.TupleVal(items)
	case len(path) > 0:
		if i, err := strconv.Atoi(path[0]); err == nil {
			path, position = path[1:], i
		}
	}
	if position < 0 || position >= len(nested) {
		return null
	}
	return e.within(nested[position], path, spot)
}

// expand lists the nested blocks of a type. The list is not complete if a for_each is unknown.
// HCL's own dynblock would need the provider's schema, which a plan does not hold.
func (e *Evaluator) expand(b body, name string, spot code.Spot) (nested []body, complete bool) {
	for _, inner := range b.Nested[name] {
		if inner.ForEach == nil {
			nested = append(nested, body{inner, b.iterators})
			continue
		}
		collection, marks := e.expression(inner.ForEach, spot, b.iterators).Unmark()
		if !isCollection(collection) {
			return nil, false
		}
		for key, value := range collection.Elements() {
			iterators := map[string]cty.Value{}
			maps.Copy(iterators, b.iterators)
			iterators[inner.Iterator] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value.WithMarks(marks)})
			nested = append(nested, body{inner, iterators})
		}
	}
	return nested, true
}

// expression is what is worked out once about an expression, for all the instances that evaluate it.
type expression struct {
	hcl.Expression
	scope *hcl.EvalContext // with its functions
	reads []read
}

// prepare makes a copy of an expression that draws on the budget and admits holes.
func (e *Evaluator) prepare(expr hcl.Expression) *expression {
	metered := e.tree.Budget.Meter(expr)
	admitHoles(metered)
	return &expression{Expression: metered, scope: &hcl.EvalContext{Functions: e.functions(metered)}}
}

func (e *Evaluator) expression(expr hcl.Expression, spot code.Spot, iterators map[string]cty.Value) cty.Value {
	prepared := e.prepared[expr]
	if prepared == nil {
		prepared = e.prepare(expr)
		prepared.reads, e.prepared[expr] = readsOf(prepared), prepared
	}
	e.tree.Budget.At(expr.Range())
	if !e.tree.Budget.Spend(float64(len(prepared.reads))) {
		return cty.DynamicVal
	}
	names := object{}
	for _, r := range prepared.reads {
		if _, isIterator := iterators[r.parts[0]]; !isIterator {
			names.set(e.valueOf(r, spot), r.parts...)
		}
	}
	scope := prepared.scope.NewChild()
	scope.Variables = names.values()
	maps.Copy(scope.Variables, iterators)
	return valueIn(scope, prepared)
}

// valueIn turns a failure into an unknown, so that it costs this one value.
func valueIn(scope *hcl.EvalContext, expr hcl.Expression) (value cty.Value) {
	defer func() {
		if recover() != nil { // cty panics on a value of a shape that Terraform itself would never pass it
			value = cty.DynamicVal
		}
	}()
	value, diags := expr.Value(scope)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}
