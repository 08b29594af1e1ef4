package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/uses"
)

// Search tells of the look for the clusters that the plans touch, and do not name.
type Search struct {
	// Places lists where the clusters were listed.
	Places []reading.Place
	// Found lists those that are touched, and Untouched the others, which were not read in full.
	Found     []Find
	Untouched []fact.ClusterRef
	// Strays holds the changes that touch an issuer which belongs to none of them, by that issuer.
	Strays map[string][]string
	Gaps   []Gap
	// links holds what it learned on the way for the graph of uses.
	links []uses.Node
}

// Find is a cluster, with the first touched object that it was seen to use.
type Find struct {
	Cluster fact.ClusterRef
	Through uses.Touch
}

// Gap is something that went unread, and that might have tied some touches to a cluster.
type Gap struct {
	fact.Unknown
	Touches []uses.Touch
}

var (
	issuerHost = regexp.MustCompile(`^oidc[.-]eks\.([a-z]+(?:-[a-z]+)+-\d+)\.[a-z0-9.-]+/id/\w+$`)
	logGroup   = regexp.MustCompile(`^/aws/eks/[\w-]+/cluster$`)
)

// Leads keeps the touches by which the account can lead to a cluster. Without any, there is nothing to search for.
func Leads(touches []uses.Touch) []uses.Touch {
	return slices.DeleteFunc(slices.Clone(touches), func(t uses.Touch) bool {
		switch t.Kind {
		case uses.VPC, uses.LaunchTemplate, uses.Role, uses.User:
			return false
		case uses.Policy:
			return t.Name == ""
		case uses.Issuer:
			return !issuerHost.MatchString(t.ID)
		case uses.LogGroup:
			return !logGroup.MatchString(t.ID)
		}
		return vpcLookups[t.Kind] == nil && !slices.Contains(inTemplates, t.Kind)
	})
}

// Beyond lists the changes to something that a cluster may use, and from which no read leads to that cluster.
func Beyond(touches []uses.Touch) []string {
	hasLead := map[string]bool{}
	for _, t := range Leads(touches) {
		hasLead[t.Address] = true
	}
	return addressesOf(slices.DeleteFunc(slices.Clone(touches), func(t uses.Touch) bool {
		return hasLead[t.Address] || t.HasVPC || slices.Contains([]uses.Kind{uses.Policy, uses.Issuer}, t.Kind)
	}))
}

func addressesOf(touches []uses.Touch) (addresses []string) {
	for _, t := range touches {
		addresses = append(addresses, t.Address)
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

// leads holds touches by the kind and the ID of their objects.
type leads map[uses.Object][]uses.Touch

func (l leads) add(touches ...uses.Touch) {
	for _, t := range touches {
		key := uses.Object{Kind: t.Kind, ID: t.ID}
		l[key] = append(l[key], t)
	}
}

// among returns a touch of the first of some objects that has one.
func (l leads) among(objects []uses.Object) *uses.Touch {
	for _, object := range objects {
		for _, t := range l[uses.Object{Kind: object.Kind, ID: object.ID}] {
			if t.Fits(object) {
				return &t
			}
		}
	}
	return nil
}

// searcher holds one search.
type searcher struct {
	*fleet
	Search
	touches []uses.Touch
	leads   leads
	// roles holds what IAM shows of the touched roles.
	roles    map[uses.Object]roleRecord
	problems []error
}

// search finds the clusters that are touched. It reads of each only as much as it takes to tell.
func (f *fleet) search(ctx context.Context) (Search, []error) {
	s := &searcher{fleet: f, touches: slices.Clone(f.Touched), leads: leads{}}
	for i := range s.touches {
		s.touches[i].Place.Account = cmp.Or(s.touches[i].Place.Account, f.home.caller.Account)
	}
	s.followPolicies(ctx)
	s.followRoles(ctx)
	candidates := s.candidates(ctx)
	if slices.ContainsFunc(candidates, func(c *surveyor) bool { return !s.isNamed(c) }) {
		s.followNetworks(ctx)
	}
	s.leads.add(s.touches...)
	s.noteStrays(candidates)
	candidates = slices.DeleteFunc(candidates, s.isNamed)
	for i, read := range inParallel(candidates, func(c *surveyor) (verdict, error) { return s.probe(ctx, c), nil }) {
		if ref := candidates[i].ref; read.value.through != nil {
			s.Found = append(s.Found, Find{ref, *read.value.through})
		} else {
			s.Untouched, s.Gaps = append(s.Untouched, ref), append(s.Gaps, read.value.gaps...)
		}
	}
	if len(candidates) == 0 { // nothing is left that the missing links could lead to
		s.Gaps = nil
	}
	return s.Search, s.problems
}

func (s *searcher) touchesOf(kinds ...uses.Kind) []uses.Touch {
	return slices.DeleteFunc(slices.Clone(s.touches), func(t uses.Touch) bool {
		return !slices.Contains(kinds, t.Kind)
	})
}

// lead adds an object to which a touch leads, and so lays it at the same change.
func (s *searcher) lead(from uses.Touch, kind uses.Kind, text string) {
	if object, ok := uses.Named(text, kind, from.Place); ok {
		from.Object, from.Name = object, text
		s.touches = append(s.touches, Leads([]uses.Touch{from})...)
	}
}

// gaps words a failed read, if there is an error.
func gaps(cluster fact.ClusterRef, part eks.LivePart, what string, err error, touches []uses.Touch) []Gap {
	if err == nil {
		return nil
	}
	return []Gap{{unread(cluster, part, what, err), touches}}
}

// places lists the accounts and regions in which a touched cluster may be. The accounts of the config count too, since
// a network can be shared with them, and a role can be admitted there.
func (s *searcher) places() []reading.Place {
	isPlace := map[reading.Place]bool{}
	for _, t := range s.touches {
		for _, account := range append([]string{t.Place.Account}, s.SearchAccounts...) {
			for _, region := range s.regionsOf(t) {
				isPlace[reading.Place{Account: account, Region: region}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(isPlace), func(a, b reading.Place) int {
		return cmp.Or(strings.Compare(a.Account, b.Account), strings.Compare(a.Region, b.Region))
	})
}

// regionsOf lists where the cluster of a touch may be. IAM has no region, so there it takes every hint.
func (s *searcher) regionsOf(t uses.Touch) []string {
	own := cmp.Or(t.Region, t.Place.Region, s.home.config.Region)
	switch used := s.roles[t.Object].usedIn; {
	case t.Kind == uses.Issuer:
		return issuerHost.FindStringSubmatch(t.ID)[1:]
	case !t.Kind.IsIAM() && t.Place.Region != "":
		return []string{own}
	case len(s.SearchRegions) == 0 && used != "":
		return []string{own, used}
	}
	return append([]string{own}, s.SearchRegions...)
}

// candidates describes every cluster in the places.
func (s *searcher) candidates(ctx context.Context) (all []*surveyor) {
	places := s.places()
	clustersIn := func(at reading.Place) ([]*surveyor, error) { return s.clustersIn(ctx, at) }
	for i, read := range inParallel(places, clustersIn) {
		all = append(all, read.value...)
		isRepeat := func(err error) bool { return err.Error() == read.err.Error() }
		if read.err == nil {
			s.Places = append(s.Places, places[i])
		} else if !slices.ContainsFunc(s.problems, isRepeat) {
			s.problems = append(s.problems, read.err)
		}
	}
	return all
}

// clustersIn returns the clusters that it could describe, with the first failure.
func (s *searcher) clustersIn(ctx context.Context, at reading.Place) (clusters []*surveyor, err error) {
	a, err := s.account(ctx, at.Account)
	if err != nil {
		return nil, fmt.Errorf(
			"cannot tell whether a change touches a cluster: %w. Or name the clusters with --cluster",
			err)
	}
	if !regionName.MatchString(at.Region) {
		return nil, fmt.Errorf("%q is not an AWS region. Correct the provider's region, or live.regions", at.Region)
	}
	targets, err := a.listClusters(ctx, at.Region)
	for i, read := range inParallel(targets, func(t Target) (*surveyor, error) {
		return a.findCluster(ctx, t.ClusterRef)
	}) {
		if read.err == nil {
			clusters = append(clusters, read.value)
		} else if err == nil && !errors.Is(read.err, errNoCluster) {
			err = fmt.Errorf("cannot tell whether a change touches cluster %s: %w. Or name the clusters with --cluster",
				targets[i].Name, read.err)
		}
	}
	return clusters, err
}

// isNamed reports whether a cluster is read in any case.
func (s *searcher) isNamed(c *surveyor) bool {
	return slices.ContainsFunc(s.Clusters, func(t Target) bool {
		return t.Name == c.ref.Name && cmp.Or(t.Account, s.home.caller.Account) == c.ref.Account &&
			cmp.Or(t.Region, s.home.config.Region) == c.ref.Region
	})
}

// noteStrays says nothing after a failure, which may hide an issuer's cluster.
func (s *searcher) noteStrays(candidates []*surveyor) {
	if len(s.problems) > 0 {
		return
	}
	s.Strays = map[string][]string{}
	for _, t := range s.touchesOf(uses.Issuer) {
		s.Strays[t.ID] = append(s.Strays[t.ID], t.Address)
	}
	for _, c := range candidates {
		delete(s.Strays, strings.TrimPrefix(c.state().Issuer, "https://"))
	}
}
