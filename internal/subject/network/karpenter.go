package network

import (
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/support/wildcard"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// nodeClass is an EC2NodeClass, which picks the subnets and security groups of Karpenter's nodes.
type nodeClass struct {
	fact.ClusterRef
	name            string
	subnets, groups []term
}

// term picks what has an ID, or else what has all of some tags. A value may hold wildcards.
type term struct {
	id   string
	tags []Tag
}

// Tag is one of a subnet or a security group.
type Tag struct{ Key, Value string }

const (
	// discoveryKey is the tag by which Karpenter's guide, and so most node classes, pick both.
	discoveryKey = "karpenter.sh/discovery"
	// nameKey stands for the name of a security group. No tag may begin with aws:.
	nameKey = "aws:group-name"
)

func readNodeClasses(rd *reading.Reader) {
	reading.Record(rd, rd.Managed(provider.ManifestTypes...), func(s reading.Side) *nodeClass {
		object := provider.Manifest(s)
		subnets, groups := object.Get("spec", "subnetSelectorTerms"), object.Get("spec", "securityGroupSelectorTerms")
		if object.Get("kind").Text() != "EC2NodeClass" || !subnets.Known() || !groups.Known() {
			return nil
		}
		return &nodeClass{
			provider.Of(rd, s.Resource).Reaches, rd.Text(object.Get("metadata", "name")), termsIn(rd, subnets),
			termsIn(rd, groups),
		}
	})
	// Tags are only peeked at: a class that is out of sight may pick by any, so that a change to one is not judged.
	reading.Record(rd, rd.All("aws_subnet", "aws_security_group"), func(s reading.Side) *Listing[Tag] {
		tags := slices.Concat(tagsIn(s.Peek("tags")), tagsIn(s.Peek("tags_all")))
		if name := s.Peek("name").Text(); name != "" {
			tags = append(tags, Tag{nameKey, name})
		}
		return &Listing[Tag]{Owner: s.Text("id"), Items: distinct(tags), Whole: true}
	})
	reading.Record(rd, rd.Managed("aws_ec2_tag"), func(s reading.Side) *Listing[Tag] {
		tag := Tag{s.Peek("key").Text(), s.Peek("value").Text()}
		return &Listing[Tag]{Owner: s.Peek("resource_id").Text(), Items: []Tag{tag}}
	})
}

func tagsIn(tags val.Value) (found []Tag) {
	for _, key := range tags.Keys() {
		found = append(found, Tag{key, tags.Get(key).Text()})
	}
	return found
}

func termsIn(rd *reading.Reader, list val.Value) (terms []term) {
	for _, item := range list.Items() {
		one := term{rd.Text(item.Get("id")), tagsIn(item.Get("tags"))}
		if name := item.Get("name").Text(); name != "" {
			one.tags = append(one.tags, Tag{nameKey, name})
		}
		terms = append(terms, one)
	}
	return terms
}

// tagIndex holds the tags of subnets and security groups.
type tagIndex struct {
	*ledger[Tag]
	// owners lists what has a key on either side of the apply, by its VPC, which is empty when it is not known.
	owners map[[2]string][]string
}

func (t *topology) newTagIndex(run fact.Run) *tagIndex {
	index := &tagIndex{newLedger(fact.Everywhere[Listing[Tag]](run)), map[[2]string][]string{}}
	for _, id := range slices.Sorted(maps.Keys(index.lists)) {
		for _, e := range index.lists[id].entries {
			key := [2]string{t.vpcOf(id), e.item.Key}
			index.owners[key] = append(index.owners[key], id)
		}
	}
	return index
}

func (t *topology) vpcOf(id string) string {
	for _, when := range []moment{after, before} {
		if subnet := at(t.subnets[id], when); subnet != nil {
			return subnet.VPC
		}
		if group := at(t.groups[id], when); group != nil {
			return group.VPC
		}
	}
	return ""
}

// picked returns what some terms pick in a VPC. By tags they may also pick what is out of sight.
func (index *tagIndex) picked(terms []term, vpc string, when moment, isKind func(id string) bool) (ids fact.IDs) {
	for _, one := range terms {
		if len(one.tags) == 0 {
			ids.List = append(ids.List, one.id)
			continue
		}
		ids.Partial = true
		key := one.tags[0].Key
		for _, id := range slices.Concat(index.owners[[2]string{vpc, key}], index.owners[[2]string{"", key}]) {
			if isKind(id) && index.hasAll(id, one.tags, when) {
				ids.List = append(ids.List, id)
			}
		}
	}
	ids.List = slices.DeleteFunc(distinct(ids.List), func(id string) bool { return id == "" })
	return ids
}

func (index *tagIndex) hasAll(id string, wanted []Tag, when moment) bool {
	entries, _ := index.at(id, when)
	return !slices.ContainsFunc(wanted, func(tag Tag) bool {
		return !slices.ContainsFunc(entries, func(e *entry[Tag]) bool {
			return e.item.Key == tag.Key && wildcard.Match(tag.Value, e.item.Value)
		})
	})
}

// karpenterPools lists the nodes of a cluster's node classes. Those mostly come from GitOps, and then the tag for
// discovery speaks for the nodes that run today.
func (n *Networks) karpenterPools(c *cluster.Joined) (pools []*pool) {
	classes := fact.Sorted(n.classes[c], func(class *nodeClass) string { return class.name })
	for _, h := range classes {
		if is := n.nodesOf(h.After(), c, after); is != nil {
			p := &pool{names: []string{h.After().name}, resource: h.Holder(), is: is}
			if !c.Own().Renewed() {
				p.was = n.nodesOf(h.Before(), c, before)
			}
			pools = append(pools, p)
		}
	}
	if len(classes) > 0 || c.Own().Renewed() || !n.usesDiscovery {
		return pools
	}
	byTag := []term{{tags: []Tag{{discoveryKey, c.Core.Name}}}}
	usual := &nodeClass{subnets: byTag, groups: byTag}
	was, is := n.nodesOf(usual, c, before), n.nodesOf(usual, c, after)
	if was == nil || is == nil {
		return nil
	}
	was.isPresumed, is.isPresumed = true, true
	return []*pool{{names: []string{"Karpenter"}, resource: c.Core.Resource, was: was, is: is}}
}

// nodesOf is nil unless the class picks both a subnet and a security group in sight.
func (n *Networks) nodesOf(class *nodeClass, c *cluster.Joined, when moment) *nodes {
	if class == nil {
		return nil
	}
	vpc := n.vpcOfCluster(fact.ValueOr(at(c.Own(), when)))
	subnets := n.tags().picked(class.subnets, vpc, when, func(id string) bool {
		return n.subnets[id] != nil || strings.HasPrefix(id, "subnet-")
	})
	groups := n.tags().picked(class.groups, vpc, when, func(id string) bool {
		return n.groups[id] != nil || strings.HasPrefix(id, "sg-")
	})
	if len(subnets.List) == 0 || len(groups.List) == 0 {
		return nil
	}
	subnets.Partial = false // one out of sight would leave every rule for a range in doubt
	return &nodes{party: party{groups: groups, subnets: subnets}, hasTemplate: true, runtime: eks.OnLaunched}
}

func usesDiscovery(run fact.Run) bool {
	return slices.ContainsFunc(fact.Everywhere[Listing[Tag]](run), func(change fact.Change[Listing[Tag]]) bool {
		return slices.ContainsFunc(fact.ValueOr(change.Before).Items, func(tag Tag) bool {
			return tag.Key == discoveryKey
		})
	})
}
