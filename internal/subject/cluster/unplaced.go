package cluster

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// Unplaced is a provider of a state that does not show its cluster. The rest of the run may.
type Unplaced struct {
	Provider string
	// Account is that of the state's AWS resources, if it has any.
	Account string
	// Roles and Names hold the ARNs of roles, and the names of clusters, that its objects have within them.
	Roles, Names []string
	// MayGuess is false in the cautious reading.
	MayGuess bool
}

// Tenant is a fact about something in a cluster that runs as a role, such as a node group.
type Tenant interface {
	fact.Member
	RunsAs() (roleARN string)
}

// providerIn names a provider within a run.
type providerIn struct{ plan, provider string }

// placeProviders finds the cluster of each unplaced provider, among those that something names.
func (index *Index) placeProviders(run fact.Run) {
	if len(fact.Gathered[Unplaced](run)) == 0 {
		return
	}
	for _, mention := range run.Mentions() {
		if mention.Name != "" {
			index.bringIntoSight(mention.ClusterRef, *mention.From)
		}
	}
	byRole, byFolder := index.byRole(run), index.byFolder()
	index.byProvider = map[providerIn]*Joined{}
	for _, inv := range run {
		for _, unplaced := range fact.All[Unplaced](inv) {
			found := index.pointedAt(unplaced, byRole)
			isGuess := len(found) == 0 && unplaced.MayGuess
			if isGuess {
				found = unplaced.likeliest(inv.Folder, byFolder)
			}
			if len(found) == 1 {
				found[0].isGuessed = found[0].isGuessed || isGuess
				index.byProvider[providerIn{inv.Plan.Path, unplaced.Provider}] = found[0]
			}
		}
	}
}

// byRole lists the clusters that each role serves: as that of their nodes, or by trusting their issuer. Nil stands for
// a cluster that is out of sight.
func (index *Index) byRole(run fact.Run) map[string][]*Joined {
	byIssuer, served := map[string]*Joined{}, map[string][]*Joined{}
	for _, c := range index.all {
		byIssuer[strings.TrimPrefix(fact.ValueOr(c.History.Before()).Issuer, "https://")] = c
	}
	for from, object := range run.Today() {
		switch object := object.(type) {
		case *iam.Principal:
			for _, party := range object.Trusts {
				if _, issuer, ok := strings.Cut(party, ":oidc-provider/"); ok && strings.Contains(issuer, "eks") {
					fact.AddOnce(served, iamarn.Identity(object.ARN), byIssuer[issuer])
				}
			}
		case Tenant:
			if object.Ref().Name != "" {
				fact.AddOnce(served, iamarn.Identity(object.RunsAs()), index.Find(object.Ref(), *from))
			}
		}
	}
	return served
}

// pointedAt lists the clusters for which some clue speaks alone. A role or a name that several share says nothing.
func (index *Index) pointedAt(unplaced Unplaced, byRole map[string][]*Joined) []*Joined {
	pointed := map[*Joined]bool{}
	for _, role := range unplaced.Roles {
		if served := byRole[iamarn.Identity(role)]; len(served) == 1 {
			pointed[served[0]] = true
		}
	}
	for _, name := range unplaced.Names {
		// A chart may take any label as its cluster's name, so one that no cluster has says nothing either.
		named := slices.DeleteFunc(slices.Clone(index.candidates(name, unplaced.Account)), unplaced.rulesOut)
		if len(named) == 1 {
			pointed[named[0]] = true
		}
	}
	return slices.Collect(maps.Keys(pointed))
}

// rulesOut reports whether the objects and their state speak only of other accounts than a cluster's.
func (u Unplaced) rulesOut(c *Joined) bool {
	if c.ref.Account == "" || u.Account == c.ref.Account || u.Account == "" && len(u.Roles) == 0 {
		return false
	}
	return !slices.ContainsFunc(u.Roles, func(role string) bool { return iamarn.Parse(role).Account == c.ref.Account })
}

// byFolder lists the clusters that are managed in or below each folder. The top one, ".", has all that are described.
func (index *Index) byFolder() map[string][]*Joined {
	below := map[string][]*Joined{}
	for _, c := range index.all {
		if len(c.History.Changes) == 0 {
			continue
		}
		for _, folder := range upFrom(fact.ValueOr(c.Home).Folder) {
			below[folder] = append(below[folder], c)
		}
	}
	return below
}

// likeliest lists the clusters that are nearest in the tree of folders, as prod/eks is to prod/apps.
func (u Unplaced) likeliest(own string, byFolder map[string][]*Joined) (near []*Joined) {
	for _, folder := range upFrom(own) {
		for _, c := range byFolder[folder] {
			if len(near) < 2 && !u.rulesOut(c) {
				near = append(near, c)
			}
		}
		if len(near) > 0 {
			break
		}
	}
	return near
}

// upFrom lists a folder and all that are around it.
func upFrom(folder string) []string {
	folders := []string{path.Clean(folder)}
	for last := folders[0]; path.Dir(last) != last; last = path.Dir(last) {
		folders = append(folders, path.Dir(last))
	}
	return folders
}

// Bystanders holds the clusters that nothing but states describe or name, and that no change is seen to touch.
// served returns the cluster that a resource lives in or serves.
func (index *Index) Bystanders(run fact.Run, served func(eks.Resource) *Joined) map[*Joined]bool {
	if !slices.ContainsFunc(run, func(inv *fact.Inventory) bool { return inv.Origin == eks.FromState }) {
		return nil
	}
	isWanted := map[*Joined]bool{}
	for _, mention := range run.Mentions() {
		if mention.From.Origin != eks.FromState {
			isWanted[index.Find(mention.ClusterRef, *mention.From)] = true
		}
	}
	for _, plan := range run.Plans() {
		for _, step := range plan.Steps {
			isWanted[served(eks.Resource{Plan: plan.Path, Address: step.Address})] = true
		}
	}
	bystanders := map[*Joined]bool{}
	for _, c := range index.all {
		bystanders[c] = !isWanted[c] &&
			c.History.Find(func(change fact.Change[State]) bool { return change.Origin != eks.FromState }) == nil
	}
	return bystanders
}
