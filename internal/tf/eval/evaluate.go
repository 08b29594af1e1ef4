// Package eval works out what the configuration's expressions come to, over the values of a plan.
// It knows nothing of EKS.
package eval

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/config"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Planned supplies the values that expressions refer to.
type Planned interface {
	// Variable returns a variable of the root module.
	Variable(name string) (val.Value, bool)
	// Instances returns the instances of a resource block by key. Only the attribute, if one is named, will be read.
	Instances(module, block, attribute string) map[string]val.Value
}

// Evaluator works out expressions over a plan's values, reading only what each one refers to.
// Whatever it cannot work out is unknown.
type Evaluator struct {
	tree    *config.Tree
	planned Planned
	memo    map[string]cty.Value
}

// New returns an evaluator over the given values. The tree is nil when there is no source.
func New(t *config.Tree, planned Planned) *Evaluator {
	return &Evaluator{tree: t, planned: planned, memo: map[string]cty.Value{}}
}

// Evaluate returns the value at a spot: null if nothing is written there, unknown without source.
func (e *Evaluator) Evaluate(spot config.Spot) val.Value {
	return fromCty(e.evaluate(spot))
}

// once memoizes, and cuts cycles: a value that needs itself is unknown.
func (e *Evaluator) once(key string, compute func() cty.Value) cty.Value {
	value, seen := e.memo[key]
	if !seen {
		e.memo[key] = cty.DynamicVal
		value = compute()
		e.memo[key] = value
	}
	return value
}

func (e *Evaluator) evaluate(spot config.Spot) cty.Value {
	b := e.tree.Block(spot)
	if b == nil {
		return cty.DynamicVal
	}
	key := addr.Join(append([]string{addr.ModuleAddress(spot.Module), spot.Block, spot.Key}, spot.Path...)...)
	return e.once(key, func() cty.Value {
		found, iterators := b.Find(spot.Path), map[string]cty.Value{}
		for _, dynamic := range found.Dynamic {
			collection := e.expression(dynamic.ForEach, spot, iterators)
			if !collection.IsKnown() || !collection.CanIterateElements() || collection.IsNull() {
				return cty.DynamicVal
			}
			first := collection.ElementIterator()
			if !first.Next() {
				return null
			}
			key, value := first.Element()
			iterators[dynamic.Iterator] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
		}
		if found.Expr == nil {
			return null
		}
		value := e.expression(found.Expr, spot, iterators)
		for _, step := range found.Rest {
			value = member(value, step)
		}
		return value
	})
}

func (e *Evaluator) expression(expr hcl.Expression, spot config.Spot, iterators map[string]cty.Value) cty.Value {
	scope := object{}
	for _, traversal := range expr.Variables() {
		if _, bound := iterators[traversal.RootName()]; !bound {
			e.bind(scope, addr.Split(config.Spell(traversal)), spot)
		}
	}
	variables := scope.values()
	maps.Copy(variables, iterators)
	value, diags := expr.Value(&hcl.EvalContext{Variables: variables, Functions: e.functions(expr)})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// bind puts into the scope what one reference needs.
func (e *Evaluator) bind(scope object, parts []string, spot config.Spot) {
	if len(parts) < 2 {
		scope.set(cty.DynamicVal, parts...)
		return
	}
	switch name := parts[1]; parts[0] {
	case "var":
		scope.set(e.variable(spot.Module, name), parts[:2]...)
	case "local":
		scope.set(e.evaluate(config.Spot{Module: spot.Module, Block: "local." + name, Path: []string{"value"}}), parts[:2]...)
	case "each", "count":
		scope.set(e.repetition(spot, name), parts[:2]...)
	case "path":
		dir := "."
		if name == "module" {
			dir, _ = filepath.Rel(e.tree.Dir, e.tree.Module(spot.Module).Dir) // both stem from one folder
		}
		scope.set(cty.StringVal(filepath.ToSlash(dir)), parts[:2]...)
	case "module":
		e.bindModule(scope, config.Spot{Module: spot.Module, Block: "module." + name}, parts)
	case "terraform", "ephemeral", "self":
		scope.set(cty.DynamicVal, parts[0])
	case "data":
		e.bindResource(scope, spot, parts, min(3, len(parts)))
	default:
		e.bindResource(scope, spot, parts, 2)
	}
}

func (e *Evaluator) bindResource(scope object, from config.Spot, parts []string, length int) {
	spot := config.Spot{Module: from.Module, Block: addr.Join(parts[:length]...)}
	attribute := ""
	if _, rest := addr.CutKey(parts[length:]); len(rest) > 0 {
		attribute = addr.Unkey(rest[0])
	}
	instances := map[string]cty.Value{}
	for key, value := range e.planned.Instances(addr.ModuleAddress(spot.Module), spot.Block, attribute) {
		instances[key] = toCty(value)
	}
	if len(instances) == 0 && len(e.keys(spot)) > 0 {
		scope.set(cty.DynamicVal, parts[:length]...) // the plan failed, or was targeted, before it got here
		return
	}
	scope.set(e.collect(spot, instances), parts[:length]...)
}

func (e *Evaluator) bindModule(scope object, call config.Spot, parts []string) {
	_, rest := addr.CutKey(parts[2:])
	instances := map[string]cty.Value{}
	for _, key := range e.keys(call) {
		inside := append(slices.Clip(call.Module), addr.Call{Name: parts[1], Key: key})
		m := e.tree.Module(inside)
		if m == nil || key == unknownKey {
			scope.set(cty.DynamicVal, parts[:2]...)
			return
		}
		outputs := map[string]cty.Value{}
		for address := range m.Blocks {
			if name := addr.Split(address); name[0] == "output" && len(name) == 2 && (len(rest) == 0 || rest[0] == name[1]) {
				outputs[name[1]] = e.evaluate(config.Spot{Module: inside, Block: address, Path: []string{"value"}})
			}
		}
		instances[key] = cty.ObjectVal(outputs)
	}
	scope.set(e.collect(call, instances), parts[:2]...)
}

func (e *Evaluator) variable(module []addr.Call, name string) cty.Value {
	declared := config.Spot{Module: module, Block: "var." + name, Path: []string{"default"}}
	b := e.tree.Block(declared)
	if b == nil {
		return cty.DynamicVal
	}
	return e.once(addr.Join(addr.ModuleAddress(module), declared.Block), func() cty.Value {
		value, given := e.given(module, name)
		if !given || value.IsNull() && textOf(e.metaArgument(declared, "nullable")) == "false" {
			value = e.evaluate(declared)
		}
		if b.Arguments["type"] == nil {
			return value
		}
		kind, defaults, diags := typeexpr.TypeConstraintWithDefaults(b.Arguments["type"].Expr)
		if diags.HasErrors() {
			return value
		}
		if defaults != nil && !value.IsNull() {
			value = defaults.Apply(value)
		}
		if value, err := convert.Convert(value, kind); err == nil {
			return value
		}
		return cty.DynamicVal
	})
}

// given returns the value that the caller passes for a variable.
func (e *Evaluator) given(module []addr.Call, name string) (cty.Value, bool) {
	if len(module) == 0 {
		if value, ok := e.planned.Variable(name); ok {
			return toCty(value), true
		}
		return cty.DynamicVal, true // ephemeral: the plan does not record it
	}
	last := module[len(module)-1]
	call := config.Spot{Module: module[:len(module)-1], Block: "module." + last.Name, Key: last.Key, Path: []string{name}}
	if b := e.tree.Block(call); b != nil && b.Arguments[name] == nil {
		return null, false
	}
	return e.evaluate(call), true
}
