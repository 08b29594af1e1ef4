package serving

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/needs"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/support/wildcard"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// search is an object that tells a controller which tags to look for, such as an EC2NodeClass.
type search struct {
	fact.ClusterRef
	kind string
	// terms lists, by the kind of what it looks for, the sets of tags of which any one will do. A kind is left out if
	// it may be found by other means.
	terms map[string][]map[string]string
}

func isSearchedBy(key string) bool {
	return uses.IsDiscoveryTag(key) && slices.ContainsFunc(needs.All(), func(c *needs.Component) bool {
		return slices.ContainsFunc(c.Discovery, func(d needs.Discovery) bool { return d.Tag == key })
	})
}

// losesOtherTag reports whether an update takes away a tag for discovery that no component's file has.
func losesOtherTag(s reading.Side) bool {
	before, after := s.Before.Get("tags"), s.After.Get("tags")
	return s.Action == op.Update && slices.ContainsFunc(before.Keys(), func(key string) bool {
		return uses.IsDiscoveryTag(key) && before.Get(key).Text() != after.Get(key).Text() && !isSearchedBy(key)
	})
}

func readSearches(rd *reading.Reader) {
	reading.Record(rd, rd.Managed(provider.ManifestTypes...), func(s reading.Side) *search {
		object := provider.Manifest(s)
		found := &search{kind: object.Get("kind").Text()}
		for _, c := range needs.All() {
			for _, d := range c.Discovery {
				if d.Kind == "" || d.Kind != found.kind {
					continue
				}
				if found.terms == nil {
					found.ClusterRef, found.terms = clusterOf(s), map[string][]map[string]string{}
				}
				found.terms[d.On] = termsOf(rd, object.Get(strings.Split(d.Terms, ".")...))
			}
		}
		if found.terms == nil {
			return nil
		}
		return found
	})
}

func termsOf(rd *reading.Reader, list val.Value) (terms []map[string]string) {
	for _, item := range list.Items() {
		tags, term := item.Get("tags"), map[string]string{}
		for _, key := range tags.Keys() {
			// EKS gives these to the security group that it makes, which no resource shows.
			if strings.HasPrefix(key, "aws:") || strings.HasPrefix(key, cluster.TagPrefix) ||
				strings.HasPrefix(tags.Get(key).Text(), "eks-cluster-sg") {
				return nil
			}
			term[rd.Built(key, tags)] = rd.Built(textOf(tags.Get(key)), tags)
		}
		if len(term) == 0 || !item.Known() {
			return nil
		}
		terms = append(terms, term)
	}
	return terms
}

// network is the subnets and security groups around one cluster.
type network struct {
	*tagIndex
	ids []string
	// isNew is true when the apply makes the VPC, so that all of it is in sight.
	isNew bool
}

func (s *site) network(x *tagIndex) network {
	n, vpcs := network{tagIndex: x}, map[string]bool{}
	for _, state := range []*cluster.State{s.History.Before(), s.History.After()} {
		if state == nil {
			continue
		}
		vpcs[state.VPC] = true
		for _, id := range state.Subnets.List {
			vpcs[fact.ValueOr(cmp.Or(x.after[id], x.before[id])).vpc] = true
		}
	}
	delete(vpcs, "")
	for _, vpc := range slices.Sorted(maps.Keys(vpcs)) {
		n.ids, n.isNew = append(n.ids, x.byVPC[vpc]...), fact.IsStandIn(vpc) && len(vpcs) == 1
	}
	// What only a lone tag shows may be in any VPC.
	n.ids = append(n.ids, x.byVPC[""]...)
	return n
}

// count says how many of a kind surely have one of the sets of tags, and whether another may.
func (n network) count(side map[string]*tagged, kind string, terms []map[string]string) (sure int, mayBeMore bool) {
	for _, id := range n.ids {
		t := side[id]
		if t == nil || t.kind != kind && t.kind != "" {
			continue
		}
		best := fact.No
		for _, term := range terms {
			best = max(best, t.has(term))
		}
		if best == fact.Yes && t.kind != "" {
			sure++
		} else if best != fact.No {
			mayBeMore = true
		}
	}
	return sure, mayBeMore
}

func (t *tagged) has(term map[string]string) fact.Answer {
	answer := fact.Yes
	for key, pattern := range term {
		switch value, has := t.tags[key]; {
		case strings.Contains(value, val.Hole), !has && t.isOpen && t.vpc != "":
			answer = fact.Maybe
		case !has || !wildcard.Match(pattern, value):
			return fact.No
		}
	}
	return answer
}

// takers lists what takes the tags away.
func (n network) takers(kind string, terms []map[string]string) (all []eks.Shortfall) {
	for _, id := range n.ids {
		t := n.after[id]
		for _, term := range terms {
			for _, key := range slices.Sorted(maps.Keys(term)) {
				if t != nil && t.kind == kind && t.takers[key].Cause != "" && t.has(term) == fact.No {
					all = firstFew(append(all, t.takers[key]))
				}
			}
		}
	}
	return all
}

// discoveries says whether the controllers find their subnets and security groups. The tag itself shows that one is in
// use, even if nothing in sight installs it.
func (s *site) discoveries(x *tagIndex, searches []fact.Change[search]) (all []eks.Provision) {
	if !x.loses && len(searches) == 0 {
		return nil
	}
	slices.SortFunc(searches, func(a, b fact.Change[search]) int {
		return cmp.Or(strings.Compare(a.Plan, b.Plan), strings.Compare(a.Address, b.Address))
	})
	n := s.network(x)
	for _, c := range needs.All() {
		installed := s.findInstall(func(other *needs.Component) bool { return other == c })
		if installed != nil && installed.After() == nil {
			continue
		}
		for _, d := range c.Discovery {
			isTold := false
			for _, change := range searches {
				if cmp.Or(change.After, change.Before).kind == d.Kind {
					all, isTold = append(all, s.searched(n, c, d, change)), true
				}
			}
			if !isTold && !s.isNew() {
				all = append(all, s.conventional(n, c, d))
			}
		}
	}
	return all
}

func (s *site) conventional(n network, c *needs.Component, d needs.Discovery) eks.Provision {
	terms := []map[string]string{{d.Tag: "*"}}
	if d.NamesCluster {
		terms[0][d.Tag] = s.Core.Name
	}
	p := provision(eks.TagProvision, c, s.Core.Resource)
	p.What, p.To, p.Shortfalls = d.Tag, d.To, n.takers(d.On, terms)
	p.Doubt = "it may be told where to look in another way, or find the tag on something that no plan shows"
	had, _ := n.count(n.before, d.On, terms)
	has, mayHaveMore := n.count(n.after, d.On, terms)
	if len(p.Shortfalls) > 0 && has < min(had, max(d.Least, 1)) && !mayHaveMore {
		p.Before, p.After = eks.Met, eks.Unmet
	}
	return p
}

func (s *site) searched(n network, c *needs.Component, d needs.Discovery, change fact.Change[search]) eks.Provision {
	p := provision(eks.TagProvision, c, change.Resource)
	finds := func(object *search, side map[string]*tagged) eks.NeedState {
		if object == nil || len(object.terms[d.On]) == 0 {
			return eks.NoNeed
		}
		// Unless the VPC is new, what has the tags may be out of sight, which one that was seen before rules out.
		switch sure, mayBeMore := n.count(side, d.On, object.terms[d.On]); {
		case sure > 0:
			return eks.Met
		case mayBeMore || !n.isNew && p.Before != eks.Met:
			return eks.UnknownNeed
		}
		return eks.Unmet
	}
	if !s.isNew() {
		p.Before = finds(change.Before, n.before)
	}
	if p.After = finds(change.After, n.after); p.After == eks.NoNeed {
		return p
	}
	terms := change.After.terms[d.On]
	p.To, p.Shortfalls, p.Successor = d.To, n.takers(d.On, terms), p.After == eks.UnknownNeed
	key := slices.Min(slices.Collect(maps.Keys(terms[0])))
	p.What = key + "=" + terms[0][key]
	if !n.isNew {
		p.Doubt = "something that no plan shows may have the tag"
	}
	return p
}
