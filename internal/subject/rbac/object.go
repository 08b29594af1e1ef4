package rbac

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// unknown stands for a name that the plans do not give. No Kubernetes object can have it.
const unknown = "(unknown)"

// key identifies an object in its cluster. The owner keeps apart those whose names are unknown.
type key struct{ kind, namespace, name, owner string }

// Object is a Kubernetes object of any kind.
type Object struct {
	fact.ClusterRef
	key  key
	kind Kind
	// outlivesResource is true when deleting its resource leaves it where it is.
	outlivesResource bool
	// role and binding are set for objects of those kinds.
	role    *role
	binding *binding
	// write is set where a plan changes the object.
	write *write
}

// Identity returns what makes the object unique in its cluster. That of a nil object is not known.
func (o *Object) Identity() (kind, namespace, name string, isKnown bool) {
	if o == nil {
		return "", "", "", false
	}
	return o.key.kind, o.key.namespace, o.key.name, o.key.namespace != unknown && o.key.name != unknown
}

type role struct {
	rules     []rbacv1.PolicyRule
	labels    map[string]string
	selectors []metav1.LabelSelector
	// partial is true when some of its rules are unknown, and secret when they may not be shown.
	partial, secret bool
}

type subject struct{ kind, name string }

type binding struct {
	role     key
	subjects []subject
	forms    []eks.SubjectForm
	// partial is true when some of its subjects are unknown.
	partial bool
	// isDefault is true for one that Kubernetes itself makes.
	isDefault bool
}

// textOf takes a string out of a value.
type textOf func(val.Value) string

// FromAPI reads an object as the API server lists it.
func FromAPI(cluster fact.ClusterRef, kindName string, object map[string]any) Object {
	kind, _ := KindNamed(kindName)
	read := textOf(val.Value.Text).object(kind, val.Value{Data: object})
	read.ClusterRef = cluster
	return *read
}

// either reads a field that the API spells in one way, and the kubernetes provider in another.
func either(object val.Value, inAPI, inProvider string) val.Value {
	if value := object.Get(inAPI); value.Set() {
		return value
	}
	return object.Get(inProvider)
}

func (text textOf) name(value val.Value) string {
	if !value.Known() {
		return unknown
	}
	return text(value)
}

func (text textOf) list(value val.Value) []string {
	var texts []string
	for _, item := range value.Items() {
		if item.Known() {
			texts = append(texts, text(item))
		}
	}
	return texts
}

func (text textOf) pairs(value val.Value) map[string]string {
	pairs := map[string]string{}
	for _, name := range value.Keys() {
		pairs[name] = value.Get(name).Text()
	}
	return pairs
}

func (text textOf) object(kind Kind, body val.Value) *Object {
	o := &Object{kind: kind, key: key{kind: kind.Name, name: cmp.Or(text.name(body.Get("metadata", "name")), unknown)}}
	if !kind.ClusterWide {
		o.key.namespace = cmp.Or(text.name(body.Get("metadata", "namespace")), "default")
	}
	if kind.Guessed {
		o.key.kind += "." + kind.Group
	}
	switch o.key.kind {
	case "Role", "ClusterRole":
		o.role = text.role(body)
	case "RoleBinding", "ClusterRoleBinding":
		o.binding = text.binding(body, o.key.namespace)
	}
	return o
}

func (text textOf) role(body val.Value) *role {
	rules, plain := either(body, "rules", "rule"), textOf(val.Value.Text)
	r := &role{labels: text.pairs(body.Get("metadata", "labels")), partial: !rules.Known(), secret: rules.Secret()}
	for _, rule := range rules.Items() {
		if names := either(rule, "resourceNames", "resource_names"); names.Known() {
			r.rules = append(r.rules, rbacv1.PolicyRule{
				Verbs: plain.list(rule.Get("verbs")), APIGroups: plain.list(either(rule, "apiGroups", "api_groups")),
				Resources:       plain.list(rule.Get("resources")),
				ResourceNames:   plain.list(names),
				NonResourceURLs: plain.list(either(rule, "nonResourceURLs", "non_resource_urls")),
			})
		}
	}
	for _, given := range either(either(body, "aggregationRule", "aggregation_rule"), "clusterRoleSelectors",
		"cluster_role_selectors").Items() {
		selector := metav1.LabelSelector{MatchLabels: text.pairs(either(given, "matchLabels", "match_labels"))}
		for _, term := range either(given, "matchExpressions", "match_expressions").Items() {
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
				Key: term.Get("key").Text(), Operator: metav1.LabelSelectorOperator(term.Get("operator").Text()),
				Values: plain.list(term.Get("values")),
			})
		}
		r.selectors, r.partial = append(r.selectors, selector), !given.Known()
	}
	return r
}

func (text textOf) binding(body val.Value, namespace string) *binding {
	ref, subjects := either(body, "roleRef", "role_ref"), either(body, "subjects", "subject")
	b := &binding{role: clusterRole(text.name(ref.Get("name"))), partial: subjects.Unknown == true}
	if ref.Get("kind").Text() == "Role" {
		b.role.kind, b.role.namespace = "Role", namespace
	}
	b.isDefault = body.Get("metadata", "labels", "kubernetes.io/bootstrapping").Set()
	for _, item := range subjects.Items() {
		if form := (eks.SubjectForm{
			Kind: text(item.Get("kind")), APIGroup: text(either(item, "apiGroup", "api_group")),
		}); !slices.Contains(b.forms, form) {
			b.forms = append(b.forms, form)
		}
		switch one := (subject{item.Get("kind").Text(), text.name(item.Get("name"))}); {
		case one.kind == rbacv1.ServiceAccountKind:
		case one.name == unknown:
			b.partial = true
		case !slices.Contains(b.subjects, one):
			b.subjects = append(b.subjects, one)
		}
	}
	return b
}

func clusterRole(name string) key { return key{kind: "ClusterRole", name: name} }
