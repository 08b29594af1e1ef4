package authz

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Condition is one key under one operator.
type Condition struct {
	Operator, Key string
	Values        []val.Value
}

func (s *Statement) conditionsHold(request Request) (all fact.Answer, failed Condition) {
	all = fact.Yes
	if s.moreConditions {
		all = fact.Maybe
	}
	for _, condition := range s.Conditions {
		all = min(all, test{condition, request, s.hasVariables}.holds())
		if all == fact.No {
			return fact.No, condition
		}
	}
	return all, failed
}

// test is a condition as it is put to a request.
type test struct {
	Condition
	request      Request
	hasVariables bool
}

// holds tries each key of the request that the condition's may be. One with a hole may also be none of them.
func (t test) holds() fact.Answer {
	for key, values := range t.request.Sets {
		if strings.EqualFold(key, t.Key) {
			return t.holdsFor(values)
		}
	}
	var answers []fact.Answer
	for _, value := range t.valuesIn(t.request) {
		answers = append(answers, t.holdsFor([]string{value}))
	}
	switch {
	case len(answers) == 0 && !hasHole(t.Key) && t.request.mayHave(t.Key), hasHole(t.Key) && t.request.IsOpen:
		return fact.Maybe
	case len(answers) == 0 || hasHole(t.Key):
		answers = append(answers, t.holdsFor(nil))
	}
	if slices.Min(answers) != slices.Max(answers) {
		return fact.Maybe
	}
	return answers[0]
}

func (c Condition) valuesIn(request Request) (values []string) {
	for name, value := range request.Context {
		if strings.EqualFold(name, c.Key) ||
			hasHole(c.Key) && covers(widened(strings.ToLower(c.Key)), strings.ToLower(name)) {
			values = append(values, value)
		}
	}
	return values
}

func asWritten(text string) string { return text }

func foldedLiteral(text string) string { return literal(strings.ToLower(text)) }

// comparisons has the operators for which a request can have a known value. Each says how it reads the policy's text
// and the request's, as patterns.
var comparisons = map[string]struct{ wanted, found func(string) string }{
	"StringEquals":           {literal, literal},
	"StringEqualsIgnoreCase": {foldedLiteral, foldedLiteral},
	"Bool":                   {foldedLiteral, foldedLiteral},
	"StringLike":             {asWritten, literal},
	"ArnEquals":              {asWritten, literal},
	"ArnLike":                {asWritten, literal},
}

// holdsFor takes the values that the request has for the key: none, one, or a set.
func (t test) holdsFor(values []string) fact.Answer {
	set, operator, hasSet := strings.Cut(t.Operator, ":")
	if !hasSet {
		set, operator = "", t.Operator
	}
	operator, ifExists := strings.CutSuffix(operator, "IfExists")
	if operator == "Null" {
		return anyOf(t.Values, func(wanted string) fact.Answer {
			return fact.AnswerOf(strings.EqualFold(wanted, "true") == (len(values) == 0))
		})
	}
	negated := strings.Contains(operator, "Not")
	read, isKnown := comparisons[strings.Replace(operator, "Not", "", 1)]
	if !isKnown || !slices.Contains([]string{"", "ForAnyValue", "ForAllValues"}, set) {
		return fact.Maybe
	}
	needsAll := set == "ForAllValues" || set == "" && negated
	if len(values) == 0 {
		return fact.AnswerOf(ifExists || needsAll)
	}
	answers := make([]fact.Answer, len(values))
	for i, value := range values {
		answers[i] = anyOf(t.Values, func(wanted string) fact.Answer {
			if hasHole(value) {
				return fact.Maybe
			}
			if t.hasVariables {
				wanted = t.request.filled(wanted, literal)
			}
			return fitsAll(read.wanted(wanted), read.found(value))
		})
		if negated {
			answers[i] = answers[i].Not()
		}
	}
	if needsAll {
		return slices.Min(answers)
	}
	return slices.Max(answers)
}

// implies reports whether a request that meets some conditions is sure to meet the others.
func implies(met, others []Condition) bool {
	return !slices.ContainsFunc(others, func(other Condition) bool {
		return !slices.ContainsFunc(met, func(c Condition) bool {
			fewer, more := c.Values, other.Values
			if strings.Contains(c.Operator, "Not") {
				fewer, more = more, fewer
			}
			return c.Operator == other.Operator && strings.EqualFold(c.Key, other.Key) && isSubset(fewer, more)
		})
	})
}

func isSubset(fewer, more []val.Value) bool {
	among := map[string]bool{}
	for _, value := range more {
		among[textOf(value)] = true
	}
	return !slices.ContainsFunc(fewer, func(value val.Value) bool { return !among[textOf(value)] })
}
