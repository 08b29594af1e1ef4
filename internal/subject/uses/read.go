package uses

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

func readNodes(rd *reading.Reader) {
	resources := slices.DeleteFunc(slices.Clone(rd.Plan.Resources), func(r *planparse.Resource) bool {
		_, isListed := table[r.Type]
		isStranger := r.Action != op.None && MayServe(r.Type)
		return r.Action == op.Read || !isListed && !isStranger && !provider.Manages(r)
	})
	reading.Record(rd, resources, readNode)
	readTouches(rd, resources)
}

func readNode(s reading.Side) *Node {
	known, isListed := table[s.Type]
	node := &Node{In: clusterOf(s), Is: identityOf(s), ShowsEKS: showsEKS(s)}
	if len(node.Is) > 0 {
		node.Name = s.Reader.Text(s.Peek(known.identity[0]))
	}
	for _, e := range known.edges {
		node.link(e.relation, e.path, namedAt(s, e.kind, strings.Split(e.path, "."))...)
	}
	switch {
	case s.Type == "aws_eks_cluster":
		node.link(Uses, "name", inPlace(LogGroup, "/aws/eks/"+node.In.Name+"/cluster", s.Place()))
	case s.Type == "aws_iam_role":
		node.link(PartOf, "assume_role_policy", trustedIssuers(s)...)
	case known.kind == Key: // only aws_kms_key calls the switch is_enabled
		node.IsDisabled = s.Raw("is_enabled").Data == false || s.Raw("enabled").Data == false
	case isListed:
	case provider.Manages(s.Resource):
		node.link(Uses, "", mentionedBy(s)...)
	default:
		node.link(PartOf, "", mentionedBy(s)...)
	}
	if len(node.Is)+len(node.Links) == 0 && (s.Action == op.None || node.In == fact.ClusterRef{}) {
		return nil
	}
	return node
}

func (n *Node) link(relation Relation, attribute string, objects ...Object) {
	for _, to := range objects {
		if link := (Link{to, relation, attribute}); len(objects) > maxCandidates || !slices.Contains(n.Links, link) {
			n.Links = append(n.Links, link)
		}
	}
}

func clusterOf(s reading.Side) fact.ClusterRef {
	switch kind := table[s.Type].kind; {
	case kind == Cluster:
		return cluster.OwnRef(s)
	case kind == ScalingGroup || kind == LaunchTemplate:
		return cluster.Tagged(s)
	case provider.Manages(s.Resource):
		return provider.Of(s.Reader, s.Resource).Reaches
	case strings.HasPrefix(s.Type, "aws_eks_") && s.Raw("cluster_name").Set():
		return cluster.RefAt(s, "cluster_name")
	}
	return fact.ClusterRef{}
}

// identityOf gives a new object a stand-in besides the names that are known, as references to it can only give that.
func identityOf(s reading.Side) []Object {
	known := table[s.Type]
	var objects []Object
	for _, attribute := range known.identity {
		if found, ok := Named(s.Peek(attribute).Text(), known.kind, s.Place()); ok && !slices.Contains(objects, found) {
			objects = append(objects, found)
		}
	}
	standIn := Object{ID: s.StandIn()}
	if s.IsAfter && s.Action.Adds() && len(known.identity) > 0 && !slices.Contains(objects, standIn) {
		objects = append(objects, standIn)
	}
	return objects
}

// namedAt returns what an attribute names. For a part that is unknown, that is whatever it may come from.
func namedAt(s reading.Side, kind Kind, path []string) []Object {
	if !s.Raw(path[0]).Set() {
		return nil
	}
	var objects []Object
	isOpen := false
	for _, value := range valuesAt(s.Peek(path[0]), path[1:]) {
		if found, ok := Named(value.Text(), kind, s.Place()); ok {
			objects = append(objects, found)
		}
		isOpen = isOpen || !value.Known()
	}
	if isOpen {
		objects = append(objects, sourcesOf(s, kind, path...)...)
	}
	return objects
}

// valuesAt follows a path through every item of each list on the way. What is unknown as a whole is one value.
func valuesAt(value val.Value, path []string) []val.Value {
	if items := value.Items(); len(items) > 0 {
		var found []val.Value
		for _, item := range items {
			found = append(found, valuesAt(item, path)...)
		}
		return found
	}
	if len(path) == 0 || value.Data == nil {
		return []val.Value{value}
	}
	return valuesAt(value.Get(path[0]), path[1:])
}

// maxCandidates keeps the cost of a plan with thousands of unknowns linear.
const maxCandidates = 20

// sourcesOf lists the new objects that an unknown argument refers to, or may behind a local. As those are all new, a
// wrong one can only make a change count as a cluster's concern.
func sourcesOf(s reading.Side, kind Kind, path ...string) []Object {
	lineage := s.Argument(path...)
	var objects []Object
	for _, origin := range lineage.Origins {
		from := table[origin.Resource.Type]
		if origin.Unknown && origin.Resource.Action.Adds() && len(from.identity) > 0 &&
			(kind == byShape || kind == from.kind || from.kind == User) {
			objects = append(objects, Object{ID: s.Like(origin.Resource).StandIn()})
		}
	}
	if len(objects) > 0 || !lineage.Opaque() || kind == byShape {
		return objects
	}
	for _, r := range newOfKind(s.Reader, kind) {
		if _, inReach := lineage.Candidate(r); inReach {
			objects = append(objects, Object{ID: s.Like(r).StandIn()})
		}
		if len(objects) == maxCandidates {
			break
		}
	}
	return objects
}

func newOfKind(rd *reading.Reader, kind Kind) []*planparse.Resource {
	type byKind map[Kind][]*planparse.Resource
	all := reading.Once(&rd.Memo, func() byKind { return byKind{} })
	if _, isDone := all[kind]; !isDone {
		all[kind] = rd.Renewed(typesOf(kind)...)
	}
	return all[kind]
}
