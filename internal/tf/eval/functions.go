package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// pureFunctions are all those of Terraform and OpenTofu whose result follows from their arguments.
var pureFunctions = sync.OnceValue(func() map[string]function.Function {
	functions := libraryFunctions()
	maps.Copy(functions, collectionFunctions())
	maps.Copy(functions, textFunctions())
	for name, f := range functions {
		switch {
		case name == "jsonencode" || name == "yamlencode":
			functions[name] = adjusting(f, 0, withHoles)
		case name == "base64encode" || name == "base64gzip":
			functions[name] = packing(f, name == "base64gzip")
		case name == "format":
			functions[name] = adjusting(f, 1, holeIfUnknown)
		case name == "lookup" || name == "try" || name == "can": // these would lose their own way with arguments
		case !slices.Contains(keepHoles, name):
			functions[name] = adjusting(f, 0, unknownIfHoley)
		}
	}
	maps.Copy(functions, typeFunctions())
	return functions
})

// keepHoles lists the functions that move a text about without looking into it, or only trim it.
var keepHoles = []string{
	"chomp", "chunklist", "coalesce", "coalescelist", "compact", "concat", "element", "ephemeralasnull", "flatten",
	"formatlist", "indent", "join",
	"keys", "merge", "nonsensitive", "one", "reverse", "sensitive", "slice", "tolist", "tomap", "tostring", "trimspace",
	"values", "zipmap",
}

func libraryFunctions() map[string]function.Function {
	return map[string]function.Function{
		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,

		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc,
		"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatdate": stdlib.FormatDateFunc,
		"formatlist": stdlib.FormatListFunc,
		"indent":     stdlib.IndentFunc, "join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc,
		"regexall": stdlib.RegexAllFunc, "split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc,
		"substr":  stdlib.SubstrFunc,
		"timeadd": stdlib.TimeAddFunc, "title": stdlib.TitleFunc, "trim": stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc,
		"trimspace":  stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
		"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
		"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
		"setproduct":  stdlib.SetProductFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc,
		"sort":   stdlib.SortFunc,
		"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
		"tostring": stdlib.MakeToFunc(cty.String),
		"tolist":   stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":    stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"toset":    stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),

		"base64decode": encoding.Base64DecodeFunc, "base64encode": encoding.Base64EncodeFunc,
		"urlencode": encoding.URLEncodeFunc,
		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"yamldecode": ctyyaml.YAMLDecodeFunc, "yamlencode": ctyyaml.YAMLEncodeFunc,

		"cidrhost": cidr.HostFunc, "cidrnetmask": cidr.NetmaskFunc, "cidrsubnet": cidr.SubnetFunc,
		"cidrsubnets": cidr.SubnetsFunc,

		"md5": crypto.Md5Func, "rsadecrypt": crypto.RsaDecryptFunc, "sha1": crypto.Sha1Func,
		"sha256": crypto.Sha256Func,
		"sha512": crypto.Sha512Func, "uuidv5": uuid.V5Func,
	}
}

// functions returns the functions that an expression calls.
func (e *Evaluator) functions(expr hclsyntax.Expression) map[string]function.Function {
	functions := map[string]function.Function{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			functions[call.Name] = e.function(strings.TrimPrefix(call.Name, "core::"))
		}
		return nil
	})
	return functions
}

// function gives an unknown for an impure function, or a provider's. An error would send try() to a fallback that
// Terraform never took.
func (e *Evaluator) function(name string) function.Function {
	if pure, ok := pureFunctions()[name]; ok {
		if pay := prices[name]; pay != nil {
			return prepaid(pure, pay, e.tree.Budget)
		}
		return pure
	}
	if reading, ok := e.fileFunctions()[name]; ok {
		return reading
	}
	return untyped(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })
}

// anyArgument leaves it to the function to deal with unknowns and marks.
var anyArgument = &function.Parameter{
	Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true, AllowUnknown: true, AllowMarked: true,
}

// untyped wraps a function of known arguments. Terraform has accepted the call already, and cty turns a panic into an
// error.
func untyped(implementation func(args []cty.Value) (cty.Value, error)) function.Function {
	return taking(&function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
		implementation)
}

func taking(argument *function.Parameter, implementation func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: argument, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return implementation(args) },
	})
}

// call converts the arguments as HCL does before a call, such as a number to a string.
func call(f function.Function, args []cty.Value) (cty.Value, error) {
	params := f.Params()
	for i, arg := range args {
		param := f.VarParam()
		if i < len(params) {
			param = &params[i]
		}
		if param == nil {
			break
		}
		var err error
		if args[i], err = convert.Convert(arg, param.Type); err != nil {
			return null, err
		}
	}
	return f.Call(args)
}
