package rbac

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// typeName fits a typed resource of the kubernetes provider. One that ends in _data writes a part of its object.
var typeName = regexp.MustCompile(`^kubernetes_(\w+?)(?:_v\d\w*?)?(_data)?$`)

// patchTypes write a part of an object whose kind is an argument.
var patchTypes = []string{"kubernetes_annotations", "kubernetes_labels", "kubernetes_env"}

func readObjects(rd *reading.Reader) {
	resources := slices.DeleteFunc(slices.Clone(rd.Plan.Resources), func(r *planparse.Resource) bool {
		isInCluster := strings.HasPrefix(r.Type, "kubernetes_") || r.Type == "kubectl_manifest" ||
			r.Type == "helm_release"
		return r.IsData() || !isInCluster
	})
	reading.Record(rd, resources, func(s reading.Side) *Object {
		o, patches := readObject(s)
		if o == nil {
			return nil
		}
		config := provider.Of(rd, s.Resource)
		o.ClusterRef, o.outlivesResource = config.Reaches, provider.Outlives(s)
		if patches || o.key.name == unknown || o.key.namespace == unknown {
			o.key.owner = rd.Path() + " " + s.Address
		}
		if patches {
			o.role, o.binding = nil, nil
		}
		if s.Action != op.None && s.Action != op.Forget {
			o.write = writeOf(s, config, patches)
		}
		return o
	})
}

// MadeBy returns the object that a resource makes, or nil if it makes none.
func MadeBy(s reading.Side) *Object {
	if o, patches := readObject(s); !patches {
		return o
	}
	return nil
}

// readObject also reports whether the resource only patches an object that something else makes.
func readObject(s reading.Side) (o *Object, patches bool) {
	text := textOf(s.Reader.Text)
	switch {
	case s.Type == "helm_release": // whatever its chart holds, Helm keeps the release in a Secret
		secret, _ := KindNamed("Secret")
		o = text.object(secret, withMetadata(val.Value{}, s.Value("name"), s.Value("namespace")))
		o.key.kind = "release"
		return o, false
	case reading.TypeAmong(s.Resource, provider.ManifestTypes):
		return readManifest(s), false
	case slices.Contains(patchTypes, s.Type):
		kind := kindOf(s.Text("api_version"), s.Text("kind"), s.Text("metadata", "namespace") != "")
		return text.object(kind, typedBody(s, kind)), true
	}
	parts := typeName.FindStringSubmatch(s.Type)
	if parts == nil {
		return nil, false
	}
	kind, ok := KindNamed(strings.ReplaceAll(parts[1], "_", ""))
	if !ok {
		return nil, false
	}
	return text.object(kind, typedBody(s, kind)), parts[2] != ""
}

func withMetadata(body, name, namespace val.Value) val.Value {
	members := map[string]val.Value{}
	for _, member := range body.Keys() {
		members[member] = body.Get(member)
	}
	members["metadata"] = val.Object(map[string]val.Value{
		"name": name, "namespace": namespace, "labels": body.Get("metadata", "labels"),
	})
	return val.Object(members)
}

// typedBody resolves only the arguments that are read.
func typedBody(s reading.Side, kind Kind) val.Value {
	members := map[string]val.Value{}
	if kind.Group == rbacGroup {
		for _, argument := range []string{"metadata", "rule", "aggregation_rule", "role_ref", "subject"} {
			members[argument] = s.Value(argument)
		}
	}
	return withMetadata(val.Object(members), s.Value("metadata", "name"), s.Value("metadata", "namespace"))
}

func readManifest(s reading.Side) *Object {
	body := provider.Manifest(s)
	if body.Unknown == true && s.IsAfter && s.Existed() {
		return asUnknown(readManifest(s.Reader.Before(s.Resource)))
	}
	if body.Get("kind").Text() == "" {
		return nil
	}
	if override := s.Raw("override_namespace"); override.Text() != "" {
		body = withMetadata(body, body.Get("metadata", "name"), override)
	}
	kind := kindOf(body.Get("apiVersion").Text(), body.Get("kind").Text(), body.Get("metadata", "namespace").Set())
	o := textOf(s.Reader.Text).object(kind, body)
	if kind.Guessed && body.Get("kind").Secret() {
		o.kind.Resource, o.kind.Group = unknown, "" // which findings quote
	}
	return o
}

// asUnknown returns an object that is rewritten in a way that the plan does not show.
func asUnknown(o *Object) *Object {
	switch {
	case o != nil && o.role != nil:
		o.role = &role{partial: true, labels: o.role.labels}
	case o != nil && o.binding != nil:
		o.binding = &binding{partial: true, role: o.binding.role}
	}
	return o
}
