package rbac

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// tenants is what may name a namespace, besides the objects in it.
type tenants struct {
	principals []eks.Principal
	eks.Compute
	eks.Pods
}

func (t *transition) destroyedNamespaces(members []fact.Change[Object], others tenants) []eks.DestroyedNamespace {
	var destroyed []eks.DestroyedNamespace
	for _, k := range t.after.keys {
		if h := t.after.held[k]; k.kind == "Namespace" && k.owner == "" && h.Removal() != nil &&
			!h.Removal().Before.outlivesResource && t.cluster.After.Exists && !t.cluster.Action.Removes() {
			destroyed = append(destroyed, eks.DestroyedNamespace{
				Name: k.name, Holding: h.Holding(), Returns: h.After() != nil,
			})
		}
	}
	if len(destroyed) == 0 {
		return nil
	}
	mentions, successors := t.mentions(members, others), map[string]string{}
	for _, change := range members {
		if change.Before != nil && change.After != nil && change.After.key.kind == "Namespace" &&
			change.Before.key != change.After.key {
			successors[change.Before.key.name] = change.After.key.name
		}
	}
	for i, namespace := range destroyed {
		destroyed[i].Successor = successors[namespace.Name]
		destroyed[i].NamedBy = slices.DeleteFunc(mentions[namespace.Name], func(m eks.Mention) bool {
			return namespace.Returns && m.Action.Adds()
		})
	}
	return destroyed
}

// mentions lists what names each namespace after the apply. What was only read live goes with it, as is meant.
func (t *transition) mentions(members []fact.Change[Object], others tenants) map[string][]eks.Mention {
	found := map[string][]eks.Mention{}
	add := func(namespace string, kind eks.MentionKind, resource eks.Resource, name string) {
		found[namespace] = append(found[namespace], eks.Mention{Kind: kind, Resource: resource, Name: name})
	}
	for _, change := range members {
		if change.After != nil && !fact.IsLive(change) && change.Action != op.Forget {
			add(change.After.key.namespace, "object", change.Resource, change.After.key.name)
		}
	}
	for _, p := range others.principals {
		for _, a := range p.Associations {
			for _, scope := range a.Policy.Namespaces {
				for _, namespace := range t.namedBy(scope, a.After) {
					add(namespace, "access-scope", a.Resource, p.Name)
				}
			}
		}
	}
	for _, w := range others.Workloads {
		if w.After.Via == eks.PodIdentity {
			add(w.Namespace, "association", w.Association.Resource, w.ServiceAccount)
		}
	}
	for _, profile := range others.FargateProfiles {
		for _, selector := range profile.Selectors {
			for _, namespace := range t.namedBy(selector.Namespace, profile.After) {
				add(namespace, "fargate-profile", profile.Resource, profile.Name)
			}
		}
	}
	return found
}

// namedBy returns the namespace that a scope which stays spells out. A pattern names those that it fitted, once it fits
// none.
func (t *transition) namedBy(scope string, stays bool) []string {
	switch {
	case !stays:
		return nil
	case !strings.Contains(scope, "*"):
		return []string{scope}
	case t.after.hasNamespace(scope):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.before.namespaces), func(name string) bool { return !reaches(scope, name) })
}
