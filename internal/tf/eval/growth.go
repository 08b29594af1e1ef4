package eval

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/tf/budget"
)

// The meter sees what goes into a function and what comes out. That is too late for one whose work can be far larger
// than its arguments, so each of those pays in advance.

// price pays for a call, and reports whether it may go ahead.
type price func(b *budget.Budget, args []cty.Value) bool

var prices = map[string]price{
	"setproduct": bySize(productSize), "format": bySize(formattedSize), "formatlist": bySize(formattedSize),
	"indent": bySize(indentedSize), "join": bySize(joinedSize), "split": bySize(splitSize),
	"replace": bySize(replacedSize), "regexall": bySize(matchesSize),
	"jsondecode": bySize(jsonSize), "yamldecode": bySize(yamlSize), "csvdecode": bySize(csvSize),
	"distinct": byPairs, "matchkeys": byPairs,
}

func prepaid(f function.Function, pay price, b *budget.Budget) function.Function {
	return taking(anyArgument, func(args []cty.Value) (cty.Value, error) {
		if !pay(b, args) {
			return cty.DynamicVal, nil
		}
		return call(f, args)
	})
}

func bySize(size func(args []cty.Value) float64) price {
	return func(b *budget.Budget, args []cty.Value) bool { return b.Hold(size(args)) }
}

// byPairs is for a function that compares each item of one list with each of another.
func byPairs(b *budget.Budget, args []cty.Value) bool {
	return b.Spend(itemsIn(args[0]) * itemsIn(args[len(args)-1]) / 2)
}

func itemsIn(value cty.Value) float64 {
	value, _ = value.Unmark()
	if isCollection(value) {
		return float64(value.LengthInt())
	}
	return 0
}

func occurrences(text, part string) float64 { return float64(strings.Count(text, part)) }

func productSize(args []cty.Value) float64 {
	rows, rowSize := 1.0, 0.0
	for _, arg := range args {
		items := max(itemsIn(arg), 1)
		rows, rowSize = rows*items, rowSize+budget.Size(arg)/items
	}
	return rows * rowSize
}

// formatVerb captures a verb's width and precision.
var formatVerb = regexp.MustCompile(`%[-+# 0]*(\d*)\.?(\d*)`)

// formattedSize takes each verb for one that prints the largest argument.
func formattedSize(args []cty.Value) float64 {
	rows, largest := 1.0, 0.0
	for _, arg := range args[1:] {
		rows = max(rows, itemsIn(arg))
	}
	for _, arg := range args[1:] {
		largest = max(largest, budget.Size(arg)/max(itemsIn(arg), 1))
	}
	size := budget.Size(args[0])
	for _, verb := range formatVerb.FindAllStringSubmatch(outlineOf(args[0]), budget.MaxSize/budget.ItemSize) {
		size += largest + numberIn(verb[1]) + numberIn(verb[2])
	}
	return rows * size
}

func numberIn(text string) float64 {
	number, _ := strconv.ParseFloat(text, 64) // what is no number makes the call fail, at no cost
	return max(number, 0)
}

func indentedSize(args []cty.Value) float64 {
	return numberIn(outlineOf(args[0])) * (1 + occurrences(outlineOf(args[1]), "\n"))
}

func joinedSize(args []cty.Value) (size float64) {
	for _, list := range args[1:] {
		size += itemsIn(list) * float64(len(outlineOf(args[0])))
	}
	return size
}

func splitSize(args []cty.Value) float64 {
	return occurrences(outlineOf(args[1]), outlineOf(args[0])) * budget.ItemSize
}

func replacedSize(args []cty.Value) float64 {
	text, old, replacement := outlineOf(args[0]), outlineOf(args[1]), outlineOf(args[2])
	pattern, isPattern := betweenSlashes(old)
	if !isPattern {
		return occurrences(text, old) * float64(len(replacement))
	}
	copies := occurrences(replacement, "$") * float64(len(text))
	return copies + matches(pattern, text)*float64(budget.ItemSize+len(replacement))
}

func matchesSize(args []cty.Value) float64 {
	pattern := outlineOf(args[0])
	return matches(pattern, outlineOf(args[1])) * (1 + occurrences(pattern, "(")) * budget.ItemSize
}

// matches counts no further than to where the items alone would be too large.
func matches(pattern, text string) float64 {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return 0
	}
	return float64(len(compiled.FindAllStringIndex(text, budget.MaxSize/budget.ItemSize+1)))
}

// jsonSize adds each token's depth, since cty reads a part again for each level around it.
func jsonSize(args []cty.Value) (size float64) {
	text := strings.NewReader(outlineOf(args[0]))
	tokens := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for _, err := tokens.ReadToken(); err == nil; _, err = tokens.ReadToken() {
		size += budget.ItemSize/2 + float64(tokens.StackDepth())
	}
	return size
}

func csvSize(args []cty.Value) float64 {
	text := outlineOf(args[0])
	return (occurrences(text, ",") + occurrences(text, "\n")) * budget.ItemSize
}

// yamlSize counts what an alias stands for at each use.
func yamlSize(args []cty.Value) float64 {
	var document yaml.Node
	err := yaml.Unmarshal([]byte(outlineOf(args[0])), &document)
	if err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		return math.Inf(1)
	}
	sizes := map[*yaml.Node]float64{}
	var sizeOf func(node *yaml.Node) float64
	sizeOf = func(node *yaml.Node) float64 {
		if node.Alias != nil {
			return sizes[node.Alias]
		}
		size := float64(budget.ItemSize + len(node.Value))
		for _, inner := range node.Content {
			size += sizeOf(inner)
		}
		if node.Anchor != "" {
			sizes[node] = size
		}
		return size
	}
	return sizeOf(&document)
}
