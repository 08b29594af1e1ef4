package rbac_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/rbac"
	"github.com/eksgate/eksgate/internal/tf/op"
)

type object = map[string]any

type person struct {
	username string
	groups   []string
}

var (
	defaultRoleNames = []string{"view", "edit", "admin", "cluster-admin"}
	namespaces       = []string{"web", "data", "ops"}
	verbs            = []string{"get", "list", "create", "patch", "delete", "bind"}
	apiGroups        = []string{"", "apps", "example.com"}
	resources        = []string{"pods", "pods/log", "secrets", "deployments", "deployments/scale", "widgets"}
)

func arnOf(i int) string { return fmt.Sprint("arn:aws:iam::123456789012:role/", i) }

func seen[T any](found T) fact.Change[T] {
	return fact.Change[T]{Resource: eks.Resource{Action: op.None, Origin: eks.FromLive}, Before: &found, After: &found}
}

// rowsOf models a cluster that holds exactly these objects besides Kubernetes' own, with an entry for each person.
func rowsOf(objects []object, people []person) []eks.AccessRow {
	ref := fact.ClusterRef{Name: "test", Account: "123456789012", Region: "us-east-1"}
	found := &fact.Inventory{Origin: eks.FromLive}
	fact.Add(found, seen(cluster.State{
		Ref: ref, Partition: "aws", ClusterSettings: eks.ClusterSettings{Mode: eks.APIMode},
		Survey: &eks.Survey{Entries: true, RBAC: true},
	}))
	for _, o := range objects {
		var listed object
		text, _ := json.Marshal(o) // it holds only what JSON can
		_ = json.Unmarshal(text, &listed)
		fact.Add(found, seen(rbac.FromAPI(ref, fmt.Sprint(o["kind"]), listed)))
	}
	for i, p := range people {
		fact.Add(found, seen(access.Entry{
			ClusterRef: ref, Principal: arnOf(i), Type: eks.StandardEntry, Username: p.username, Groups: p.groups,
		}))
	}
	return model.Build([]*fact.Inventory{found}, model.Options{}).Access
}

func objectOf(kind, name, namespace string) object {
	if namespace == "" {
		return object{"kind": "Cluster" + kind, "metadata": object{"name": name}}
	}
	return object{"kind": kind, "metadata": object{"name": name, "namespace": namespace}}
}

func roleOf(name, namespace string, rules ...object) object {
	role := objectOf("Role", name, namespace)
	role["rules"] = rules
	return role
}

func bindingOf(name, namespace, kind, role string, subjects ...object) object {
	binding := objectOf("RoleBinding", name, namespace)
	binding["roleRef"], binding["subjects"] = object{
		"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": role,
	}, subjects
	return binding
}

type dice struct{ *rand.Rand }

func (d dice) one(choices []string, more ...string) string {
	return slices.Concat(choices, more)[d.IntN(len(choices)+len(more))]
}

func (d dice) some(choices []string, more ...string) []string {
	return slices.Compact([]string{d.one(choices, more...), d.one(choices), d.one(choices)}[:1+d.IntN(3)])
}

func (d dice) numbered(prefix string, n int) string { return fmt.Sprint(prefix, d.IntN(n)) }

func (d dice) rules(isClusterWide bool) []object {
	var rules []object
	for range 1 + d.IntN(3) {
		rule := object{
			"verbs": d.some(verbs, "*"), "apiGroups": d.some(apiGroups, "*"),
			"resources": d.some(resources, "*", "*/scale", "pods/*"),
		}
		switch roll := d.IntN(8); {
		case roll < 2:
			rule["resourceNames"] = d.some([]string{"a", "b", "*"})
		case roll == 2 && isClusterWide:
			rule = object{"verbs": d.some(verbs, "*"), "nonResourceURLs": d.some([]string{"/metrics", "/logs/*", "*"})}
		}
		rules = append(rules, rule)
	}
	return rules
}

// objects has aggregates of aggregates, bindings to roles that do not exist, and names that differ only in case or
// kind.
func (d dice) objects() []object {
	var all []object
	for _, name := range namespaces {
		all = append(all, object{"kind": "Namespace", "metadata": object{"name": name}})
	}
	for i := range 24 {
		role := roleOf(fmt.Sprint("role", i), "", d.rules(true)...)
		role["metadata"].(object)["labels"] = []object{
			{"tier": d.numbered("t", 4)}, {"tier": d.numbered("t", 4), "team": "a"}, {},
			{"rbac.authorization.k8s.io/aggregate-to-" + d.one(defaultRoleNames[:3]): d.one(nil, "true", "false")},
		}[d.IntN(4)]
		if i%6 == 0 {
			role["rules"], role["aggregationRule"] = nil, object{"clusterRoleSelectors": []object{
				{"matchLabels": object{"tier": d.numbered("t", 4), "team": "a"}},
				{
					"matchExpressions": []object{
						{"key": "tier", "operator": "In", "values": []string{d.numbered("t", 4)}},
						{"key": "team", "operator": "DoesNotExist"},
					},
				},
			}}
		}
		all = append(all, role, roleOf(fmt.Sprint("role", i), d.one(namespaces), d.rules(false)...))
	}
	for i := range 90 {
		namespace, kind, role := d.one(namespaces, ""), "ClusterRole", d.numbered("role", 26)
		if roll := d.IntN(6); roll == 0 {
			role = d.one(defaultRoleNames)
		} else if roll < 3 && namespace != "" {
			kind = "Role"
		}
		subject := func() object {
			return object{
				"kind": d.one(nil, "Group", "Group", "User"), "name": d.numbered(d.one(nil, "n", "n", "N"), 20),
			}
		}
		subjects := []object{
			subject(), subject(), {"kind": "ServiceAccount", "name": d.numbered("n", 20), "namespace": "web"},
		}
		if i == 0 {
			subjects = []object{{"kind": "Group", "name": "system:authenticated"}}
			namespace, kind, role = "ops", "ClusterRole", "view"
		}
		all = append(all, bindingOf(fmt.Sprint("binding", i), namespace, kind, role, subjects...))
	}
	return all
}

func (d dice) people() []person {
	people := []person{{"boss", []string{"system:masters"}}}
	for range 40 {
		people = append(people, person{
			d.numbered("n", 24), []string{d.numbered("n", 24), d.numbered("n", 24)}[:d.IntN(3)],
		})
	}
	return people
}

func (d dice) request() rbac.Request {
	if d.IntN(10) == 0 {
		return rbac.Request{
			Verb: d.one(verbs), Resource: d.one(nil, "/metrics", "/logs/a", "/logs", "/version", "/apis/apps"),
		}
	}
	request := rbac.Request{
		Verb: d.one(verbs, "*"), Group: d.one(apiGroups), Resource: d.one(resources, "*"),
		Name: d.one(nil, "", "", "a", "c"), Namespace: d.one(namespaces, "", "other"),
	}
	if d.IntN(2) == 0 { // its real group, so that the default roles are asked too
		kind, _ := rbac.KindNamed(strings.Split(request.Resource, "/")[0])
		request.Group = kind.Group
	}
	return request
}

func TestOneMoreBindingTakesNothingAway(t *testing.T) {
	for seed := range uint64(10) {
		random := dice{rand.New(rand.NewPCG(seed, 2))}
		objects, people := random.objects(), random.people()
		fewer, all := rowsOf(objects[:len(objects)-1-random.IntN(40)], people), rowsOf(objects, people)
		for range 500 {
			i, request := random.IntN(len(all)), random.request()
			less, _ := rbac.Best(request, fewer[i].RightsAfter)
			if more, _ := rbac.Best(request, all[i].RightsAfter); more < less || all[i].Gains || all[i].Loses {
				t.Fatalf("seed %d: %s asks %+v, and gets %s after %s", seed, all[i].Principal, request, more, less)
			}
		}
	}
}
