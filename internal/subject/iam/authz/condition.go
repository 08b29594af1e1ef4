package authz

import (
	"fmt"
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

func conditionsHold(block val.Value, request Request) (all fact.Answer, failed Condition) {
	if block.Unknown == true {
		return fact.Maybe, failed
	}
	all = fact.Yes
	for _, operator := range block.Keys() {
		if block.Get(operator).Unknown == true {
			all = min(all, fact.Maybe)
		}
		for _, key := range block.Get(operator).Keys() {
			condition := Condition{operator, key, listed(block.Get(operator, key))}
			all = min(all, condition.holds(request))
			if all == fact.No {
				return fact.No, condition
			}
		}
	}
	return all, failed
}

// holds tries each key of the request that the condition's may be. One with a hole may also be none of them.
func (c Condition) holds(request Request) fact.Answer {
	var answers []fact.Answer
	key := strings.ToLower(c.Key)
	for _, value := range c.valuesIn(request) {
		answers = append(answers, c.holdsFor(value, true))
	}
	switch isGlobal := strings.HasPrefix(key, "aws:") || strings.HasPrefix(key, "sts:"); {
	case strings.Contains(key, val.Hole):
		answers = append(answers, c.holdsFor("", false))
	case len(answers) == 0 && isGlobal && !request.lacks(key):
		return fact.Maybe // AWS adds many such keys to a request, and no plan shows their values
	case len(answers) == 0:
		return c.holdsFor("", false)
	}
	if slices.Min(answers) != slices.Max(answers) {
		return fact.Maybe
	}
	return answers[0]
}

func (c Condition) valuesIn(request Request) (values []string) {
	for name, value := range request.Context {
		if strings.EqualFold(name, c.Key) || mayBe(strings.ToLower(c.Key), strings.ToLower(name)) {
			values = append(values, value)
		}
	}
	return values
}

func mayBe(sketch, text string) bool {
	return strings.Contains(sketch, val.Hole) && like(strings.ReplaceAll(sketch, val.Hole, "*"), text)
}

var comparisons = map[string]func(wanted, value string) bool{
	"StringEquals":           func(wanted, value string) bool { return wanted == value },
	"StringEqualsIgnoreCase": strings.EqualFold,
	"StringLike":             like,
	"ArnEquals":              like,
	"ArnLike":                like,
}

func (c Condition) holdsFor(value string, present bool) fact.Answer {
	set, operator, hasSet := strings.Cut(c.Operator, ":")
	if !hasSet {
		set, operator = "", c.Operator
	}
	operator, ifExists := strings.CutSuffix(operator, "IfExists")
	if operator == "Null" {
		return anyOf(c.Values, func(wanted string) fact.Answer { return fact.AnswerOf((wanted == "true") != present) })
	}
	negated, compare := strings.Contains(operator, "Not"), comparisons[strings.Replace(operator, "Not", "", 1)]
	switch {
	case compare == nil || !slices.Contains([]string{"", "ForAnyValue", "ForAllValues"}, set):
		return fact.Maybe
	case !present:
		return fact.AnswerOf(ifExists || map[string]bool{"": negated, "ForAllValues": true}[set])
	case strings.Contains(value, val.Hole):
		return fact.Maybe
	}
	fits := anyOf(c.Values, func(wanted string) fact.Answer {
		if strings.Contains(wanted, "${") { // a policy variable
			return fact.Maybe
		}
		return fact.AnswerOf(compare(wanted, value))
	})
	if negated {
		return fits.Not()
	}
	return fits
}

// like matches IAM's wildcards: * for any run of characters, and ? for one.
func like(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && slices.Contains([]byte{'?', text[t]}, pattern[p]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// textOf spells a value as IAM does, which takes true and 1 for their texts.
func textOf(value val.Value) string { return fmt.Sprint(value.Data) }
