package compute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/needs"
)

// image is a machine image. Its family is nil if that is not known.
type image struct {
	eks.Image
	family *needs.Family
	// isPublished is true for one straight from its maker, which has nothing of a cluster built in.
	isPublished bool
}

const arm, x86 = "arm64", "x86_64"

func stockImage(amiType string) image {
	found := image{isPublished: true, Image: eks.Image{Architecture: architectureIn(amiType)}}
	return found.of(needs.OfNodes().Family(func(f needs.Family) bool {
		return f.AMIType != "" && strings.HasPrefix(amiType, f.AMIType)
	}))
}

func (i image) of(family *needs.Family) image {
	i.family, i.Family = family, fact.ValueOr(family).Title
	return i
}

func architectureIn(name string) string {
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "arm64") || strings.Contains(name, "arm_64") || strings.Contains(name, "aarch64"):
		return arm
	case strings.Contains(name, "x86_64") || strings.Contains(name, "amd64"):
		return x86
	}
	return ""
}

var lookupTypes = []string{"aws_ami", "aws_ssm_parameter"}

// lookups holds the data sources of a plan by the ID of the image that they found. Each is described once.
type lookups struct {
	byID      map[string][]*planparse.Resource
	described map[*planparse.Resource]image
}

func lookupsOf(rd *reading.Reader) lookups {
	return reading.Once(&rd.Memo, func() lookups {
		all := lookups{map[string][]*planparse.Resource{}, map[*planparse.Resource]image{}}
		for _, r := range rd.All(lookupTypes...) {
			if id := foundBy(r); r.IsData() && strings.HasPrefix(id, "ami-") {
				all.byID[id] = append(all.byID[id], r)
			}
		}
		return all
	})
}

func foundBy(lookup *planparse.Resource) string {
	if lookup.Type == "aws_ami" {
		return lookup.After.Get("id").Text()
	}
	return cmp.Or(lookup.After.Get("value").Text(), lookup.After.Get("insecure_value").Text())
}

// ownImage tells the template's image by the parameter that EC2 resolves, or by the data source behind its ID.
func (t template) ownImage() image {
	id := t.Value("image_id")
	if parameter, ok := strings.CutPrefix(id.Text(), "resolve:ssm:"); ok {
		return imageNamed(parameter, "")
	}
	all := lookupsOf(t.Reader)
	var found *image
	for _, r := range t.lookupsBehind(all) {
		if _, isDone := all.described[r]; !isDone {
			all.described[r] = describeLookup(t.Reader.After(r))
		}
		one := all.described[r]
		if found != nil && (found.family != one.family || found.Architecture != one.Architecture) {
			return image{Image: eks.Image{Own: true}}
		}
		found = cmp.Or(found, &one)
	}
	return *cmp.Or(found, &image{Image: eks.Image{Own: true}})
}

// lookupsBehind lists the data sources that found the template's ID, or that it waits for while the ID is unknown.
func (t template) lookupsBehind(all lookups) []*planparse.Resource {
	id := t.Value("image_id")
	if id.Known() && len(all.byID[id.Text()]) < 2 {
		return all.byID[id.Text()]
	}
	lineage := t.Argument("image_id")
	var referred []*planparse.Resource
	for _, origin := range lineage.Origins {
		isLookup := origin.Resource.IsData() && reading.TypeAmong(origin.Resource, lookupTypes)
		switch {
		case isLookup && foundBy(origin.Resource) == id.Text():
			referred = append(referred, origin.Resource)
		case origin.Unknown && !id.Known() && len(origin.Trace) == 1:
			return nil
		}
	}
	if !id.Known() && lineage.Opaque() {
		return nil
	}
	return referred
}

func describeLookup(s reading.Side) image {
	names := []string{s.Peek("name").Outline()}
	for _, filter := range s.Peek("filter").Items() {
		// An image passes a filter by any of its values.
		if values := filter.Get("values").Items(); filter.Get("name").Text() == "name" && len(values) == 1 {
			names = append(names, values[0].Outline())
		}
	}
	described := make([]image, len(names))
	for i, name := range names {
		described[i] = imageNamed(name, s.Peek("architecture").Text())
	}
	found := described[max(0, slices.IndexFunc(described, func(i image) bool { return i.family != nil }))]
	found.Lookup = s.Address
	return found
}

func imageNamed(name, architecture string) image {
	families := needs.OfNodes()
	family := families.Family(func(f needs.Family) bool { return f.Published.Fits(name) })
	found := image{isPublished: family != nil, Image: eks.Image{Own: true}}
	if family == nil {
		family = families.Family(func(f needs.Family) bool { return f.Derived.Fits(name) })
	}
	found.Architecture = cmp.Or(architectureIn(architecture), architectureIn(name))
	// Where a maker's name gives no architecture, it has none but x86. A pattern may leave it open.
	if found.isPublished && found.Architecture == "" && !strings.ContainsAny(name, "*(") {
		found.Architecture = x86
	}
	return found.of(family)
}
