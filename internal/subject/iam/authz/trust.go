// Package authz evaluates the trust policies of IAM roles. A policy may have unknown parts, so every answer is yes, no
// or maybe.
package authz

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Request is an attempt to assume a role.
type Request struct {
	Action string
	// Kind is AWS, Service or Federated, and Callers lists the names under which a policy may know the caller.
	// An account of "*" in one fits any.
	Kind    string
	Callers []string
	// Context holds the condition keys that the request has. A value of val.Hole is not known.
	Context map[string]string
	// Lacks holds the beginnings of the keys that the request is known not to have.
	Lacks []string
}

func (r Request) lacks(key string) bool {
	return slices.ContainsFunc(r.Lacks, func(start string) bool {
		return strings.HasPrefix(strings.ToLower(key), strings.ToLower(start))
	})
}

// Stage says how far a request got with the statement that fitted it best.
type Stage int

// The stages.
const (
	OtherPrincipal Stage = iota
	OtherAction
	FailedCondition
	Denied
)

// Decision is the answer to a request and, for a refusal, its reason.
type Decision struct {
	fact.Answer
	Stage Stage
	// Failed is the condition that does not hold.
	Failed Condition
	// HasKey is true when the request has that condition's key, or may have. LacksKey is true when its Lacks has it.
	HasKey, LacksKey bool
}

// Statements lists the statements of a document. An unknown document counts as one unknown statement.
func Statements(document val.Value) []val.Value { return listed(document.Get("Statement")) }

// listed reads what may be one value or a list of them.
func listed(value val.Value) []val.Value {
	if _, isList := value.Data.([]any); isList || !value.Set() {
		return value.Items()
	}
	return []val.Value{value}
}

// Evaluate says whether a policy allows a request: some statement must allow it, and none deny it.
func Evaluate(document val.Value, request Request) Decision {
	allowed, denied, closest := fact.No, fact.No, Decision{}
	for _, statement := range Statements(document) {
		fit := match(statement, request)
		switch effect := statement.Get("Effect"); {
		case !effect.Known():
			allowed, denied = max(allowed, min(fit.Answer, fact.Maybe)), max(denied, min(fit.Answer, fact.Maybe))
		case effect.Text() == "Deny":
			denied = max(denied, fit.Answer)
		case effect.Text() == "Allow":
			allowed = max(allowed, fit.Answer)
			if fit.Stage > closest.Stage {
				closest = fit
			}
		}
	}
	if denied == fact.Yes {
		return Decision{Answer: fact.No, Stage: Denied}
	}
	closest.Answer = min(allowed, denied.Not())
	return closest
}

func match(statement val.Value, request Request) Decision {
	principal := eitherWay(statement, "Principal", func(element val.Value) fact.Answer {
		return names(element, request)
	})
	if principal == fact.No {
		return Decision{Stage: OtherPrincipal}
	}
	action := eitherWay(statement, "Action", func(element val.Value) fact.Answer {
		return anyOf(listed(element), func(pattern string) fact.Answer {
			return fact.AnswerOf(like(strings.ToLower(pattern), strings.ToLower(request.Action)))
		})
	})
	if action == fact.No {
		return Decision{Stage: OtherAction}
	}
	conditions, failed := conditionsHold(statement.Get("Condition"), request)
	return Decision{
		Answer: min(principal, action, conditions), Stage: FailedCondition, Failed: failed,
		HasKey: len(failed.valuesIn(request)) > 0, LacksKey: request.lacks(failed.Key),
	}
}

// eitherWay tests an element, or else its negation, such as NotAction.
func eitherWay(statement val.Value, element string, test func(val.Value) fact.Answer) fact.Answer {
	if negated := statement.Get("Not" + element); negated.Set() {
		return test(negated).Not()
	}
	return test(statement.Get(element))
}

func names(principal val.Value, request Request) fact.Answer {
	switch {
	case principal.Unknown == true || slices.Contains(principal.Keys(), val.Hole):
		return fact.Maybe
	case principal.Text() == "*" || principal.Get("*").Set():
		return fact.Yes
	}
	named := listed(principal.Get(request.Kind))
	if slices.ContainsFunc(listed(principal.Get("AWS")), func(party val.Value) bool { return party.Text() == "*" }) {
		return fact.Yes
	}
	return anyOf(named, func(party string) fact.Answer {
		return fact.AnswerOf(slices.ContainsFunc(request.Callers, func(caller string) bool {
			return SameParty(party, caller)
		}))
	})
}

// SameParty compares two principals of a policy. An account that no plan reveals is "*", and fits any.
func SameParty(a, b string) bool {
	x, y := strings.SplitN(a, ":", 6), strings.SplitN(b, ":", 6)
	if len(x) < 6 || len(y) < 6 {
		return a == b
	}
	sameAccount := x[4] == y[4] || x[4] == "*" || y[4] == "*"
	return sameAccount && x[5] == y[5]
}

func anyOf(values []val.Value, test func(string) fact.Answer) fact.Answer {
	found := fact.No
	for _, value := range values {
		if value.Known() {
			found = max(found, test(textOf(value)))
		} else {
			found = max(found, fact.Maybe)
		}
	}
	return found
}

// Parties lists whom a policy allows anything, and reports whether that is all of them.
func Parties(document val.Value, kinds ...string) (parties []string, complete bool) {
	for _, statement := range Statements(document) {
		if statement.Get("Effect").Text() == "Deny" {
			continue
		}
		principal := statement.Get("Principal")
		if principal.Text() == "*" {
			parties = append(parties, "*")
		}
		for _, kind := range kinds {
			for _, party := range principal.Get(kind).Leaves() {
				parties = append(parties, party.Text())
			}
		}
	}
	return parties, !slices.ContainsFunc(Statements(document), func(statement val.Value) bool {
		return !statement.Get("Principal").Known()
	})
}
