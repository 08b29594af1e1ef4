package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

// directory holds what belongs to an account rather than to one cluster.
type directory struct {
	principals histories[string, inventory.Principal]
	successors map[string]string
	// spellings lists, by identity, the full ARNs under which IAM has had a principal or will.
	spellings   map[string][]string
	attachments map[string][]inventory.Change[inventory.Attachment] // by the role's identity
	looseUses   map[string][]inventory.Change[inventory.Use]        // likewise
	// trusting lists, by IAM OIDC provider, the roles that trust it on either side.
	trusting map[inventory.Issuer][]string
	// leavingIssuers lists, by host, the IAM OIDC providers that are destroyed.
	leavingIssuers map[string][]inventory.Issuer
	keys           histories[string, inventory.Key]
	issuers        histories[inventory.Issuer, inventory.Issuer]
	callers        map[string][]inventory.Caller // by plan; those of a live read are under ""
	natAddresses   map[string][]string           // by VPC
}

func newDirectory(inventories []*inventory.Inventory) *directory {
	d := &directory{
		principals: histories[string, inventory.Principal]{}, successors: map[string]string{}, spellings: map[string][]string{},
		attachments: map[string][]inventory.Change[inventory.Attachment]{}, looseUses: map[string][]inventory.Change[inventory.Use]{},
		trusting: map[inventory.Issuer][]string{}, leavingIssuers: map[string][]inventory.Issuer{}, keys: histories[string, inventory.Key]{}, issuers: histories[inventory.Issuer, inventory.Issuer]{},
		callers: map[string][]inventory.Caller{}, natAddresses: map[string][]string{},
	}
	for _, inv := range inventories {
		d.callers[inv.Plan.Path] = inv.Callers
		for vpc, addresses := range inv.NATAddresses {
			d.natAddresses[vpc] = append(d.natAddresses[vpc], addresses...)
		}
		for _, change := range inv.Principals {
			d.addPrincipal(change)
		}
		for _, change := range inv.Attachments {
			split(change, func(a *inventory.Attachment) string { return iam.Identity(a.Role) }, appendTo(d.attachments))
		}
		for _, change := range inv.Uses {
			if isLoose(change) {
				split(change, func(u *inventory.Use) string { return iam.Identity(u.Role) }, appendTo(d.looseUses))
			}
		}
		for _, change := range inv.Keys {
			split(change, func(k *inventory.Key) string { return k.ARN }, d.keys.file)
		}
		for _, change := range inv.Issuers {
			split(change, func(i *inventory.Issuer) inventory.Issuer { return *i }, d.issuers.file)
			if change.Action.Removes() {
				addOnce(d.leavingIssuers, change.Before.Host, *change.Before)
			}
		}
	}
	return d
}

func appendTo[T any](lists map[string][]T) func(string, T) {
	return func(key string, item T) { lists[key] = append(lists[key], item) }
}

func addOnce[K, T comparable](lists map[K][]T, key K, item T) {
	if !slices.Contains(lists[key], item) {
		lists[key] = append(lists[key], item)
	}
}

func (d *directory) addPrincipal(change inventory.Change[inventory.Principal]) {
	if isLive(change) && change.Before.Missing && d.principals[change.Before.ARN].addition() != nil {
		return // a plan creates it, so its absence is no news
	}
	if isLookup(change.Resource) {
		change.Address = ""
	}
	if change.Before != nil && change.After != nil && change.Before.ARN != change.After.ARN {
		d.successors[change.Before.ARN] = change.After.ARN
	}
	split(change, func(p *inventory.Principal) string { return p.ARN }, func(arn string, half inventory.Change[inventory.Principal]) {
		d.principals.file(arn, half)
		if cmp.Or(half.After, half.Before).Missing {
			return
		}
		addOnce(d.spellings, iam.Identity(arn), arn)
		for _, party := range slices.Concat(valueOr(half.Before).Trusts, valueOr(half.After).Trusts) {
			if _, host, ok := strings.Cut(party, ":oidc-provider/"); ok {
				addOnce(d.trusting, inventory.Issuer{Host: host, Account: iam.Parse(arn).Account}, arn)
			}
		}
	})
}

// soleCaller returns the one identity that a plan acts as in an account. Where it shows none, a live read may.
func (d *directory) soleCaller(home *inventory.Inventory, account string) inventory.Caller {
	callers := d.callers[""]
	if home != nil && len(home.Callers) > 0 {
		callers = home.Callers
	}
	var sole inventory.Caller
	for _, caller := range callers {
		switch {
		case account != "" && !strings.Contains(caller.ARN, ":"+account+":"):
		case sole.ARN == "":
			sole = caller
		case iam.Identity(sole.ARN) != iam.Identity(caller.ARN):
			return inventory.Caller{}
		}
	}
	return sole
}

// exists reports on which sides a principal is there. One that no inventory holds is taken to be.
func (d *directory) exists(arn string) Presence {
	h := d.principals[arn]
	if h == nil {
		there := d.namesake(arn) == ""
		return Presence{there, there}
	}
	before, after := h.before(), h.after()
	return Presence{before != nil && !before.Missing, after != nil && !after.Missing}
}

// namesake returns the ARN that a principal's name really has, where that is not the given one.
func (d *directory) namesake(arn string) string {
	if kind := iam.Parse(arn).Kind; kind != iam.Role && kind != iam.User {
		return ""
	}
	for _, other := range d.spellings[iam.Identity(arn)] {
		if !strings.EqualFold(other, arn) && d.principals[other].after() != nil {
			return other
		}
	}
	return ""
}

// policies returns a role's managed policies. A role that is recreated starts with none.
func (d *directory) policies(arn string) []IAMPolicy {
	role := d.principals[arn]
	attachments := d.attachments[iam.Identity(arn)]
	if open := iam.Parse(arn); open.Account != iam.AnyAccount {
		// A state of attachments alone names no account. One that makes its own role of that name means that one.
		if open.Account = iam.AnyAccount; d.spellings[iam.Identity(open.String())] == nil {
			attachments = slices.Concat(attachments, d.attachments[iam.Identity(open.String())])
		}
	}
	all := historiesOf(attachments, func(a *inventory.Attachment) string { return a.Policy })
	before, after := valueOr(role.before()), valueOr(role.after())
	for _, policy := range slices.Concat(before.Policies, after.Policies) {
		if all[policy] == nil {
			all.file(policy, ownPolicy(role, slices.Contains(before.Policies, policy), slices.Contains(after.Policies, policy)))
		}
	}
	detachUnlisted(all)
	var policies []IAMPolicy
	for _, policy := range slices.Sorted(maps.Keys(all)) {
		h := all[policy]
		stays := h.after() != nil && !h.undone() && !role.renewed() || h.addition() != nil && role.renewed() && !h.undone()
		if after.SetsPolicies && role.holding().Action != planparse.None && slices.Contains(before.Policies, policy) != slices.Contains(after.Policies, policy) {
			stays = slices.Contains(after.Policies, policy)
		}
		policies = append(policies, IAMPolicy{
			ARN: policy, Name: policy[strings.LastIndexByte(policy, '/')+1:], AWSManaged: strings.Contains(policy, ":iam::aws:policy/"),
			Holding: h.holding(), Presence: Presence{h.before() != nil || h.holding().Vanished, stays && d.exists(arn).After},
		})
	}
	return policies
}

// detachUnlisted lets a new exclusive list take away each policy that it does not name.
func detachUnlisted(all histories[string, inventory.Attachment]) {
	list := all[inventory.UnlistedPolicies].removal()
	if list == nil {
		return
	}
	delete(all, inventory.UnlistedPolicies)
	isList := func(c inventory.Change[inventory.Attachment]) bool {
		return c.Plan == list.Plan && c.Address == list.Address
	}
	for policy, h := range all {
		if h.before() != nil && h.find(isList) == nil {
			all.file(policy, inventory.Change[inventory.Attachment]{Resource: list.Resource, Before: h.before()})
		}
	}
}

// ownPolicy describes a policy that only the role's own managed_policy_arns shows.
func ownPolicy(role *history[inventory.Principal], before, after bool) inventory.Change[inventory.Attachment] {
	attachment := &inventory.Attachment{}
	change := inventory.Change[inventory.Attachment]{Resource: doing(role.holding().Resource, planparse.None), Before: attachment, After: attachment}
	change.CreateFirst = false
	switch sets := valueOr(role.after()).SetsPolicies; {
	case after && (!before || role.renewed()):
		change.Action = planparse.Create
		if !before {
			change.Before = nil
		}
	case !after && sets:
		change.Action, change.After = planparse.Delete, nil
	}
	return change
}
