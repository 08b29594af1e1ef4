package eval

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/budget"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// read is all that one expression takes from one block.
type read struct {
	addr.Reference
	parts []string
	// attributes lists the attributes of a resource, or the outputs of a module. It is nil for all of them.
	attributes []string
}

func readsOf(expr hcl.Expression) []read {
	var reads []read
	for _, traversal := range expr.Variables() {
		ref := addr.ParseReference(code.Spell(traversal))
		attribute := ref.Path[:min(1, len(ref.Path))]
		switch i := slices.IndexFunc(reads, func(r read) bool { return r.Block == ref.Block }); {
		case i < 0:
			reads = append(reads, read{ref, addr.Split(ref.Block), slices.Clone(attribute)})
		case len(attribute) == 0:
			reads[i].attributes = nil
		case reads[i].attributes != nil && !slices.Contains(reads[i].attributes, attribute[0]):
			reads[i].attributes = append(reads[i].attributes, attribute[0])
		}
	}
	return reads
}

func (e *Evaluator) valueOf(r read, from code.Spot) cty.Value {
	target := code.Spot{Module: from.Module, Block: r.Block}
	key := func() string {
		return addr.Join(addr.ModuleAddress(from.Module), r.Block) + " " + strings.Join(r.attributes, " ")
	}
	switch r.Kind {
	case addr.Variable:
		return e.variable(target, r.Name)
	case addr.Local:
		return e.evaluate(target.At("value"))
	case addr.Each:
		return e.repetition(from, r.Name)
	case addr.Module:
		return e.once(key(), func() cty.Value { return e.module(target, r) })
	case addr.Resource:
		return e.once(key(), func() cty.Value { return e.resource(target, r.attributes) })
	}
	switch r.Block {
	case "count.index":
		return e.repetition(from, r.Name)
	case "path.module":
		dir, _ := filepath.Rel(e.tree.Dir, e.tree.Module(from.Module).Dir) // both stem from one folder
		return cty.StringVal(filepath.ToSlash(dir))
	case "path.root":
		return cty.StringVal(".")
	case "terraform.workspace", "tofu.workspace":
		return toCty(e.planned.Workspace())
	}
	return cty.DynamicVal
}

func (e *Evaluator) resource(block code.Spot, attributes []string) cty.Value {
	instances := map[string]cty.Value{}
	for key, value := range e.planned.Instances(addr.ModuleAddress(block.Module), block.Block, attributes) {
		instances[key] = toCty(value)
	}
	keys, known := e.keys(block)
	if mayHaveSome := len(keys) > 0 || !known; mayHaveSome && len(instances) == 0 {
		return cty.DynamicVal // the plan failed, or was targeted, before it got here
	}
	return e.collect(block, instances)
}

func (e *Evaluator) module(call code.Spot, r read) cty.Value {
	keys, known := e.keys(call)
	if !known {
		keys = e.planned.ModuleKeys(addr.ModuleAddress(call.Module), r.Name)
		if mayBeDisabled := e.isSwitched(call); mayBeDisabled || len(keys) == 0 {
			return cty.DynamicVal
		}
	}
	instances := map[string]cty.Value{}
	for _, key := range keys {
		inside := append(slices.Clip(call.Module), addr.Call{Name: r.Name, Key: key})
		m := e.tree.Module(inside)
		if m == nil || !e.tree.Budget.Spend(float64(1+len(m.Blocks))) {
			return cty.DynamicVal
		}
		outputs := map[string]cty.Value{}
		for address := range m.Blocks {
			name, isOutput := strings.CutPrefix(address, "output.")
			if isRead := r.attributes == nil || slices.Contains(r.attributes, name); isOutput && isRead {
				output := code.Spot{Module: inside, Block: address}
				outputs[name] = e.markedIfSensitive(output, e.evaluate(output.At("value")))
			}
		}
		instances[key] = cty.ObjectVal(outputs)
	}
	return e.collect(call, instances)
}

func (e *Evaluator) markedIfSensitive(block code.Spot, value cty.Value) cty.Value {
	if textOf(e.metaArgument(block, "sensitive")) == "true" {
		return value.Mark(sensitive)
	}
	return value
}

func (e *Evaluator) variable(declared code.Spot, name string) cty.Value {
	b := e.tree.Block(declared)
	if b == nil {
		return cty.DynamicVal
	}
	return e.once(addr.Join(addr.ModuleAddress(declared.Module), declared.Block), func() cty.Value {
		value, given := e.given(declared, name)
		if refusesNull := value.IsNull() && textOf(e.metaArgument(declared, "nullable")) == "false"; refusesNull ||
			!given {
			value = e.metaArgument(declared, "default")
		}
		if b.Arguments["type"] != nil {
			value = e.typed(value, b.Arguments["type"].Expr)
		}
		return e.markedIfSensitive(declared, value)
	})
}

// typed fits a variable's value to its type.
func (e *Evaluator) typed(value cty.Value, constraint hcl.Expression) cty.Value {
	if native, ok := constraint.(hclsyntax.Expression); ok {
		constraint = e.tree.Budget.MeterType(native)
	}
	value, err := converted(value, constraint)
	if err != nil || !e.tree.Budget.Hold(budget.Size(value)) {
		return cty.DynamicVal
	}
	return value
}

// given returns the value that the caller passes for a variable.
func (e *Evaluator) given(declared code.Spot, name string) (cty.Value, bool) {
	if len(declared.Module) == 0 {
		if value, ok := e.planned.Variable(name); ok {
			return toCty(value), true
		}
		return cty.DynamicVal, true // ephemeral: the plan does not record it
	}
	call := declared.Call().At(name)
	if b := e.tree.Block(call); b != nil && b.Arguments[name] == nil {
		return e.supposed(call, null, false)
	}
	return e.supposed(call, e.evaluate(call), true)
}
