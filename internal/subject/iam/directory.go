package iam

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// TrustedBy lists the roles that trust an IAM OIDC provider on one side of the apply.
func (d *Directory) TrustedBy(issuer Issuer, side func(*fact.History[Principal]) *Principal) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(d.Trusting[issuer])), func(arn string) bool {
		return !slices.ContainsFunc(fact.ValueOr(side(d.Principals[arn])).Trusts, func(party string) bool {
			return strings.HasSuffix(party, "/"+issuer.Host)
		})
	})
}

// Directory holds the principals of a run, which belong to an account rather than to one cluster.
type Directory struct {
	// Principals is keyed by ARN, and Successors gives the ARN that a principal's resource has next.
	Principals fact.Histories[string, Principal]
	Successors map[string]string
	// Spellings lists, by identity, the full ARNs under which IAM has had a principal or will.
	Spellings map[string][]string
	// Trusting lists, by IAM OIDC provider, the roles that trust it on either side.
	Trusting map[Issuer][]string
	// LiveCallers lists who read the account.
	LiveCallers []Caller

	callers     map[*fact.Inventory][]Caller
	attachments map[string][]fact.Change[Attachment] // by the role's identity
	inline      map[string][]fact.Change[InlinePolicy]
	inlineLists map[string][]fact.Change[inlineList]
	policies    fact.Histories[policyKey, ManagedPolicy]
	keys        keyring
	run         fact.Run
	// parsed holds each document that was asked about, by its text.
	parsed map[string]authz.Policy
	// trustingRoles is worked out when it is first asked for.
	trustingRoles map[string][]string
	// altersAny is true when the run changes any role, policy or key, and altersTrust when it saves a trust policy.
	altersAny, altersTrust bool
	// renews is true when any principal is recreated.
	renews bool
}

// Issuer is an IAM OIDC provider.
type Issuer struct {
	// Host is its URL without the scheme, as trust policies spell it.
	Host    string
	Account string
}

// NewDirectory joins what the inventories say about IAM.
func NewDirectory(run fact.Run) *Directory {
	d := &Directory{
		Principals: fact.Histories[string, Principal]{}, Successors: map[string]string{},
		Spellings: map[string][]string{},
		Trusting:  map[Issuer][]string{}, callers: map[*fact.Inventory][]Caller{},
		attachments: map[string][]fact.Change[Attachment]{},
		inline:      map[string][]fact.Change[InlinePolicy]{},
		inlineLists: map[string][]fact.Change[inlineList]{},
		policies: fact.HistoriesOf(fact.Everywhere[ManagedPolicy](run), func(p *ManagedPolicy) policyKey {
			return keyOfPolicy(p.ARN)
		}),
		keys: newKeyring(run), run: run, parsed: map[string]authz.Policy{},
	}
	for _, inv := range run {
		if inv.Origin == eks.FromLive {
			d.LiveCallers = fact.All[Caller](inv)
		} else {
			d.callers[inv] = fact.All[Caller](inv)
		}
		for _, change := range fact.Objects[Principal](inv) {
			d.addPrincipal(change)
		}
		for _, change := range fact.Objects[Attachment](inv) {
			fact.Split(change, func(a *Attachment) string { return iamarn.Identity(a.Role) },
				fact.AppendTo(d.attachments))
		}
		for _, change := range fact.Objects[InlinePolicy](inv) {
			fact.Split(change, func(p *InlinePolicy) string { return iamarn.Identity(p.Role) }, fact.AppendTo(d.inline))
		}
		for _, change := range fact.Objects[inlineList](inv) {
			fact.Split(change, func(l *inlineList) string { return iamarn.Identity(l.Role) },
				fact.AppendTo(d.inlineLists))
		}
	}
	d.altersAny = alters[Principal](run) || alters[Attachment](run) || alters[InlinePolicy](run) ||
		alters[inlineList](run) || alters[ManagedPolicy](run) || alters[KeyPolicy](run) || alters[keyGrant](run) ||
		alters[keyAlias](run)
	for arn, h := range d.Principals {
		d.altersTrust = d.altersTrust || h.Addition() != nil || h.Find(savesTrust) != nil
		d.renews = d.renews || d.RecreatedFrom(arn) != ""
	}
	return d
}

func (d *Directory) addPrincipal(change fact.Change[Principal]) {
	if fact.IsLive(change) && change.Before.Missing && d.Principals[change.Before.ARN].Addition() != nil {
		return // a plan creates it, so its absence is no news
	}
	if fact.IsLookup(change.Resource) {
		change.Resource = change.Unaddressed()
	}
	if change.Before != nil && change.After != nil && change.Before.ARN != change.After.ARN {
		d.Successors[change.Before.ARN] = change.After.ARN
	}
	fact.Split(change, func(p *Principal) string { return p.ARN }, func(arn string, half fact.Change[Principal]) {
		d.Principals.File(arn, half)
		if cmp.Or(half.After, half.Before).Missing {
			return
		}
		fact.AddOnce(d.Spellings, iamarn.Identity(arn), arn)
		for _, party := range slices.Concat(fact.ValueOr(half.Before).Trusts, fact.ValueOr(half.After).Trusts) {
			if _, host, ok := strings.Cut(party, ":oidc-provider/"); ok {
				fact.AddOnce(d.Trusting, Issuer{Host: host, Account: iamarn.Parse(arn).Account}, arn)
			}
		}
	})
}

// SoleCaller returns the one identity that a plan acts as in an account. Where it shows none, a live read may.
func (d *Directory) SoleCaller(home *fact.Inventory, account string) Caller {
	callers := d.callers[home]
	if len(callers) == 0 {
		callers = d.LiveCallers
	}
	var sole Caller
	for _, caller := range callers {
		switch {
		case account != "" && !strings.Contains(caller.ARN, ":"+account+":"):
		case sole.ARN == "":
			sole = caller
		case iamarn.Identity(sole.ARN) != iamarn.Identity(caller.ARN):
			return Caller{}
		}
	}
	return sole
}

// Exists reports on which sides a principal is there. One that no inventory holds is taken to be.
func (d *Directory) Exists(arn string) eks.Presence {
	h := d.Principals[arn]
	if h == nil {
		there := d.Namesake(arn) == ""
		return eks.Presence{Before: there, After: there}
	}
	before, after := h.Before(), h.After()
	return eks.Presence{Before: before != nil && !before.Missing, After: after != nil && !after.Missing}
}

// Namesake returns the ARN that a principal's name really has, where that is not the given one.
func (d *Directory) Namesake(arn string) string {
	if kind := iamarn.Parse(arn).Kind; kind != iamarn.Role && kind != iamarn.User {
		return ""
	}
	for _, other := range d.Spellings[iamarn.Identity(arn)] {
		if !strings.EqualFold(other, arn) && d.Principals[other].After() != nil {
			return other
		}
	}
	return ""
}

// IsStandIn reports whether an ARN stands in for that of a principal whose name the apply makes up.
func (d *Directory) IsStandIn(arn string) bool {
	return fact.ValueOr(d.Principals[arn].After()).StandIn
}
