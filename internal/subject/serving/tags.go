package serving

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const subnet, securityGroup = "subnet", "security-group"

var taggedTypes = append([]string{"aws_subnet"}, cluster.GroupTypes...)

// owner is a subnet or a security group as its own resource has it, and loneTag is one that aws_ec2_tag gives it.
type (
	owner struct {
		id, kind, vpc string
		tags          val.Value
	}
	loneTag struct{ id, key, value string }
)

func readTags(rd *reading.Reader) {
	// Without a cluster nothing is judged, and the coverage says so.
	isJudged := len(rd.All(cluster.Types...)) > 0
	reading.Record(rd, rd.All(taggedTypes...), func(s reading.Side) *owner {
		o := &owner{
			id: s.Peek("id").Text(), kind: securityGroup, vpc: s.Peek("vpc_id").Text(), tags: s.Peek("tags_all"),
		}
		if isJudged && !losesOtherTag(s) {
			s.Attend("tags")
		}
		if s.Type == "aws_subnet" {
			o.kind = subnet
		}
		if o.id == "" {
			o.id, o.vpc = s.StandIn(), s.ID([]string{"aws_vpc"}, "vpc_id")
		}
		if len(o.tags.Keys()) == 0 {
			o.tags = s.Peek("tags")
		}
		return o
	})
	reading.Record(rd, rd.Managed("aws_ec2_tag"), func(s reading.Side) *loneTag {
		if isJudged && isSearchedBy(s.Peek("key").Text()) {
			s.Attend("tags")
		}
		return &loneTag{s.ID(taggedTypes, "resource_id"), s.Peek("key").Outline(), s.Peek("value").Outline()}
	})
	readSearches(rd)
}

// tagged is a subnet or a security group on one side of the apply, with the tags that all resources give it.
type tagged struct {
	kind, vpc string
	tags      map[string]string
	// isOpen is true when it may have others too.
	isOpen bool
	// takers says, after the apply, what took away or changed each tag.
	takers map[string]eks.Shortfall
}

// tagIndex holds them by ID.
type tagIndex struct {
	before, after map[string]*tagged
	// byVPC lists the IDs of either side. Those whose VPC is not known are under "".
	byVPC map[string][]string
	// loses is true when anything that stays loses a tag.
	loses bool
}

func joinTags(run fact.Run) *tagIndex {
	x := &tagIndex{before: map[string]*tagged{}, after: map[string]*tagged{}, byVPC: map[string][]string{}}
	owners := fact.Everywhere[owner](run)
	for id, h := range fact.HistoriesOf(owners, func(o *owner) string { return o.id }) {
		if o := h.Before(); o != nil {
			x.before[id] = o.tagged()
		}
		if o := h.After(); o != nil {
			x.after[id] = o.tagged()
			x.blame(id, eks.Shortfall{Resource: h.Holder(), Cause: eks.Untagged})
		}
	}
	for _, change := range owners {
		// The new object of a replacement has another ID, and stands for the old one.
		if change.Action == op.Replace && change.Before != nil && change.After != nil {
			x.after[change.After.id].noteLosses(x.before[change.Before.id], eks.Shortfall{
				Resource: change.Resource, Cause: eks.Untagged,
			})
		}
	}
	x.addLone(fact.Everywhere[loneTag](run))
	for _, side := range []map[string]*tagged{x.before, x.after} {
		for id, t := range side {
			x.byVPC[t.vpc], x.loses = append(x.byVPC[t.vpc], id), x.loses || len(t.takers) > 0
		}
	}
	for vpc, ids := range x.byVPC {
		x.byVPC[vpc] = slices.Compact(slices.Sorted(slices.Values(ids)))
	}
	return x
}

func (o *owner) tagged() *tagged {
	t := &tagged{kind: o.kind, vpc: o.vpc, tags: map[string]string{}, isOpen: o.tags.Unknown == true}
	for _, key := range o.tags.Keys() {
		t.tags[key] = o.tags.Get(key).Outline()
	}
	return t
}

func (x *tagIndex) blame(id string, taker eks.Shortfall) { x.after[id].noteLosses(x.before[id], taker) }

// noteLosses lays at a resource the tags that are no longer as they were, and that nothing else has taken.
func (t *tagged) noteLosses(was *tagged, taker eks.Shortfall) {
	if t == nil || was == nil {
		return
	}
	for key, value := range was.tags {
		if now, has := t.tags[key]; (!has || now != value) && t.takers[key].Cause == "" {
			if t.takers == nil {
				t.takers = map[string]eks.Shortfall{}
			}
			t.takers[key] = taker
		}
	}
}

// addLone applies the lone tags: those that stay, then those that go, and last those that are written.
func (x *tagIndex) addLone(changes []fact.Change[loneTag]) {
	for _, change := range changes {
		tag := change.Before
		if tag == nil {
			continue
		}
		_, wasSeen := x.ensure(x.before, tag.id).tags[tag.key]
		x.before[tag.id].tags[tag.key] = tag.value
		after := x.after[tag.id]
		if after == nil && x.before[tag.id].isOpen {
			after = x.ensure(x.after, tag.id)
		}
		switch taker, isTaken := fact.ValueOr(after).takers[tag.key]; {
		case after == nil:
		case change.After == nil || *change.After != *tag:
			delete(after.tags, tag.key)
			after.noteLosses(&tagged{tags: map[string]string{tag.key: tag.value}},
				eks.Shortfall{Resource: change.Resource, Cause: eks.Untagged})
		case wasSeen && isTaken:
			after.takers[tag.key] = eks.Shortfall{Resource: taker.Resource, Cause: eks.Erasing, Key: change.Address}
		default:
			after.tags[tag.key] = tag.value
		}
	}
	for _, change := range changes {
		if tag := change.After; tag != nil && change.After != change.Before {
			x.ensure(x.after, tag.id).tags[tag.key] = tag.value
		}
	}
}

// ensure returns what has an ID. If no resource owns it, only its ID tells its kind.
func (x *tagIndex) ensure(side map[string]*tagged, id string) *tagged {
	if side[id] == nil {
		prefix, _, _ := strings.Cut(id, "-")
		kind := map[string]string{"subnet": subnet, "sg": securityGroup, "": ""}
		side[id] = &tagged{kind: "other", tags: map[string]string{}, isOpen: true}
		if known, ok := kind[prefix]; ok {
			side[id].kind = known
		}
	}
	return side[id]
}
