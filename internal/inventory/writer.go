package inventory

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Writer is something that writes aws-auth.
type Writer struct {
	ClusterRef
	// Writes is object, data or script.
	Writes string
	// Method is how it makes its first write: create fails if the ConfigMap is there, patch if it is not, and apply never.
	Method string
	// InCluster is true for a script that runs in a pod.
	InCluster bool
	Force     bool
	// Keeps is true when destroying the resource leaves the ConfigMap alone.
	Keeps    bool
	Sections map[string]Section
	Order    Order
}

// What a writer owns.
const (
	WritesObject = "object"
	WritesData   = "data"
	WritesScript = "script"
)

func (rd *reader) readWriters() {
	resources := rd.managed("kubernetes_config_map", "kubernetes_config_map_v1", "kubernetes_config_map_v1_data", "kubernetes_manifest", "kubectl_manifest")
	rd.Writers = changes(rd, resources, side.writer)
	for _, r := range rd.plan.Resources {
		if r.Action.Adds() {
			if script := rd.after(r).script(); script != nil {
				rd.Writers = append(rd.Writers, Change[Writer]{Resource: rd.resource(r), After: script})
			}
		}
	}
}

func (s side) writer() *Writer {
	w := &Writer{Writes: WritesObject, Method: "create", Sections: map[string]Section{}, Force: s.flag("force"), Keeps: s.flag("apply_only")}
	var metadata, data val.Value
	attribute := "data"
	if typeAmong(s.Resource, manifestTypes) {
		object := s.manifest()
		if object.Unknown == true && s.Existed() && s.rd.before(s.Resource).writer() != nil {
			metadata, data = s.rd.before(s.Resource).manifest().Get("metadata"), object
		} else if object.Get("kind").Text() == "ConfigMap" {
			metadata, data = object.Get("metadata"), object.Get("data")
		}
		if attribute = "manifest"; s.Type == "kubectl_manifest" {
			attribute, w.Method = "yaml_body", "apply"
		}
	} else {
		metadata = s.value("metadata")
	}
	if metadata.Get("name").Text() != "aws-auth" || cmp.Or(s.planned("override_namespace").Text(), metadata.Get("namespace").Text()) != "kube-system" {
		return nil
	}
	if attribute == "data" {
		data = s.value("data")
	}
	if s.Type == "kubernetes_config_map_v1_data" {
		w.Writes, w.Method = WritesData, "patch"
	}
	w.ClusterRef = s.rd.providerOf(s.Resource).ClusterRef
	for _, key := range AuthKeys {
		if value := data.Get(key); value.Set() || w.Writes == WritesObject {
			w.Sections[key] = s.rd.section(key, value)
		}
	}
	if s.isAfter {
		w.Order = s.rd.orderOf(s.Resource)
		if !data.Known() {
			s.noteUnknown(w.ClusterRef, nil, attribute)
		}
	}
	return w
}

func (rd *reader) section(key string, value val.Value) Section {
	if !value.Known() {
		return Section{Unknown: true}
	}
	section := ParseSection(key, value.Text())
	for _, row := range section.Rows {
		for _, text := range slices.Concat([]string{row.ARN, row.WithoutPath, row.Username}, row.Groups) {
			rd.derived(text, value)
		}
	}
	return section
}
