package place

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// wiring is what a plan says of how a module hands its inputs on. Unlike the source, it has no locals and no dynamic
// blocks. A module of the user's own has one only if it leads to a downloaded one.
type wiring struct {
	isDownloaded bool
	// given holds what the user's own call passes to it, as far as that is constant.
	given val.Value
	// reads holds the references of each argument to variables, locals and each.value.
	reads map[argument][]string
	calls map[string]*wiring
}

// argument is a dotted path in a block.
type argument struct{ block, path string }

func wiringOf(module *tfjson.ConfigModule, isDownloaded bool, keeps func(resourceType string) bool) *wiring {
	if module == nil {
		return nil
	}
	w := &wiring{isDownloaded: isDownloaded, reads: map[argument][]string{}, calls: map[string]*wiring{}}
	for name, call := range module.ModuleCalls {
		if call == nil {
			continue
		}
		called := wiringOf(call.Module, isDownloaded || !code.IsLocalPath(call.Source), keeps)
		switch {
		case called == nil:
			continue
		case isDownloaded:
			w.add("module."+name, "", call.Expressions)
			w.add("module."+name, "", map[string]*tfjson.Expression{"for_each": call.ForEachExpression})
		case called.isDownloaded:
			called.given = constantsOf(call.Expressions)
		}
		w.calls[name] = called
	}
	for _, resource := range module.Resources {
		if isDownloaded && resource != nil && keeps(resource.Type) {
			w.add(resource.Address, "", resource.Expressions)
			w.add(resource.Address, "", map[string]*tfjson.Expression{"for_each": resource.ForEachExpression})
		}
	}
	if !isDownloaded && len(w.calls) == 0 {
		return nil
	}
	return w
}

func (w *wiring) add(block, prefix string, arguments map[string]*tfjson.Expression) {
	for name, expression := range arguments {
		switch {
		case expression == nil || expression.ExpressionData == nil:
		case len(expression.NestedBlocks) > 0:
			w.add(block, prefix+name+".", expression.NestedBlocks[0])
		default:
			w.reads[argument{block, prefix + name}] = slices.DeleteFunc(addr.WithoutPrefixes(expression.References),
				func(reference string) bool {
					kind, _, _ := strings.Cut(reference, ".")
					return kind != "var" && kind != "local" && kind != "each"
				})
		}
	}
}

func constantsOf(arguments map[string]*tfjson.Expression) val.Value {
	members := map[string]val.Value{}
	for name, expression := range arguments {
		members[name] = val.Value{Unknown: true}
		if expression != nil && expression.ExpressionData != nil && len(expression.References) == 0 &&
			expression.ConstantValue != tfjson.UnknownConstantValue {
			members[name] = val.Value{Data: expression.ConstantValue}
		}
	}
	return val.Object(members)
}

// within returns the wiring of a module instance, or nil.
func (w *wiring) within(calls []addr.Call) *wiring {
	for _, call := range calls {
		if w != nil {
			w = w.calls[call.Name]
		}
	}
	return w
}

// ownCall returns the user's own module block that a module instance is downloaded for, if it is.
func (w *wiring) ownCall(calls []addr.Call) (call code.Spot, isDownloaded bool) {
	for depth := range calls {
		if inner := w.within(calls[:depth+1]); inner != nil && inner.isDownloaded {
			return code.Spot{Module: calls[:depth+1]}.Call(), true
		}
	}
	return call, false
}

// readsAt returns what the argument around a spot reads, and reports whether the plan shows one.
func (w *wiring) readsAt(spot code.Spot) (reads []read, isShown bool) {
	module := w.within(spot.Module)
	for end := len(spot.Path); module != nil && end > 0; end-- {
		if references, ok := module.reads[argument{spot.Block, strings.Join(spot.Path[:end], ".")}]; ok {
			for _, reference := range references {
				reads = append(reads, read{reference, spot.Path[end:]})
			}
			return reads, true
		}
	}
	return nil, false
}

// objectsOf lists the arguments of providers that hold others as an object, as kubernetes does since helm 3.
func objectsOf(providers map[string]*tfjson.ProviderConfig) (objects []argument) {
	for _, provider := range providers {
		if provider == nil {
			continue
		}
		for name, expression := range provider.Expressions {
			if expression != nil && expression.ExpressionData != nil && len(expression.NestedBlocks) == 0 {
				address := addr.Join(provider.ModuleAddress, "provider", provider.Name, provider.Alias)
				objects = append(objects, argument{address, name})
			}
		}
	}
	return objects
}
