package iam

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// RecreatedFrom returns the ARN of the principal that a new one takes its name from, or "". IAM knows a principal by
// its name, so the two ARNs may differ in path or letter case.
func (d *Directory) RecreatedFrom(arn string) string {
	if !d.Principals[arn].Renewed() {
		return ""
	}
	return d.spellingThat(arn, func(h *fact.History[Principal]) bool { return h.Removal() != nil })
}

// RecreatedAs is the reverse of RecreatedFrom.
func (d *Directory) RecreatedAs(arn string) string {
	if d.Principals[arn].Removal() == nil {
		return ""
	}
	return d.spellingThat(arn, (*fact.History[Principal]).Renewed)
}

// spellingThat returns the first ARN of a principal's name whose history passes, starting with the given one.
func (d *Directory) spellingThat(arn string, passes func(*fact.History[Principal]) bool) string {
	for _, spelling := range slices.Concat([]string{arn}, d.Spellings[iamarn.Identity(arn)]) {
		if passes(d.Principals[spelling]) {
			return spelling
		}
	}
	return ""
}

// LostPolicies lists the attachments and inline policies that stay in the state while their role is recreated.
func (d *Directory) LostPolicies(arn string) []eks.IAMPolicy {
	lost := slices.DeleteFunc(d.Policies(arn), func(p eks.IAMPolicy) bool {
		return !p.Before || p.After || p.Action == op.Delete
	})
	for _, change := range d.inline[iamarn.Identity(arn)] {
		if change.Before != nil && !change.Action.Removes() {
			lost = append(lost, eks.IAMPolicy{
				Name: change.Before.Name, Holding: fact.HeldBy(change.Resource), Presence: eks.Presence{Before: true},
			})
		}
	}
	return lost
}

// TrustPolicy returns a role's trust policy on one side of the apply, if anything shows it.
func (d *Directory) TrustPolicy(arn string, isAfter bool) (document val.Value, inSight bool) {
	h := d.Principals[arn]
	if changed := h.Find(func(c fact.Change[Principal]) bool {
		return c.After != nil && c.Action != op.None
	}); isAfter && changed != nil {
		return changed.After.TrustPolicy.Document(), true
	}
	if shown := h.Find(func(c fact.Change[Principal]) bool {
		return c.Before != nil && c.Before.TrustPolicy.Set()
	}); shown != nil {
		return shown.Before.TrustPolicy.Document(), true
	}
	return val.Value{}, false
}

// TrustOf says what the plans do to who may assume a role. The services are those that its uses need.
func (d *Directory) TrustOf(arn string, services []string) (change eks.Trust) {
	action := d.Principals[arn].Holder().Action
	if action == op.None && !d.renews {
		return change
	}
	before, wasInSight := d.TrustPolicy(arn, false)
	after, _ := d.TrustPolicy(arn, true)
	if !wasInSight || !d.Exists(arn).After {
		return change
	}
	for _, service := range services {
		request := authz.Request{
			Action: "sts:AssumeRole", Kind: "Service",
			Callers: []string{service + ".amazonaws.com", service + ".amazonaws.com.cn"},
		}
		if authz.Evaluate(before, request).Answer != fact.No && authz.Evaluate(after, request).Answer == fact.No {
			change.LostService = request.Callers[0]
		}
	}
	former, _ := authz.Parties(before, "AWS", "Federated", "Service")
	kept, complete := authz.Parties(after, "AWS", "Federated", "Service")
	isKept := func(party string) bool { return isAmong(party, kept) || slices.Contains(kept, d.RecreatedAs(party)) }
	if complete && !slices.ContainsFunc(former, isKept) {
		change.LostAll = former
	}
	// IAM stores a principal by its ID, and looks the name up again only when the policy is saved.
	if isSaved := action.Adds() || d.Principals[arn].Find(savesTrust) != nil; !isSaved {
		change.Recreated = slices.DeleteFunc(kept, func(party string) bool { return d.RecreatedAs(party) == "" })
	}
	if before.Secret() || after.Secret() {
		change.LostAll, change.Recreated = redact.List(change.LostAll), redact.List(change.Recreated)
	}
	return change
}

func savesTrust(c fact.Change[Principal]) bool {
	return c.Action == op.Update && c.Before.TrustPolicy.Outline() != c.After.TrustPolicy.Outline()
}

// isAmong also holds for a party whose whole account is trusted, and for an account of which some principal is.
func isAmong(party string, parties []string) bool {
	account := func(party string) (id string, isWhole bool) {
		if !strings.HasPrefix(party, "arn:") {
			return party, true
		}
		parsed := iamarn.Parse(party)
		return parsed.Account, parsed.Kind == iamarn.Root
	}
	own, ownIsWhole := account(party)
	return slices.ContainsFunc(parties, func(other string) bool {
		id, isWhole := account(other)
		eitherIsWhole := isWhole || ownIsWhole
		sharesAccount := eitherIsWhole && id == own
		return sharesAccount || other == "*" || party == "*" || authz.SameParty(party, other)
	})
}

// TrustingRole lists the roles whose trust policy names a role, or an account's root, after the apply.
func (d *Directory) TrustingRole(arn string) []string {
	if d.trustingRoles == nil {
		d.trustingRoles = map[string][]string{}
		for role, h := range d.Principals {
			if !strings.Contains(fact.ValueOr(h.After()).TrustPolicy.Outline(), `"AWS"`) {
				continue
			}
			policy, _ := d.TrustPolicy(role, true)
			parties, _ := authz.Parties(policy, "AWS")
			for _, party := range parties {
				d.trustingRoles[party] = append(d.trustingRoles[party], role)
			}
		}
	}
	return d.trustingRoles[arn]
}
