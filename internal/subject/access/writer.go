package access

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Writer is something that writes aws-auth.
type Writer struct {
	fact.ClusterRef
	// Writes is object, data or script.
	Writes eks.Writes
	// Method is how it makes its first write: create fails if the ConfigMap is there, patch if it is not, and apply
	// never.
	Method eks.Method
	// InCluster is true for a script that runs in a pod.
	InCluster bool
	Force     bool
	// Keeps is true when destroying the resource leaves the ConfigMap alone.
	Keeps    bool
	Sections map[string]Section
	Order    eks.Order
}

func readWriters(rd *reading.Reader) {
	resources := rd.Managed("kubernetes_config_map", "kubernetes_config_map_v1", "kubernetes_config_map_v1_data",
		"kubernetes_manifest", "kubectl_manifest")
	reading.Record(rd, resources, readWriter)
	for _, r := range rd.Plan.Resources {
		if r.Action.Adds() {
			if script := readScript(rd.After(r)); script != nil {
				fact.Add(rd.Found, fact.Change[Writer]{Resource: rd.Describe(r), After: script})
			}
		}
	}
}

func readWriter(s reading.Side) *Writer {
	w := &Writer{
		Writes: eks.WritesObject, Method: "create", Sections: map[string]Section{}, Force: s.Flag("force"),
		Keeps: s.Flag("apply_only"),
	}
	var metadata, data val.Value
	attribute := "data"
	if reading.TypeAmong(s.Resource, provider.ManifestTypes) {
		object := provider.Manifest(s)
		if object.Unknown == true && s.Existed() && readWriter(s.Reader.Before(s.Resource)) != nil {
			metadata, data = provider.Manifest(s.Reader.Before(s.Resource)).Get("metadata"), object
		} else if object.Get("kind").Text() == "ConfigMap" {
			metadata, data = object.Get("metadata"), object.Get("data")
		}
		attribute = "manifest"
		if s.Type == "kubectl_manifest" {
			attribute, w.Method = "yaml_body", "apply"
		}
	} else {
		metadata = s.Value("metadata")
	}
	if metadata.Get("name").Text() != "aws-auth" ||
		cmp.Or(s.Raw("override_namespace").Text(), metadata.Get("namespace").Text()) != "kube-system" {
		return nil
	}
	if attribute == "data" {
		data = s.Value("data")
	}
	if s.Type == "kubernetes_config_map_v1_data" {
		w.Writes, w.Method = eks.WritesData, "patch"
	}
	w.ClusterRef = provider.Of(s.Reader, s.Resource).Reaches
	for _, key := range AuthKeys {
		if value := data.Get(key); value.Set() || w.Writes == eks.WritesObject {
			w.Sections[key] = readSection(s.Reader, key, value)
		}
	}
	if s.IsAfter {
		w.Order = orderOf(s.Reader, s.Resource)
		if !data.Known() {
			s.NoteUnknown(w.ClusterRef, nil, attribute)
		}
	}
	return w
}

func readSection(rd *reading.Reader, key string, value val.Value) Section {
	if !value.Known() {
		return Section{Unknown: true}
	}
	section := ParseSection(key, value.Text())
	for _, row := range section.Rows {
		for _, text := range slices.Concat([]string{row.ARN, row.WithoutPath, row.Username}, row.Groups) {
			rd.Built(text, value)
		}
	}
	return section
}

// ProvesEKS is true, as only EKS has aws-auth.
func (Writer) ProvesEKS() bool { return true }
