package access

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// Settings holds what users say about principals.
type Settings struct {
	// Runners lists the ARNs of who runs Terraform. They may hold "*", which for the account means the cluster's own.
	Runners []string
	// Protected, if set, reports whether a principal must keep its access to a cluster.
	Protected func(principal, clusterName, clusterARN string) bool
}

// Grants holds all that lets a principal into any cluster of a run, and all that runs as one.
type Grants struct {
	settings     Settings
	iam          *iam.Directory
	entries      cluster.Members[Entry]
	associations cluster.Members[Association]
	writers      cluster.Members[Writer]
	uses         cluster.Members[Use]
	// looseUses holds, by the identity of their role, the uses that name no cluster.
	looseUses map[string][]fact.Change[Use]
}

// Join sorts the grants of a run by cluster.
func Join(run fact.Run, clusters *cluster.Index, directory *iam.Directory, settings Settings) *Grants {
	g := &Grants{
		settings: settings, iam: directory, looseUses: map[string][]fact.Change[Use]{},
		entries:      cluster.MembersOf[Entry](run, clusters),
		associations: cluster.MembersOf[Association](run, clusters),
		writers:      cluster.MembersOf[Writer](run, clusters),
	}
	var tied []fact.Change[Use]
	for _, use := range fact.Everywhere[Use](run) {
		if cmp.Or(use.After, use.Before).ProvesEKS() {
			tied = append(tied, use)
		} else {
			fact.Split(use, func(u *Use) string { return iamarn.Identity(u.Role) }, fact.AppendTo(g.looseUses))
		}
	}
	g.uses = cluster.Sort(clusters, tied)
	return g
}

// Of says who gets into a cluster. The providers are those that reach it.
func (g *Grants) Of(c *cluster.Joined, providers []provider.Config) eks.SignIn {
	awsAuth := describeWriters(g.writers[c])
	return eks.SignIn{AWSAuth: awsAuth, Principals: newRoster(g, c, providers, awsAuth).principals()}
}

// Obstacle says in a few words why a principal has no access after the apply, or is empty.
func Obstacle(c eks.Core, p eks.Principal) string {
	has := func(status eks.Status) bool {
		return slices.ContainsFunc(p.Grants, func(g eks.Grant) bool { return g.After.Status == status })
	}
	switch {
	case p.After.Level != eks.NoAccess:
		return ""
	case !c.After.Exists:
		return "cluster deleted"
	case !p.After.Exists:
		return "no such " + string(p.Kind)
	case p.After.Via != eks.NoRoute:
		return "no policy or group"
	case has(eks.Stale):
		return "stale entry"
	case has(eks.Ignored):
		return "grant ignored"
	}
	return ""
}
