// Package authz evaluates IAM policies: of roles, of their boundaries, of trust and of keys. A policy may have unknown
// parts, so every answer is yes, no or maybe.
package authz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Policy is a document, taken apart. What is unknown of any text in it is a val.Hole.
type Policy []Statement

// The effects.
const (
	Allow = "Allow"
	Deny  = "Deny"
)

// Statement is one statement of a policy.
type Statement struct {
	// Position counts from 0.
	Position           int
	Sid, Effect        string
	Actions, Resources Element
	Conditions         []Condition

	principal    val.Value
	notPrincipal bool
	// folded holds the actions in lower case.
	folded []string
	// moreConditions is true when there may be others, which are unknown.
	moreConditions bool
	// hasVariables is false in the language of 2008, which takes ${...} as it is written.
	hasVariables bool
}

// Element is the actions or resources of a statement. Not is true for NotAction and NotResource.
type Element struct {
	Patterns []string
	Not      bool
}

// Unseen stands for a policy that is out of sight. It may allow anything, and is taken to deny nothing.
var Unseen = Policy{{
	Effect: Allow, Actions: Element{Patterns: []string{val.Hole}}, folded: []string{val.Hole},
	Resources: Element{Patterns: []string{"*"}}, principal: val.Value{Unknown: true},
}}

// Parse takes a document apart. Whatever IAM would refuse allows nothing.
func Parse(document val.Value) Policy {
	version := document.Get("Version")
	statements := Statements(document)
	policy := make(Policy, len(statements))
	for i, statement := range statements {
		policy[i] = parseStatement(statement)
		policy[i].Position, policy[i].hasVariables = i, version.Text() == "2012-10-17" || !version.Known()
	}
	return policy
}

// Statements lists the statements of a document. An unknown document counts as one unknown statement.
func Statements(document val.Value) []val.Value { return listed(document.Get("Statement")) }

func parseStatement(from val.Value) Statement {
	s := Statement{
		Sid: from.Get("Sid").Text(), Effect: textOf(from.Get("Effect")),
		Actions: parseElement(from, "Action"), Resources: parseElement(from, "Resource"),
	}
	if len(s.Resources.Patterns) == 0 { // a trust policy has none
		s.Resources = Element{Patterns: []string{"*"}}
	}
	for _, action := range s.Actions.Patterns {
		s.folded = append(s.folded, strings.ToLower(action))
	}
	s.principal, s.notPrincipal = eitherWay(from, "Principal")
	block := from.Get("Condition")
	s.moreConditions = block.Unknown == true
	for _, operator := range block.Keys() {
		s.moreConditions = s.moreConditions || block.Get(operator).Unknown == true
		for _, key := range block.Get(operator).Keys() {
			s.Conditions = append(s.Conditions, Condition{operator, key, listed(block.Get(operator, key))})
		}
	}
	return s
}

func parseElement(statement val.Value, name string) (element Element) {
	patterns, not := eitherWay(statement, name)
	for _, pattern := range listed(patterns) {
		element.Patterns = append(element.Patterns, textOf(pattern))
	}
	element.Not = not
	return element
}

// eitherWay returns an element, or else its negation, such as NotAction.
func eitherWay(statement val.Value, name string) (element val.Value, not bool) {
	if negated := statement.Get("Not" + name); statement.Unknown != true && len(listed(negated)) > 0 {
		return negated, true
	}
	return statement.Get(name), false
}

// listed reads what may be one value or a list of them.
func listed(value val.Value) []val.Value {
	if _, isList := value.Data.([]any); isList || !value.Set() {
		return value.Items()
	}
	return []val.Value{value}
}

// textOf spells a value as IAM does, which takes true and 1 for their texts.
func textOf(value val.Value) string {
	if _, isText := value.Data.(string); isText || !value.Known() {
		return value.Outline()
	}
	return fmt.Sprint(value.Data)
}

// IsBlind reports whether nothing tells what the statement does, or to which actions.
func (s *Statement) IsBlind() bool {
	return hasHole(s.Effect) || slices.ContainsFunc(s.folded, hasHole)
}

// IsBlind reports whether some statement is.
func (p Policy) IsBlind() bool {
	return slices.ContainsFunc(p, func(s Statement) bool { return s.IsBlind() })
}

// Same reports whether two statements say the same, whatever the order of their lists.
func (s *Statement) Same(other *Statement) bool {
	same := func(a, b Element) bool {
		return a.Not == b.Not &&
			slices.Equal(slices.Sorted(slices.Values(a.Patterns)), slices.Sorted(slices.Values(b.Patterns)))
	}
	return s.Sid == other.Sid && s.Effect == other.Effect && same(s.Actions, other.Actions) &&
		same(s.Resources, other.Resources) && implies(s.Conditions, other.Conditions) &&
		implies(other.Conditions, s.Conditions)
}

// ResourcesOf lists the patterns of the resources on which the policy allows an action.
func (p Policy) ResourcesOf(action string) (patterns []string) {
	for i := range p {
		if s := &p[i]; s.Effect == Allow && !s.Resources.Not && s.hasAction(strings.ToLower(action)) == fact.Yes {
			patterns = append(patterns, s.Resources.Patterns...)
		}
	}
	return patterns
}
