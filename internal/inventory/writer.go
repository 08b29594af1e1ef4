package inventory

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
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

// Order says when a new writer runs, relative to the new node groups and Fargate profiles of its plan.
type Order struct {
	// After lists those that it waits for, and Before those that wait for it.
	After  []string `json:"after"`
	Before []string `json:"before"`
	// Exact is false when a local hides a part of the order.
	Exact bool `json:"exact"`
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
	var metadata, data planparse.Value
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

func (rd *reader) section(key string, value planparse.Value) Section {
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

func (rd *reader) orderOf(writer *planparse.Resource) Order {
	compute := slices.DeleteFunc(rd.managed("aws_eks_node_group", "aws_eks_fargate_profile"), func(r *planparse.Resource) bool { return !r.Action.Adds() })
	order := Order{Exact: true}
	if len(compute) == 0 {
		return order
	}
	var waitsFor []*planparse.Resource
	waitsFor, order.Exact = rd.resolver.Prerequisites(writer)
	for _, r := range compute {
		if slices.Contains(waitsFor, r) {
			order.After = append(order.After, r.Address)
		} else if before, exact := rd.resolver.Prerequisites(r); slices.Contains(before, writer) {
			order.Before = append(order.Before, r.Address)
		} else {
			order.Exact = order.Exact && exact
		}
	}
	return order
}

var (
	namesAWSAuth = regexp.MustCompile(`aws[-_]auth|mapRoles|mapUsers`)
	kubectlVerb  = regexp.MustCompile(`kubectl\b[^|;&]*?\b(patch|edit|replace|apply|create|delete)\b`)
	eksctlVerb   = regexp.MustCompile(`\b(create|delete) iamidentitymapping\b`)
)

// script returns the writer for a provisioner or a job that edits aws-auth.
func (s side) script() *Writer {
	w := &Writer{Writes: WritesScript, Method: "apply"}
	var words []planparse.Value
	switch config := s.rd.resolver.Config(s.Resource); {
	case s.Type == "kubernetes_job" || s.Type == "kubernetes_job_v1":
		words, w.InCluster = s.containerWords(s.value("spec")), true
	case typeAmong(s.Resource, manifestTypes) && s.manifest().Get("kind").Text() == "Job":
		words, w.InCluster = s.containerWords(s.manifest().Get("spec")), true
	case config != nil && len(config.Provisioners) > 0:
		for i := range config.Provisioners {
			words = append(words, s.rd.resolver.Provisioner(s.Resource, i)...)
		}
		words = slices.Concat(words, s.value("triggers").Leaves(), s.value("input").Leaves(), s.value("triggers_replace").Leaves())
	default:
		return nil
	}
	var joined strings.Builder
	for _, word := range words {
		joined.WriteString(word.Text() + " ")
	}
	text := joined.String()
	verb := kubectlVerb.FindStringSubmatch(text)
	// Without source a command that interpolates is invisible. Rows among its triggers give it away.
	carriesRows := !strings.Contains(text, "kubectl") && !w.InCluster && strings.Contains(text, "rolearn")
	if !eksctlVerb.MatchString(text) && !carriesRows && (verb == nil || !namesAWSAuth.MatchString(text)) {
		return nil
	}
	if verb != nil && slices.Contains([]string{"patch", "edit", "replace"}, verb[1]) {
		w.Method = "patch"
	}
	if w.ClusterRef, w.Order = s.rd.clusterBehind(s.Resource), s.rd.orderOf(s.Resource); w.InCluster {
		w.ClusterRef = s.rd.providerOf(s.Resource).ClusterRef
	}
	return w
}

// containerWords returns the command lines of a job's containers. An image named after kubectl runs it.
func (s side) containerWords(spec planparse.Value) []planparse.Value {
	pod := spec.Get("template", "spec")
	var words []planparse.Value
	for _, container := range slices.Concat(pod.Get("container").Items(), pod.Get("containers").Items()) {
		words = slices.Concat(words, container.Get("image").Leaves(), container.Get("command").Leaves(), container.Get("args").Leaves())
	}
	if len(words) > 0 && !pod.Known() && !slices.ContainsFunc(words, func(word planparse.Value) bool { return namesAWSAuth.MatchString(word.Text()) }) {
		words = append(words, s.rd.resolver.Argument(s.Resource, "spec").Inputs...)
	}
	return words
}

// clusterBehind refers to the one cluster that a resource waits for, or else to the only one there is.
func (rd *reader) clusterBehind(r *planparse.Resource) ClusterRef {
	before, _ := rd.resolver.Prerequisites(r)
	if before = slices.DeleteFunc(before, func(other *planparse.Resource) bool { return !typeAmong(other, clusterTypes) }); len(before) == 1 {
		return rd.after(before[0]).ownClusterRef()
	}
	return ClusterRef{Presumed: true}
}
