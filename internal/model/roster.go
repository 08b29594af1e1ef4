package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/wildcard"
)

// roster finds every principal of one cluster, and joins what is known about each.
type roster struct {
	*builder
	facts   *cluster
	cluster Cluster
	// creator is who applies the cluster's own state, and so creates the cluster if it is new.
	creator inventory.Caller

	entries      histories[string, inventory.Entry]
	successors   map[string]string // by principal: whom its entry's resource names next
	associations map[string][]inventory.Change[inventory.Association]
	roles, users authKey
	uses         map[string][]inventory.Change[inventory.Use] // by identity
	runners      map[string][]string                          // sources, by identity
	// spellings lists the full ARNs of each identity: aws-auth and role names lack the path.
	spellings map[string][]string
}

func newRoster(b *builder, c *cluster, described Cluster) *roster {
	r := &roster{
		builder: b, facts: c, cluster: described, creator: b.iam.soleCaller(c.home, described.Account), successors: map[string]string{}, runners: map[string][]string{}, spellings: map[string][]string{},
		entries:      historiesOf(c.entries, func(e *inventory.Entry) string { return e.Principal }),
		associations: map[string][]inventory.Change[inventory.Association]{},
		uses:         map[string][]inventory.Change[inventory.Use]{},
		roles:        readKey(c.writers, inventory.MapRoles), users: readKey(c.writers, inventory.MapUsers),
	}
	for _, entry := range c.entries {
		if entry.Before != nil && entry.After != nil && entry.Before.Principal != entry.After.Principal {
			r.successors[entry.Before.Principal] = entry.After.Principal
		}
	}
	for _, association := range c.associations {
		split(association, func(a *inventory.Association) string { return a.Principal }, appendTo(r.associations))
	}
	for _, arn := range slices.Concat(slices.Sorted(maps.Keys(r.entries)), slices.Sorted(maps.Keys(r.associations))) {
		addOnce(r.spellings, identityOf(arn), arn)
	}
	r.enrolRows()
	r.enrolUses()
	r.enrolRunners()
	return r
}

// identityOf keeps a session apart from its role: an entry for the one is no entry for the other.
func identityOf(arn string) string {
	if iam.Parse(arn).Kind == iam.Session {
		return arn
	}
	return iam.Identity(arn)
}

// enrol adds a principal that is named loosely, under the full ARNs that IAM has for the name.
func (r *roster) enrol(arn string) string {
	identity := iam.Identity(arn)
	for _, full := range r.iam.spellings[identity] {
		addOnce(r.spellings, identity, full)
	}
	if known := r.spellings[identity]; len(known) == 0 {
		r.spellings[identity] = []string{arn}
	} else if len(known) == 1 && r.entries[known[0]] == nil && r.iam.principals[known[0]] == nil && iam.Parse(arn).Path != "/" {
		known[0] = arn
	}
	return identity
}

// inOwnAccount settles the account of an ARN that leaves it open: the cluster's. On a first apply no plan may show
// that either, and then a name with an open account and the same name with a spelt one are the same principal.
func (r *roster) inOwnAccount(arn string) string {
	parsed := iam.Parse(arn)
	isOpen := parsed.Account == iam.AnyAccount
	if r.spellings[iam.Identity(arn)] != nil || !isOpen && r.cluster.Account != "" {
		return arn
	}
	if r.cluster.Account != "" && r.iam.principals[arn] == nil {
		parsed.Partition, parsed.Account = r.facts.partition, r.cluster.Account
		return parsed.String()
	}
	for _, identity := range slices.Sorted(maps.Keys(r.spellings)) {
		granted := iam.Parse(identity)
		if (isOpen || granted.Account == iam.AnyAccount) && granted.Kind == parsed.Kind && strings.EqualFold(granted.Name, parsed.Name) {
			return r.spellings[identity][0]
		}
	}
	return arn
}

func (r *roster) enrolUses() {
	for _, use := range r.facts.uses {
		split(use, func(u *inventory.Use) string { return r.enrol(r.inOwnAccount(u.Role)) }, appendTo(r.uses))
	}
	// The CNI's own role shows only by its policy, and by trusting the cluster's issuer.
	for _, arn := range r.iam.trusting[r.cluster.issuer()] {
		if r.uses[iam.Identity(arn)] == nil && r.hasPolicy(arn, "AmazonEKS_CNI_Policy") {
			use, role := &inventory.Use{Kind: inventory.CNI, Name: "aws-node", Role: arn}, r.iam.principals[arn]
			change := inventory.Change[inventory.Use]{Resource: role.holding().Resource}
			if role.before() != nil {
				change.Before = use
			}
			if role.after() != nil {
				change.After = use
			}
			r.uses[r.enrol(arn)] = []inventory.Change[inventory.Use]{change}
		}
	}
}

func (r *roster) hasPolicy(arn, name string) bool {
	return slices.ContainsFunc(r.iam.policies(arn), func(policy IAMPolicy) bool { return policy.Name == name })
}

func (r *roster) enrolRows() {
	for _, writer := range r.cluster.AWSAuth {
		for _, row := range slices.Concat(writer.Before.Rows, writer.After.Rows) {
			if namesPrincipal(row) {
				r.enrol(row.ARN)
			}
		}
	}
}

func (r *roster) enrolRunners() {
	add := func(caller inventory.Caller) {
		if caller.ARN != "" {
			addOnce(r.runners, r.enrol(r.inOwnAccount(caller.ARN)), caller.Source)
		}
	}
	for _, provider := range r.facts.providers {
		add(provider.Runner)
		if provider.Runner.ARN == "" && provider.AssumedRole == "" && !provider.SignsInApart() {
			for _, caller := range r.iam.callers[""] {
				add(caller)
			}
		}
	}
	if len(r.facts.providers) == 0 {
		add(r.creator)
	}
	for _, pattern := range r.Runners {
		if pattern = r.inOwnAccount(pattern); !strings.Contains(pattern, "*") {
			if parsed := iam.Parse(pattern); r.cluster.Account == "" || parsed.Account == r.cluster.Account || r.spellings[iam.Identity(pattern)] != nil {
				add(inventory.Caller{ARN: parsed.String(), Source: "configured"})
			}
			continue
		}
		for identity, arns := range r.spellings {
			if wildcard.Match(pattern, arns[0]) || wildcard.Match(pattern, identity) {
				addOnce(r.runners, identity, "configured")
			}
		}
	}
}

func (r *roster) principals() []Principal {
	var principals []Principal
	for identity, arns := range r.spellings {
		for _, arn := range arns {
			principals = append(principals, r.principal(identity, arn))
		}
	}
	slices.SortFunc(principals, func(a, b Principal) int { return strings.Compare(a.ARN, b.ARN) })
	return principals
}

func (r *roster) principal(identity, arn string) Principal {
	parsed, held, exists := iam.Parse(arn), r.iam.principals[arn], r.iam.exists(arn)
	p := Principal{
		ARN: arn, Name: iam.Short(arn), Kind: parsed.Kind, Account: parsed.Account, Holding: held.holding(),
		Successor: r.iam.successors[arn], FixedName: held == nil || valueOr(cmp.Or(held.before(), held.after())).FixedName,
		RunnerSources: r.runners[identity], Runner: len(r.runners[identity]) > 0,
		Protected:   r.Protected != nil && r.Protected(arn, r.cluster.Name, r.cluster.ARN),
		IAMPolicies: r.iam.policies(arn), Before: Access{Exists: exists.Before}, After: Access{Exists: exists.After},
	}
	if inventory.IsUnknownPrincipal(arn) {
		p.Kind = iam.Unknown
	}
	if !exists.After {
		p.Namesake = r.iam.namesake(arn)
	}
	p.Uses = r.describeUses(r.uses[identity], arn)
	r.grant(&p, identity)
	if r.runsNodes(p) {
		p.Uses = append(p.Uses, r.describeUses(r.iam.looseUses[identity], arn)...)
	}
	return p
}

// runsNodes reports whether what launches with a role, naming no cluster, launches nodes of this one.
func (r *roster) runsNodes(p Principal) bool {
	return slices.ContainsFunc(p.Grants, func(g Grant) bool { return g.Before.Level == Node || g.After.Level == Node }) ||
		len(p.Grants) > 0 && slices.ContainsFunc(p.IAMPolicies, func(policy IAMPolicy) bool { return strings.HasPrefix(policy.Name, "AmazonEKSWorkerNode") })
}

func (r *roster) describeUses(changes []inventory.Change[inventory.Use], arn string) []Use {
	// A role whose path changes is two principals. A use that gives only a name means the one that exists.
	var other Presence
	for _, spelling := range r.iam.spellings[iam.Identity(arn)] {
		if exists := r.iam.exists(spelling); spelling != arn {
			other = Presence{other.Before || exists.Before, other.After || exists.After}
		}
	}
	names := func(use *inventory.Use, otherExists bool) bool {
		return use != nil && (!otherExists || use.Role == arn && !use.ByName)
	}
	var uses []Use
	for _, change := range changes {
		last, presence := cmp.Or(change.After, change.Before), Presence{names(change.Before, other.Before), names(change.After, other.After)}
		if presence.Before || presence.After {
			uses = append(uses, Use{Kind: last.Kind, Name: last.Name, Resource: change.Resource, Windows: last.Windows, Rolls: last.Rolls, Presence: presence})
		}
	}
	return uses
}
