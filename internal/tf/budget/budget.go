// Package budget bounds what reading and evaluating source may cost. A pull request's author writes the source, and
// HCL has no limits of its own. Costs are counted and not timed, so that every machine gives the same verdict.
package budget

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

const (
	// MaxSteps bounds all the work on one plan's source. A step is one operation, or ItemSize bytes that are handled.
	MaxSteps = 20_000_000
	// MaxSize bounds one value, in bytes.
	MaxSize = 32 << 20
	// MaxDepth bounds expressions and references within one another.
	MaxDepth = 10_000
	// maxChain bounds the references of one trace, each of which keeps the way to it.
	maxChain = 1000
	// ItemSize is what a value counts for, besides its text and its items.
	ItemSize = 32
	// maxExponent bounds a number, in bits. A short literal such as 1e99999999 takes minutes to write out.
	maxExponent = 1 << 14
)

// Budget is what is left for one plan's source. Once a limit is passed, it refuses everything.
// It is not safe for concurrent use.
type Budget struct {
	steps float64
	depth int
	at    hcl.Range
	err   error
}

// New returns a budget of so many steps.
func New(steps int) *Budget { return &Budget{steps: float64(steps)} }

// Err says which limit was passed, and where.
func (b *Budget) Err() error { return b.err }

// At names the place that is being worked on.
func (b *Budget) At(at hcl.Range) { b.at = at }

func (b *Budget) require(holds bool, excess string, limit int) bool {
	if !holds && b.err == nil {
		b.err = fmt.Errorf("%s:%d %s", b.at.Filename, b.at.Start.Line, fmt.Sprintf(excess, limit))
	}
	return b.err == nil
}

// Spend takes steps, and reports whether work may go on. Amounts are floats, so that no product of lengths overflows.
func (b *Budget) Spend(steps float64) bool {
	b.steps -= steps
	return b.require(b.steps >= 0, "takes the source past the limit of %d million steps", MaxSteps/1_000_000)
}

// Hold pays for a value of so many bytes.
func (b *Budget) Hold(size float64) bool {
	return b.require(size <= MaxSize, "makes a value larger than the limit of %d MiB", MaxSize>>20) &&
		b.Spend(size/ItemSize)
}

// Descend computes a value one level deeper, for one step. Past a limit, the value is unknown.
func (b *Budget) Descend(compute func() cty.Value) cty.Value {
	b.depth++
	defer func() { b.depth-- }()
	if !b.require(b.depth <= MaxDepth, tooDeep, MaxDepth) || !b.Spend(1) {
		return cty.DynamicVal
	}
	value := compute()
	if b.err == nil {
		return value
	}
	return cty.DynamicVal
}

// Trace reports whether a chain of so many references may be followed further.
func (b *Budget) Trace(references int) bool {
	return references <= maxChain || b.require(false, "is in a chain longer than the limit of %d references", maxChain)
}

// Size returns the bytes that a value counts for, with a shared part counted at each use. It stops soon after MaxSize.
func Size(value cty.Value) float64 { return addSize(0, value) }

func addSize(size float64, value cty.Value) float64 {
	value, _ = value.Unmark()
	size += ItemSize
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		size += float64(len(value.AsString()))
	case value.Type() == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent {
			size += MaxSize
		}
	case value.CanIterateElements():
		for key, item := range value.Elements() {
			if !value.Type().IsSetType() && key.Type() == cty.String {
				size += float64(len(key.AsString()))
			}
			size = addSize(size, item)
			if size > MaxSize {
				break
			}
		}
	}
	return size
}
