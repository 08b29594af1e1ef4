package cluster

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
)

// Supports holds what clusters rest on and an account owns.
type Supports struct {
	iam     *iam.Directory
	issuers fact.Histories[iam.Issuer, iam.Issuer]
	// leavingIssuers lists, by host, the IAM OIDC providers that are destroyed.
	leavingIssuers    map[string][]iam.Issuer
	natByVPC          map[string][]string
	identityProviders Members[IdentityProvider]
}

// NewSupports joins them.
func NewSupports(run fact.Run, index *Index, directory *iam.Directory) *Supports {
	issuers := fact.Everywhere[iam.Issuer](run)
	all := &Supports{
		iam:               directory,
		identityProviders: MembersOf[IdentityProvider](run, index),
		issuers:           fact.HistoriesOf(issuers, func(i *iam.Issuer) iam.Issuer { return *i }),

		leavingIssuers: map[string][]iam.Issuer{}, natByVPC: map[string][]string{},
	}
	for _, change := range issuers {
		if change.Action.Removes() {
			fact.AddOnce(all.leavingIssuers, change.Before.Host, *change.Before)
		}
	}
	for _, nat := range fact.Gathered[natAddress](run) {
		all.natByVPC[nat.vpc] = append(all.natByVPC[nat.vpc], nat.address)
	}
	return all
}

// NATAddresses returns those of the cluster's VPC, from any plan. Failing that, the cluster's own plan may
// hold the way out, as with a VPC for egress.
func (all *Supports) NATAddresses(c *Joined) []string {
	vpc := fact.ValueOr(c.Own().Before()).VPC
	addresses := all.natByVPC[vpc]
	if noneInVPC := vpc == "" || len(addresses) == 0; noneInVPC && c.Home != nil {
		addresses = nil
		for _, nat := range fact.All[natAddress](c.Home) {
			addresses = append(addresses, nat.address)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

// Dependencies lists the identity providers that a cluster rests on.
func (all *Supports) Dependencies(c *Joined) []eks.Dependency {
	described := c.Core
	var dependencies []eks.Dependency
	own := OwnIssuer(described)
	// Other accounts can register the issuer too. Theirs matter only when they go.
	for _, issuer := range slices.Concat([]iam.Issuer{own},
		slices.DeleteFunc(slices.Clone(all.leavingIssuers[own.Host]), func(i iam.Issuer) bool { return i == own })) {
		if h := all.issuers[issuer]; h != nil && issuer.Host != "" {
			irsa := Dependency("irsa", issuer.Host, h, func(iam.Issuer, bool) eks.DependencyState {
				return eks.DependencyState{Issuer: described.Before.Issuer}
			})
			irsa.Before.TrustedBy = all.iam.TrustedBy(issuer, (*fact.History[iam.Principal]).Before)
			irsa.After.TrustedBy = all.iam.TrustedBy(issuer, (*fact.History[iam.Principal]).After)
			dependencies = append(dependencies, irsa)
		}
	}
	providers := fact.HistoriesOf(all.identityProviders[c], func(p *IdentityProvider) string { return p.Name })
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		live := providers[name].Find(fact.IsLive)
		dependencies = append(dependencies, Dependency("identity-provider", name,
			providers[name], func(p IdentityProvider, isAfter bool) eks.DependencyState {
				isTodays := !isAfter || !providers[name].Renewed()
				if live != nil && isTodays {
					p.Status, p.Since = live.Before.Status, live.Before.Since
				}
				state := eks.DependencyState{Status: p.Status, Issuer: p.Issuer}
				if !p.Since.IsZero() {
					state.Since = p.Since.UTC().Format(time.RFC3339)
				}
				return state
			}))
	}
	return dependencies
}

// OwnIssuer is the IAM OIDC provider that the cluster's own account would have for it.
func OwnIssuer(c eks.Core) iam.Issuer {
	return iam.Issuer{Host: strings.TrimPrefix(c.Before.Issuer, "https://"), Account: c.Account}
}

// Dependency describes something that a cluster rests on, by its history.
func Dependency[T any](
	kind eks.DependencyKind, name string, h *fact.History[T], state func(found T, isAfter bool) eks.DependencyState,
) eks.Dependency {
	d := eks.Dependency{Kind: kind, Name: name, Holding: h.Holding()}
	if before := h.Before(); before != nil {
		d.Before = state(*before, false)
		d.Before.Exists = true
	}
	if after := h.After(); after != nil {
		d.After = state(*after, true)
		d.After.Exists = true
	}
	return d
}
