package eval

import (
	"encoding/base64"
	"errors"
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// pureFunctions are those of Terraform's functions that build names, ARNs, lists and documents.
var pureFunctions = sync.OnceValue(func() map[string]function.Function {
	identity := untyped(func(args []cty.Value) (cty.Value, error) { return args[0], nil })
	return map[string]function.Function{
		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
		"chomp": stdlib.ChompFunc, "chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc,
		"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
		"csvdecode": stdlib.CSVDecodeFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc,
		"indent": stdlib.IndentFunc, "join": stdlib.JoinFunc, "jsondecode": stdlib.JSONDecodeFunc,
		"jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc, "lower": stdlib.LowerFunc,
		"max": stdlib.MaxFunc, "merge": stdlib.MergeFunc, "min": stdlib.MinFunc, "range": stdlib.RangeFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc,
		"sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
		"zipmap": stdlib.ZipmapFunc, "yamldecode": ctyyaml.YAMLDecodeFunc, "yamlencode": ctyyaml.YAMLEncodeFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
		"tostring": stdlib.MakeToFunc(cty.String), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"sensitive": identity, "nonsensitive": identity,
		"coalesce": untyped(coalesce), "length": untyped(length), "lookup": untyped(lookup),
		"one": untyped(one), "replace": untyped(replace),
		"basename":     onText(func(text string) (string, error) { return path.Base(text), nil }),
		"base64encode": onText(func(text string) (string, error) { return base64.StdEncoding.EncodeToString([]byte(text)), nil }),
		"base64decode": onText(func(text string) (string, error) {
			decoded, err := base64.StdEncoding.DecodeString(text)
			return string(decoded), err
		}),
		"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
	}
})

// functions returns the functions that an expression calls. One that is not implemented gives an
// unknown: an error would send try() to a fallback that Terraform never took.
func (e *Evaluator) functions(expr hcl.Expression) map[string]function.Function {
	native, ok := expr.(hclsyntax.Expression)
	if !ok { // JSON syntax hides its calls in strings
		functions := maps.Clone(pureFunctions())
		delete(functions, "try")
		delete(functions, "can")
		return functions
	}
	functions := map[string]function.Function{}
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			functions[call.Name] = e.function(call.Name)
		}
		return nil
	})
	return functions
}

func (e *Evaluator) function(name string) function.Function {
	if pure, ok := pureFunctions()[name]; ok {
		return pure
	}
	return untyped(func(args []cty.Value) (cty.Value, error) {
		if name != "file" && name != "templatefile" {
			return cty.DynamicVal, nil
		}
		text, ok := e.tree.ReadFile(textOf(args[0]))
		switch {
		case !ok:
			return cty.DynamicVal, nil
		case name == "file":
			return cty.StringVal(string(text)), nil
		}
		return renderTemplate(text, args[1]), nil
	})
}

func renderTemplate(text []byte, variables cty.Value) cty.Value {
	template, diags := hclsyntax.ParseTemplate(text, "", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	value, diags := template.Value(&hcl.EvalContext{Variables: variables.AsValueMap(), Functions: pureFunctions()})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// untyped wraps a function of known arguments. Terraform has accepted the call already, and cty turns a panic into an error.
func untyped(implementation func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return implementation(args) },
	})
}

func onText(transform func(string) (string, error)) function.Function {
	return untyped(func(args []cty.Value) (cty.Value, error) {
		text, err := transform(args[0].AsString())
		return cty.StringVal(text), err
	})
}

func textTest(test func(text, part string) bool) function.Function {
	return untyped(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	})
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return null, errors.New("every argument is empty")
}

func length(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	return cty.NumberIntVal(int64(args[0].LengthInt())), nil
}

func lookup(args []cty.Value) (cty.Value, error) {
	if value, ok := args[0].AsValueMap()[textOf(args[1])]; ok {
		return value, nil
	}
	if len(args) < 3 {
		return null, errors.New("no such key")
	}
	return args[2], nil
}

func one(args []cty.Value) (cty.Value, error) {
	switch items := args[0].AsValueSlice(); len(items) {
	case 0:
		return null, nil
	case 1:
		return items[0], nil
	}
	return null, errors.New("more than one element")
}

func replace(args []cty.Value) (cty.Value, error) {
	text := cty.StringVal(textOf(args[0]))
	if old := args[1].AsString(); len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return stdlib.RegexReplace(text, cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(text, args[1], args[2])
}
