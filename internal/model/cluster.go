package model

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

func (b *builder) describe(c *cluster) Cluster {
	described := Cluster{ID: c.id(), Name: c.ref.Name, Account: c.ref.Account, Region: c.ref.Region, Holding: c.history.holding(), Successor: c.successor}
	if c.ref.Account != "" && c.ref.Region != "" {
		described.ARN = described.ID
	}
	if described.Vanished {
		described.Action = planparse.Create // there is nothing left to lose
	}
	if live := c.history.find(func(change inventory.Change[inventory.Cluster]) bool { return valueOr(change.Before).Survey != nil }); live != nil {
		described.Live = *live.Before.Survey
	}
	described.Before, described.After = c.states(described.Live)
	described.Changes = described.After.Changed
	c.uses = withoutEchoes(c.uses)
	if c.history.removal() != nil {
		c.keepOnlyRecreated()
	}
	described.NATAddresses = b.natAddresses(c, described.Before.VPC)
	described.AWSAuth, described.Bindings = describeWriters(c.writers), describeBindings(c.bindings)
	described.Dependencies = b.dependencies(c, described)
	described.Principals = newRoster(b, c, described).principals()
	return described
}

// natAddresses returns those of the cluster's VPC, from any plan. Failing that, the cluster's own plan may
// hold the way out, as with a VPC for egress.
func (b *builder) natAddresses(c *cluster, vpc string) []string {
	addresses := b.iam.natAddresses[vpc]
	if (vpc == "" || len(addresses) == 0) && c.home != nil {
		addresses = slices.Concat(slices.Collect(maps.Values(c.home.NATAddresses))...)
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

func (c *cluster) states(live inventory.Survey) (before, after ClusterState) {
	if len(c.history.changes) == 0 {
		elsewhere := ClusterState{Exists: true, HiddenAdmin: true, Cluster: inventory.Cluster{Mode: inventory.UnknownMode, CreatorAdmin: true, PublicAccess: true}}
		return elsewhere, elsewhere
	}
	// The resource that manages the cluster knows more than a data source does.
	managed := history[inventory.Cluster]{slices.DeleteFunc(slices.Clone(c.history.changes), func(change inventory.Change[inventory.Cluster]) bool {
		return c.home != nil && change.Address == ""
	})}
	state := func(cluster *inventory.Cluster) ClusterState {
		if cluster == nil {
			return ClusterState{Cluster: inventory.Cluster{Mode: inventory.UnknownMode}}
		}
		return ClusterState{Exists: true, HiddenAdmin: cluster.CreatorAdmin || cluster.Mode == inventory.ConfigMapMode, Cluster: *cluster}
	}
	before, after = state(managed.before()), state(managed.after())
	c.settleMode(&before, &after)
	if live.Entries && live.AWSAuth && before.Mode != inventory.ConfigMapMode {
		before.HiddenAdmin = false // the creator's entry, and any other admin, would have been listed
	}
	if before.Exists && after.Exists && !managed.renewed() {
		after.HiddenAdmin = before.HiddenAdmin
	}
	return before, after
}

// keepOnlyRecreated takes away what goes down with a cluster that is destroyed or replaced.
func (c *cluster) keepOnlyRecreated() {
	dropUnlessAdded(c.entries)
	dropUnlessAdded(c.associations)
	dropUnlessAdded(c.uses)
	dropUnlessAdded(c.writers)
	dropUnlessAdded(c.bindings)
	dropUnlessAdded(c.identityProviders)
}

func dropUnlessAdded[T any](changes []inventory.Change[T]) {
	for i := range changes {
		if !changes[i].Action.Adds() {
			changes[i].Action, changes[i].After = planparse.Delete, nil
		}
	}
}

func describeBindings(changes []inventory.Change[inventory.Binding]) []Binding {
	var bindings []Binding
	for _, change := range changes {
		if change.Before != nil {
			bindings = append(bindings, Binding{change.Plan, change.Address, change.Action, *change.Before, Presence{true, change.Before == change.After}})
		}
		if change.After != nil && change.After != change.Before {
			bindings = append(bindings, Binding{change.Plan, change.Address, change.Action, *change.After, Presence{After: true}})
		}
	}
	return bindings
}

func (b *builder) dependencies(c *cluster, described Cluster) []Dependency {
	var dependencies []Dependency
	if arn := described.Before.KMSKey; arn != "" && b.iam.keys[arn] != nil {
		dependencies = append(dependencies, dependency("kms-key", arn, b.iam.keys[arn], func(key inventory.Key, _ bool) DependencyState {
			return DependencyState{Status: map[bool]string{true: "ENABLED", false: "DISABLED"}[key.Enabled]}
		}))
	}
	own := described.issuer()
	// Other accounts can register the issuer too. Theirs matter only when they go.
	for _, issuer := range slices.Concat([]inventory.Issuer{own}, slices.DeleteFunc(slices.Clone(b.iam.leavingIssuers[own.Host]), func(i inventory.Issuer) bool { return i == own })) {
		if h := b.iam.issuers[issuer]; h != nil && issuer.Host != "" {
			irsa := dependency("irsa", issuer.Host, h, func(inventory.Issuer, bool) DependencyState { return DependencyState{Issuer: described.Before.Issuer} })
			irsa.Before.TrustedBy = b.iam.trustedBy(issuer, (*history[inventory.Principal]).before)
			irsa.After.TrustedBy = b.iam.trustedBy(issuer, (*history[inventory.Principal]).after)
			dependencies = append(dependencies, irsa)
		}
	}
	providers := historiesOf(c.identityProviders, func(p *inventory.IdentityProvider) string { return p.Name })
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		live := providers[name].find(func(change inventory.Change[inventory.IdentityProvider]) bool {
			return change.Origin == inventory.FromLive
		})
		dependencies = append(dependencies, dependency("identity-provider", name, providers[name], func(p inventory.IdentityProvider, isAfter bool) DependencyState {
			if live != nil && (!isAfter || !providers[name].renewed()) {
				p.Status, p.Since = live.Before.Status, live.Before.Since
			}
			state := DependencyState{Status: p.Status, Issuer: p.Issuer}
			if !p.Since.IsZero() {
				state.Since = p.Since.UTC().Format(time.RFC3339)
			}
			return state
		}))
	}
	return dependencies
}

// issuer is the IAM OIDC provider that the cluster's own account would have for it.
func (c Cluster) issuer() inventory.Issuer {
	return inventory.Issuer{Host: strings.TrimPrefix(c.Before.Issuer, "https://"), Account: c.Account}
}

func dependency[T any](kind, name string, h *history[T], state func(fact T, isAfter bool) DependencyState) Dependency {
	d := Dependency{Kind: kind, Name: name, Holding: h.holding()}
	if before := h.before(); before != nil {
		d.Before = state(*before, false)
		d.Before.Exists = true
	}
	if after := h.after(); after != nil {
		d.After = state(*after, true)
		d.After.Exists = true
	}
	return d
}

func (d *directory) trustedBy(issuer inventory.Issuer, side func(*history[inventory.Principal]) *inventory.Principal) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(d.trusting[issuer])), func(arn string) bool {
		return !slices.ContainsFunc(valueOr(side(d.principals[arn])).Trusts, func(party string) bool { return strings.HasSuffix(party, "/"+issuer.Host) })
	})
}
