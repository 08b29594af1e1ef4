package request

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Of lists the requests of a run that concern EKS, each with the objects that it names in any plan or state.
// userOf returns the cluster that uses a resource, or nil.
func Of(run fact.Run, clusters *cluster.Index, userOf func(eks.Resource) *cluster.Joined) []eks.Request {
	var requests []eks.Request
	var j *joiner
	for _, inv := range run {
		for _, o := range fact.All[*object](inv) {
			if o.sent == nil {
				continue
			}
			user := userOf(o.resource)
			if user == nil && !isEKS(o.resource.Type) && !o.speaksOfEKS() {
				continue
			}
			if j == nil {
				j = newJoiner(run, clusters)
			}
			requests = append(requests, eks.Request{
				Described: j.linked(located{o, inv}), Cluster: j.positions[user] - 1, Date: o.sent.date,
				Partition: o.place.Partition, Account: o.sent.account, Region: o.place.Region, Derived: o.sent.derived,
			})
		}
	}
	return requests
}

// signOfEKS fits what only a policy for EKS has: its services, its issuers, or the tags of a cluster's controllers.
var signOfEKS = regexp.MustCompile(
	`eks(-[a-z-]+)?\.amazonaws\.com|oidc\.eks\.|kubernetes\.io/|karpenter\.(sh|k8s)|\.k8s\.(aws|io)/|"eks:`)

// speaksOfEKS reports whether a document shows by itself that it is for a cluster. IAM often has a state of its own.
func (o *object) speaksOfEKS() bool {
	return slices.ContainsFunc(o.after, func(a attribute) bool {
		text, _ := a.data.(string)
		return strings.HasSuffix(a.name, "policy") && signOfEKS.MatchString(text)
	})
}

type located struct {
	*object
	inventory *fact.Inventory
}

// key finds objects. One without an inventory finds them across the run, and has the place that makes its text unique.
type key struct {
	inventory          *fact.Inventory
	place              reading.Place
	resourceType, text string
}

type joiner struct {
	// positions counts the clusters from 1.
	positions  map[*cluster.Joined]int
	byKey      map[key][]located
	namedBy    map[*object][]located
	bare, full map[*object]*eks.Described
}

// maxNamers keeps the cost linear. It is well above any quota that a constraint counts against.
const maxNamers = 64

func newJoiner(run fact.Run, clusters *cluster.Index) *joiner {
	j := &joiner{
		positions: map[*cluster.Joined]int{}, byKey: map[key][]located{}, namedBy: map[*object][]located{},
		bare: map[*object]*eks.Described{}, full: map[*object]*eks.Described{},
	}
	for i, c := range clusters.All() {
		j.positions[c] = i + 1
	}
	var all []located
	for _, inv := range run {
		for _, o := range fact.All[*object](inv) {
			all = append(all, located{o, inv})
		}
	}
	for _, o := range all {
		if !wanted()[o.resource.Type].isLinked {
			continue
		}
		for _, text := range append(slices.Clip(o.names), o.resource.Address) {
			for _, k := range o.keys(o.resource.Type, text) {
				j.byKey[k] = append(j.byKey[k], o)
			}
		}
	}
	for _, o := range all {
		for _, ref := range o.references {
			if !ref.link.Backward {
				continue
			}
			if target, ok := j.find(o, ref); ok && len(j.namedBy[target.object]) < maxNamers {
				j.namedBy[target.object] = append(j.namedBy[target.object], o)
			}
		}
	}
	return j
}

// globalID fits what means one object wherever it is written: an ARN with its account, or an ID of EC2.
var globalID = regexp.MustCompile(`^(arn:[^*(]+|[a-z]+-[0-9a-f]{8,17})$`)

// keys lists where an object's text is looked for: in its own inventory, and then wherever it must mean the same.
func (o located) keys(resourceType, text string) []key {
	own := key{inventory: o.inventory, resourceType: resourceType, text: text}
	anywhere := key{resourceType: resourceType, text: text}
	switch {
	case globalID.MatchString(text):
	case o.place.Account == "" || strings.Contains(text, "(") || strings.Contains(text, resourceType+"."):
		return []key{own}
	default:
		anywhere.place = placeOf(resourceType, o.place)
	}
	return []key{own, anywhere}
}

func placeOf(resourceType string, place reading.Place) reading.Place {
	if strings.HasPrefix(resourceType, "aws_iam_") {
		place.Region = ""
	}
	return place
}

// find returns the object that a reference means. What changes it beats what holds it, and that beats a lookup.
func (j *joiner) find(from located, ref reference) (located, bool) {
	text := ref.text + ref.address
	var found []located
	for _, k := range from.keys(ref.link.Target, text) {
		found = append(found, j.byKey[k]...)
	}
	if ref.address == "" && !globalID.MatchString(text) {
		found = slices.DeleteFunc(found, func(o located) bool {
			return differ(placeOf(ref.link.Target, from.place), o.place)
		})
	}
	found = fact.Prefer(found, func(o located) bool { return !fact.IsLookup(o.resource) })
	found = fact.Prefer(found, func(o located) bool { return o.resource.Action != op.None })
	if len(found) == 0 {
		return located{}, false
	}
	return found[0], true
}

func differ(a, b reading.Place) bool {
	apart := func(x, y string) bool { return x != "" && y != "" && x != y }
	return apart(a.Account, b.Account) || apart(a.Region, b.Region)
}

// linked returns an object with its links. One that is reached again through its own has none there.
func (j *joiner) linked(o located) *eks.Described {
	if j.full[o.object] != nil {
		return j.full[o.object]
	}
	j.full[o.object] = j.alone(o)
	whole := *j.alone(o)
	whole.Links, whole.NamedBy = map[string][]*eks.Described{}, map[string][]*eks.Described{}
	for _, ref := range o.references {
		if ref.link.Backward {
			continue
		}
		if target, ok := j.find(o, ref); ok {
			whole.Links[ref.link.Path] = append(whole.Links[ref.link.Path], j.linked(target))
		}
	}
	for _, namer := range j.namedBy[o.object] {
		whole.NamedBy[namer.resource.Type] = append(whole.NamedBy[namer.resource.Type], j.alone(namer))
	}
	j.full[o.object] = &whole
	return &whole
}

func (j *joiner) alone(o located) *eks.Described {
	if j.bare[o.object] == nil {
		values := func(t *tidier) eks.Values {
			return eks.Values{Before: t.attributes(o.before), After: t.attributes(o.after)}
		}
		hider := &tidier{secrets: &o.inventory.Secrets}
		described := &eks.Described{Resource: o.resource, Shown: values(hider)}
		if described.Real, described.HasSecret = described.Shown, hider.hid; hider.hid {
			described.Real = values(&tidier{})
		}
		j.bare[o.object] = described
	}
	return j.bare[o.object]
}
