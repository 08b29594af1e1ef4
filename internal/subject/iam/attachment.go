package iam

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam/managed"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Attachment ties a managed policy to a role.
type Attachment struct {
	Role string
	// Policy is UnknownPolicy when nothing reveals it.
	Policy string
}

const (
	// UnknownPolicy stands for a policy that is not known until the apply.
	UnknownPolicy = "unknown"
	// UnlistedPolicies stands for whatever a role has besides those that a new exclusive list names.
	UnlistedPolicies = "unlisted"
)

const exclusiveListType = "aws_iam_role_policy_attachments_exclusive"

// AttachedPolicy returns the policy_arn of a resource, or UnknownPolicy.
func AttachedPolicy(s reading.Side) string { return policyARNAt(s, "policy_arn") }

// readAttachmentLists reads resources that each hold several attachments.
func readAttachmentLists(rd *reading.Reader, resourceType string, list func(reading.Side) []Attachment) {
	for _, change := range reading.Changes(rd, rd.Managed(resourceType), func(s reading.Side) *[]Attachment {
		return new(list(s))
	}) {
		var before, after []Attachment
		if change.Before != nil {
			before = *change.Before
		}
		if change.After != nil {
			after = *change.After
		} else if resourceType == exclusiveListType {
			continue // destroying it detaches nothing
		}
		for _, attachment := range slices.Concat(before, after) {
			one := fact.Change[Attachment]{Resource: change.Resource}
			if slices.Contains(before, attachment) {
				one.Before = &attachment
			}
			if slices.Contains(after, attachment) {
				one.After = &attachment
			}
			fact.Add(rd.Found, one)
		}
	}
}

// Policies returns a role's managed policies. A role that is recreated starts with none.
func (d *Directory) Policies(arn string) []eks.IAMPolicy {
	role := d.Principals[arn]
	all := fact.HistoriesOf(ofRole(d, d.attachments, arn), func(a *Attachment) string { return a.Policy })
	before, after := d.ownPolicies(arn)
	for _, policy := range slices.Concat(before.Policies, after.Policies) {
		if all[policy] == nil {
			all.File(policy,
				ownPolicy(role, slices.Contains(before.Policies, policy), slices.Contains(after.Policies, policy)))
		}
	}
	detachUnlisted(all)
	var policies []eks.IAMPolicy
	for _, policy := range slices.Sorted(maps.Keys(all)) {
		h := all[policy]
		stays := h.After() != nil && !h.Undone()
		if role.Renewed() {
			stays = h.Addition() != nil && !h.Undone()
		}
		if after.SetsPolicies && role.Holder().Action != op.None &&
			slices.Contains(before.Policies, policy) != slices.Contains(after.Policies, policy) {
			stays = slices.Contains(after.Policies, policy)
		}
		policies = append(policies, eks.IAMPolicy{
			ARN: policy, Name: policy[strings.LastIndexByte(policy, '/')+1:],
			AWSManaged: managed.IsAWS(policy),
			Unknown:    policy == UnknownPolicy, Holding: h.Holding(),
			Presence: eks.Presence{
				Before: h.Before() != nil || h.Holder().Vanished, After: stays && d.Exists(arn).After,
			},
		})
	}
	return policies
}

// ofRole returns the changes that are filed under a role's identity.
func ofRole[T any](d *Directory, byRole map[string][]T, arn string) []T {
	changes := byRole[iamarn.Identity(arn)]
	if open := iamarn.Parse(arn); open.Account != iamarn.AnyAccount {
		// A state of attachments alone names no account. One that makes its own role of that name means that one.
		open.Account = iamarn.AnyAccount
		if d.Spellings[iamarn.Identity(open.String())] == nil {
			changes = slices.Concat(changes, byRole[iamarn.Identity(open.String())])
		}
	}
	return changes
}

// ownPolicies returns a role on each side, as the origin that lists its policies has it.
func (d *Directory) ownPolicies(arn string) (before, after Principal) {
	role, former := d.Principals[arn], d.Principals[cmp.Or(d.RecreatedFrom(arn), arn)]
	before = fact.ValueOr(former.Before())
	if listing := former.Find(func(c fact.Change[Principal]) bool {
		return c.Before != nil && c.Before.ListsPolicies
	}); listing != nil {
		before = *listing.Before
	}
	if role.Addition() == nil && !role.IsChanged() {
		return before, before
	}
	return before, fact.ValueOr(role.After())
}

// detachUnlisted lets a new exclusive list take away each policy that it does not name.
func detachUnlisted(all fact.Histories[string, Attachment]) {
	list := all[UnlistedPolicies].Removal()
	if list == nil {
		return
	}
	delete(all, UnlistedPolicies)
	isList := func(c fact.Change[Attachment]) bool {
		return c.Plan == list.Plan && c.Address == list.Address
	}
	for policy, h := range all {
		if h.Before() != nil && h.Find(isList) == nil {
			all.File(policy, fact.Change[Attachment]{Resource: list.Resource, Before: h.Before()})
		}
	}
}

// ownPolicy describes a policy that only the role's own managed_policy_arns shows.
func ownPolicy(role *fact.History[Principal], before, after bool) fact.Change[Attachment] {
	attachment := &Attachment{}
	change := fact.Change[Attachment]{
		Resource: fact.Doing(role.Holder(), op.None), Before: attachment, After: attachment,
	}
	change.CreateFirst = false
	startsWithout := !before || role.Renewed()
	switch sets := fact.ValueOr(role.After()).SetsPolicies; {
	case after && startsWithout:
		change.Action = op.Create
		if !before {
			change.Before = nil
		}
	case !after && sets:
		change.Action, change.After = op.Delete, nil
	}
	return change
}
