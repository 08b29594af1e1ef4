package rbac

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// objects holds what is in sight of one cluster.
type objects struct {
	held fact.Histories[key, Object]
	// keys has them in a fixed order.
	keys []key
	// surveyed is true when the cluster's roles, bindings and namespaces were all read live.
	surveyed bool
}

func newObjects(changes []fact.Change[Object], surveyed bool) *objects {
	held := fact.HistoriesOf(changes, func(o *Object) key { return o.key })
	return &objects{held: held, surveyed: surveyed, keys: slices.SortedFunc(maps.Keys(held), compareKeys)}
}

func compareKeys(a, b key) int {
	return cmp.Or(strings.Compare(a.kind, b.kind), strings.Compare(a.namespace, b.namespace),
		strings.Compare(a.name, b.name), strings.Compare(a.owner, b.owner))
}

func namespaceKey(name string) key { return key{kind: "Namespace", name: name} }

// snapshot is a cluster's RBAC before the apply, or after it.
type snapshot struct {
	*objects
	isAfter bool
	sets    *ruleSets
	// bound lists the bindings of each subject, and open those whose subjects are not all known.
	bound map[subject][]key
	open  []key
	// users is sorted.
	users, namespaces []string
	clusterRoles      []key
	resolved          map[key]resolvedRole
}

// resolvedRole has the rules of a role, and the resource that matters most to them.
type resolvedRole struct {
	rules  *eks.RuleSet
	source eks.Resource
}

var builtinNamespaces = []string{"default", "kube-node-lease", "kube-public", "kube-system"}

func newSnapshot(all *objects, isAfter bool, sets *ruleSets) *snapshot {
	s := &snapshot{
		objects: all, isAfter: isAfter, sets: sets, bound: map[subject][]key{}, resolved: map[key]resolvedRole{},
		namespaces: slices.Clone(builtinNamespaces),
	}
	for _, k := range all.keys {
		switch o := s.object(k); {
		case o == nil:
		case k.kind == "Namespace":
			s.namespaces = append(s.namespaces, k.name)
		case o.role != nil && k.kind == "ClusterRole":
			s.clusterRoles = append(s.clusterRoles, k)
		case o.binding != nil:
			s.index(k, o.binding)
		}
	}
	slices.Sort(s.users)
	return s
}

func (s *snapshot) index(k key, b *binding) {
	if b.partial {
		s.open = append(s.open, k)
	}
	for _, one := range b.subjects {
		if one.kind == rbacv1.UserKind && s.bound[one] == nil {
			s.users = append(s.users, one.name)
		}
		s.bound[one] = append(s.bound[one], k)
	}
}

// object returns nil for one that is not there. An object goes with its namespace, whatever its own resource says.
func (s *snapshot) object(k key) *Object {
	h := s.held[k]
	if s.isAfter && s.destroys(k.namespace) && h.Addition() == nil {
		return nil
	}
	return h.On(s.isAfter)
}

func (all *objects) destroys(namespace string) bool {
	return all.held[namespaceKey(namespace)].Removal() != nil
}

func (s *snapshot) roleAt(k key) *role {
	if o := s.object(k); o != nil {
		return o.role
	}
	return defaultRoles()[k]
}

func (s *snapshot) resolve(k key) resolvedRole {
	if _, isResolved := s.resolved[k]; !isResolved {
		set, source := eks.RuleSet{}, s.held[k].Holder()
		if s.roleAt(k) == nil {
			set.Missing = k.name != unknown && (s.held[k] != nil || s.surveyed)
			set.Partial = !set.Missing
		}
		for _, part := range s.partsOf(k, map[key]bool{}) {
			r := s.roleAt(part)
			set.Partial, set.Secret = set.Partial || r.partial, set.Secret || r.secret
			if len(r.selectors) == 0 {
				set.Rules = append(set.Rules, r.rules...)
			}
			if holder := s.held[part].Holding(); source.Action == op.None && holder.Action != op.None {
				source = holder.Resource
			}
		}
		s.resolved[k] = resolvedRole{s.sets.of(set), source}
	}
	return s.resolved[k]
}

// partsOf lists a role and all that are aggregated into it. The controller overwrites an aggregate's own rules.
func (s *snapshot) partsOf(k key, seen map[key]bool) []key {
	r := s.roleAt(k)
	if r == nil || seen[k] {
		return nil
	}
	seen[k] = true
	parts := []key{k}
	for _, given := range r.selectors {
		selector, err := metav1.LabelSelectorAsSelector(&given)
		if err != nil {
			continue // the API server refuses such a role
		}
		for _, other := range slices.Concat(slices.SortedFunc(maps.Keys(defaultRoles()), compareKeys), s.clusterRoles) {
			if selector.Matches(labels.Set(s.roleAt(other).labels)) {
				parts = append(parts, s.partsOf(other, seen)...)
			}
		}
	}
	return parts
}

// hasNamespace reports whether a scope fits a namespace in sight.
func (s *snapshot) hasNamespace(scope string) bool {
	if !strings.Contains(scope, "*") {
		return s.object(namespaceKey(scope)) != nil || slices.Contains(builtinNamespaces, scope)
	}
	return slices.ContainsFunc(s.namespaces, func(name string) bool { return reaches(scope, name) })
}
