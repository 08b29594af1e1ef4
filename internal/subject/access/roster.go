package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/wildcard"
)

// roster finds every principal of one cluster, and joins what is known about each.
type roster struct {
	Settings
	grants    *Grants
	iam       *iam.Directory
	providers []provider.Config
	facts     *cluster.Joined
	cluster   eks.Core
	// creator is who applies the cluster's own state, and so creates the cluster if it is new.
	creator iam.Caller

	entries      fact.Histories[string, Entry]
	successors   map[string]string // by principal: whom its entry's resource names next
	associations map[string][]fact.Change[Association]
	roles, users authKey
	uses         map[string][]fact.Change[Use] // by identity
	runners      map[string][]string           // sources, by identity
	// spellings lists the full ARNs of each identity: aws-auth and role names lack the path.
	spellings map[string][]string
}

func newRoster(g *Grants, c *cluster.Joined, providers []provider.Config, awsAuth []eks.Writer) *roster {
	entries, writers := g.entries[c], g.writers[c]
	r := &roster{
		Settings: g.settings, grants: g, iam: g.iam, providers: providers,
		facts: c, cluster: c.Core, creator: g.iam.SoleCaller(c.Home, c.Core.Account),
		successors: map[string]string{}, runners: map[string][]string{}, spellings: map[string][]string{},
		entries:      fact.HistoriesOf(entries, func(e *Entry) string { return e.Principal }),
		associations: map[string][]fact.Change[Association]{},
		uses:         map[string][]fact.Change[Use]{},
		roles:        readKey(writers, eks.MapRoles), users: readKey(writers, eks.MapUsers),
	}
	for _, entry := range entries {
		if entry.Before != nil && entry.After != nil && entry.Before.Principal != entry.After.Principal {
			r.successors[entry.Before.Principal] = entry.After.Principal
		}
	}
	for _, association := range g.associations[c] {
		fact.Split(association, func(a *Association) string { return a.Principal }, fact.AppendTo(r.associations))
	}
	for _, arn := range slices.Concat(slices.Sorted(maps.Keys(r.entries)), slices.Sorted(maps.Keys(r.associations))) {
		fact.AddOnce(r.spellings, identityOf(arn), arn)
	}
	r.enrolRows(awsAuth)
	r.enrolUses()
	r.enrolRunners()
	return r
}

// identityOf keeps a session apart from its role: an entry for the one is no entry for the other.
func identityOf(arn string) string {
	if iamarn.Parse(arn).Kind == iamarn.Session {
		return arn
	}
	return iamarn.Identity(arn)
}

// enrol adds a principal that is named loosely, under the full ARNs that IAM has for the name.
func (r *roster) enrol(arn string) string {
	identity := iamarn.Identity(arn)
	for _, full := range r.iam.Spellings[identity] {
		fact.AddOnce(r.spellings, identity, full)
	}
	if known := r.spellings[identity]; len(known) == 0 {
		r.spellings[identity] = []string{arn}
	} else if len(known) == 1 && r.entries[known[0]] == nil && r.iam.Principals[known[0]] == nil &&
		iamarn.Parse(arn).Path != "/" {
		known[0] = arn
	}
	return identity
}

// inOwnAccount settles the account of an ARN that leaves it open: the cluster's. On a first apply no plan may show
// that either, and then a name with an open account and the same name with a spelt one are the same principal.
func (r *roster) inOwnAccount(arn string) string {
	parsed := iamarn.Parse(arn)
	isOpen := parsed.Account == iamarn.AnyAccount
	bothKnown := !isOpen && r.cluster.Account != ""
	if r.spellings[iamarn.Identity(arn)] != nil || bothKnown {
		return arn
	}
	if r.cluster.Account != "" && r.iam.Principals[arn] == nil {
		parsed.Partition, parsed.Account = r.facts.Partition, r.cluster.Account
		return parsed.String()
	}
	for _, identity := range slices.Sorted(maps.Keys(r.spellings)) {
		granted := iamarn.Parse(identity)
		eitherOpen := isOpen || granted.Account == iamarn.AnyAccount
		if eitherOpen && granted.Kind == parsed.Kind && strings.EqualFold(granted.Name, parsed.Name) {
			return r.spellings[identity][0]
		}
	}
	return arn
}

func (r *roster) enrolUses() {
	for _, use := range fact.Foremost(r.grants.uses[r.facts], (*Use).identity) {
		fact.Split(use, func(u *Use) string { return r.enrol(r.inOwnAccount(u.Role)) }, fact.AppendTo(r.uses))
	}
	// The CNI's own role shows only by its policy, and by trusting the cluster's issuer.
	cni := map[string][]fact.Change[Use]{} // a role whose path changes has two ARNs
	for _, arn := range r.iam.Trusting[cluster.OwnIssuer(r.cluster)] {
		if r.uses[iamarn.Identity(arn)] == nil && r.hasPolicy(arn, "AmazonEKS_CNI_Policy") {
			use, role := &Use{Kind: eks.UseCNI, Name: "aws-node", Role: arn}, r.iam.Principals[arn]
			change := fact.Change[Use]{Resource: role.Holder()}
			if role.Before() != nil {
				change.Before = use
			}
			if role.After() != nil {
				change.After = use
			}
			fact.AppendTo(cni)(r.enrol(arn), change)
		}
	}
	maps.Copy(r.uses, cni)
}

func (r *roster) hasPolicy(arn, name string) bool {
	return slices.ContainsFunc(r.iam.Policies(arn), func(policy eks.IAMPolicy) bool { return policy.Name == name })
}

func (r *roster) enrolRows(awsAuth []eks.Writer) {
	for _, writer := range awsAuth {
		for _, row := range slices.Concat(writer.Before.Rows, writer.After.Rows) {
			if namesPrincipal(row) {
				r.enrol(row.ARN)
			}
		}
	}
}

func (r *roster) enrolRunners() {
	add := func(caller iam.Caller) {
		if caller.ARN != "" {
			fact.AddOnce(r.runners, r.enrol(r.inOwnAccount(caller.ARN)), caller.Source)
		}
	}
	for _, config := range r.providers {
		add(config.Runner)
		if config.Runner.ARN == "" && config.AssumedRole == "" && !config.SignsInApart() {
			for _, caller := range r.iam.LiveCallers {
				add(caller)
			}
		}
	}
	if len(r.providers) == 0 {
		add(r.creator)
		for _, caller := range r.iam.LiveCallers {
			add(caller)
		}
	}
	for _, pattern := range r.Runners {
		pattern = r.inOwnAccount(pattern)
		if !strings.Contains(pattern, "*") {
			if parsed := iamarn.Parse(pattern); r.cluster.Account == "" || parsed.Account == r.cluster.Account ||
				r.spellings[iamarn.Identity(pattern)] != nil {
				add(iam.Caller{ARN: parsed.String(), Source: "configured"})
			}
			continue
		}
		for identity, arns := range r.spellings {
			if wildcard.Match(pattern, arns[0]) || wildcard.Match(pattern, identity) {
				fact.AddOnce(r.runners, identity, "configured")
			}
		}
	}
}

func (r *roster) principals() []eks.Principal {
	var principals []eks.Principal
	for identity, arns := range r.spellings {
		for _, arn := range arns {
			principals = append(principals, r.principal(identity, arn))
		}
	}
	slices.SortFunc(principals, func(a, b eks.Principal) int { return strings.Compare(a.ARN, b.ARN) })
	return principals
}

func (r *roster) principal(identity, arn string) eks.Principal {
	parsed, held, exists := iamarn.Parse(arn), r.iam.Principals[arn], r.iam.Exists(arn)
	p := eks.Principal{
		ARN: arn, Name: iamarn.Short(arn), Kind: parsed.Kind, Account: parsed.Account, Holding: held.Holding(),
		Successor:     r.iam.Successors[arn],
		FixedName:     held == nil || fact.ValueOr(cmp.Or(held.Before(), held.After())).FixedName,
		NameUnknown:   held != nil && fact.ValueOr(held.After()).NameUnknown,
		RunnerSources: r.runners[identity], Runner: len(r.runners[identity]) > 0,
		Protected:   r.Protected != nil && r.Protected(arn, r.cluster.Name, r.cluster.ARN),
		IAMPolicies: r.iam.Policies(arn), Before: eks.Access{Exists: exists.Before},
		After: eks.Access{Exists: exists.After},
	}
	p.AccountUnknown, p.StandIn = p.Account == iamarn.AnyAccount, r.iam.IsStandIn(arn)
	if IsUnknownPrincipal(arn) {
		p.Kind, p.StandIn = iamarn.Unknown, true
	}
	if !exists.After {
		p.Namesake = r.iam.Namesake(arn)
	}
	p.Uses = r.describeUses(r.uses[identity], arn)
	r.grant(&p, identity)
	if r.runsNodes(p) {
		p.Uses = append(p.Uses, r.describeUses(r.grants.looseUses[identity], arn)...)
	}
	p.Trust = r.iam.TrustOf(arn, servicesOf(p.Uses))
	return p
}

// runsNodes reports whether what launches with a role, naming no cluster, launches nodes of this one.
func (r *roster) runsNodes(p eks.Principal) bool {
	return slices.ContainsFunc(p.Grants, func(g eks.Grant) bool {
		return g.Before.Level == eks.Node || g.After.Level == eks.Node
	}) ||
		len(p.Grants) > 0 && slices.ContainsFunc(p.IAMPolicies, func(policy eks.IAMPolicy) bool {
			return strings.HasPrefix(policy.Name, "AmazonEKSWorkerNode")
		})
}

func (r *roster) describeUses(changes []fact.Change[Use], arn string) []eks.Use {
	// A role whose path changes is two principals. A use that gives only a name means the one that exists.
	var other eks.Presence
	for _, spelling := range r.iam.Spellings[iamarn.Identity(arn)] {
		exists := r.iam.Exists(spelling)
		if spelling != arn {
			other = eks.Presence{Before: other.Before || exists.Before, After: other.After || exists.After}
		}
	}
	names := func(use *Use, otherExists bool) bool {
		if use == nil {
			return false
		}
		spellsIt := use.Role == arn && !use.ByName
		return spellsIt || !otherExists
	}
	var uses []eks.Use
	for _, change := range changes {
		last := cmp.Or(change.After, change.Before)
		presence := eks.Presence{Before: names(change.Before, other.Before), After: names(change.After, other.After)}
		if presence.Before || presence.After {
			uses = append(uses, eks.Use{
				Kind: last.Kind, Name: last.Name, Resource: change.Resource, Windows: last.Windows, Rolls: last.Rolls,
				Presence: presence,
			})
		}
	}
	return uses
}
