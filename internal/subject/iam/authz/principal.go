package authz

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

func (s *Statement) names(request Request) fact.Answer {
	if request.Kind == "" {
		return fact.Yes
	}
	return negatedIf(s.notPrincipal, names(s.principal, request))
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
