package eval

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// collectionFunctions are those on collections and marks that no library has, or has with another meaning.
func collectionFunctions() map[string]function.Function {
	return map[string]function.Function{
		"alltrue": quantifier(false), "anytrue": quantifier(true),
		"coalesce": taking(anyArgument, coalesce), "lookup": taking(anyArgument, lookup), "length": untyped(length),
		"one":   untyped(one),
		"index": whollyKnown(index), "matchkeys": whollyKnown(matchKeys), "sum": whollyKnown(sum),
		"transpose": whollyKnown(transpose),

		"ephemeralasnull": taking(anyArgument, first),
		"sensitive": taking(anyArgument, func(args []cty.Value) (cty.Value, error) {
			return args[0].Mark(sensitive), nil
		}),
		"issensitive": taking(anyArgument, func(args []cty.Value) (cty.Value, error) {
			return cty.BoolVal(args[0].HasMark(sensitive)), nil
		}),
		"nonsensitive": taking(anyArgument, func(args []cty.Value) (cty.Value, error) {
			value, marks := args[0].Unmark()
			delete(marks, sensitive)
			return value.WithMarks(marks), nil
		}),
	}
}

func whollyKnown(implementation func(args []cty.Value) (cty.Value, error)) function.Function {
	return untyped(func(args []cty.Value) (cty.Value, error) {
		if !cty.TupleVal(args).IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		return implementation(args)
	})
}

// quantifier looks for an item with the value that decides: false for alltrue, and true for anytrue.
func quantifier(decisive bool) function.Function {
	return untyped(func(args []cty.Value) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, item := range args[0].Elements() {
			if !item.IsKnown() {
				result = cty.UnknownVal(cty.Bool)
			} else if (textOf(item) == "true") == decisive {
				return cty.BoolVal(decisive), nil
			}
		}
		return result, nil
	})
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if bare, _ := arg.Unmark(); !bare.IsNull() && !bare.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return null, errors.New("every argument is empty")
}

func length(args []cty.Value) (cty.Value, error) {
	switch kind := args[0].Type(); {
	case kind == cty.String:
		return stdlib.Strlen(args[0])
	case kind.IsObjectType():
		return cty.NumberIntVal(int64(args[0].LengthInt())), nil
	}
	return args[0].Length(), nil
}

// box hides a value from cty, which looks through all of each argument. A lookup in a loop would be quadratic.
var box = cty.Capsule("box", reflect.TypeFor[cty.Value]())

func boxed(value cty.Value) cty.Value { return cty.CapsuleVal(box, &value) }

func unboxed(value cty.Value) cty.Value {
	if value.Type().Equals(box) {
		return *value.EncapsulatedValue().(*cty.Value)
	}
	return value
}

func lookup(args []cty.Value) (cty.Value, error) {
	collection, marks := unboxed(args[0]).Unmark()
	if !collection.IsKnown() || !unknownIfHoley(args[1]).IsKnown() {
		return cty.DynamicVal, nil
	}
	value, found := item(collection, textOf(args[1]))
	switch {
	case found:
	case len(args) < 3 || collection.IsNull():
		return null, errors.New("no such key")
	default:
		value = args[2]
	}
	return value.WithMarks(marks, args[1].Marks()), nil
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

func index(args []cty.Value) (cty.Value, error) {
	if i := slices.IndexFunc(args[0].AsValueSlice(), args[1].RawEquals); i >= 0 {
		return cty.NumberIntVal(int64(i)), nil
	}
	return null, errors.New("no such element")
}

func matchKeys(args []cty.Value) (cty.Value, error) {
	values, wanted, matching := args[0].AsValueSlice(), args[2].AsValueSlice(), []cty.Value{}
	for i, key := range args[1].AsValueSlice() {
		if slices.ContainsFunc(wanted, key.RawEquals) {
			matching = append(matching, values[i])
		}
	}
	return cty.TupleVal(matching), nil
}

func sum(args []cty.Value) (cty.Value, error) {
	numbers, err := convert.Convert(args[0], cty.List(cty.Number))
	if err != nil || numbers.LengthInt() == 0 {
		return null, errors.New("no list of numbers")
	}
	total := cty.Zero
	for _, number := range numbers.Elements() {
		total = total.Add(number)
	}
	return total, nil
}

func transpose(args []cty.Value) (cty.Value, error) {
	lists, keysOf := args[0].AsValueMap(), map[string][]cty.Value{}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		for _, value := range lists[key].Elements() {
			keysOf[textOf(value)] = append(keysOf[textOf(value)], cty.StringVal(key))
		}
	}
	transposed := map[string]cty.Value{}
	for value, keys := range keysOf {
		transposed[value] = cty.ListVal(keys)
	}
	return cty.ObjectVal(transposed), nil
}
