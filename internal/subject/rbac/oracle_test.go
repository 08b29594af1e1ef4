//go:build apiserver

package rbac_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/rbac"
)

const rbacAPI = "/apis/rbac.authorization.k8s.io/v1/"

func (s *apiServer) clusterRoles() []rbacv1.ClusterRole {
	var list rbacv1.ClusterRoleList
	must(0, s.call(http.MethodGet, rbacAPI+"clusterroles", nil, &list))
	return list.Items
}

// awaitAggregation waits until each aggregate holds the rules of all the roles that it selects.
func (s *apiServer) awaitAggregation() {
	s.await("aggregation", func() bool {
		roles := s.clusterRoles()
		return !slices.ContainsFunc(roles, func(aggregate rbacv1.ClusterRole) bool {
			return aggregate.AggregationRule != nil && slices.ContainsFunc(roles, func(part rbacv1.ClusterRole) bool {
				isPart := slices.ContainsFunc(aggregate.AggregationRule.ClusterRoleSelectors,
					func(selector metav1.LabelSelector) bool {
						return must(metav1.LabelSelectorAsSelector(&selector)).Matches(labels.Set(part.Labels))
					})
				isCovered, _ := validation.Covers(aggregate.Rules, part.Rules)
				return isPart && !isCovered
			})
		})
	})
}

func (s *apiServer) create(o object) {
	kind, _ := rbac.KindNamed(fmt.Sprint(o["kind"]))
	path := rbacAPI
	namespace := o["metadata"].(object)["namespace"]
	if kind.Group == "" {
		path = "/api/v1/"
	} else if namespace != nil {
		path += fmt.Sprint("namespaces/", namespace, "/")
	}
	must(0, s.call(http.MethodPost, path+kind.Resource, o, nil))
}

func (s *apiServer) allows(who person, r rbac.Request) bool {
	resource, subresource, _ := strings.Cut(r.Resource, "/")
	spec := object{"user": who.username, "groups": append([]string{"system:authenticated"}, who.groups...)}
	if resource == "" {
		spec["nonResourceAttributes"] = object{"verb": r.Verb, "path": r.Resource}
	} else {
		spec["resourceAttributes"] = object{
			"verb": r.Verb, "group": r.Group, "resource": resource, "subresource": subresource, "name": r.Name,
			"namespace": r.Namespace,
		}
	}
	var review struct{ Status struct{ Allowed bool } }
	must(0,
		s.call(http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", object{"spec": spec}, &review))
	return review.Status.Allowed
}

func TestAnswersAreThoseOfTheAPIServer(t *testing.T) {
	server, random := startAPIServer(t), dice{rand.New(rand.NewPCG(16, 1))}
	t.Run("the default roles", func(t *testing.T) {
		server.awaitAggregation()
		for _, role := range server.clusterRoles() {
			if slices.Contains(defaultRoleNames, role.Name) {
				bound := bindingOf("b", "", "ClusterRole", role.Name, object{"kind": "User", "name": "u"})
				known := rowsOf([]object{bound}, []person{{username: "u"}})[0].RightsAfter[0].Rules.Rules
				_, extra := validation.Covers(role.Rules, known)
				if _, missing := validation.Covers(known, role.Rules); len(extra)+len(missing) > 0 {
					t.Errorf("%s: on file only: %s, on the server only: %s", role.Name, must(json.Marshal(extra)),
						must(json.Marshal(missing)))
				}
			}
		}
	})

	objects, people := random.objects(), random.people()
	for _, o := range objects {
		server.create(o)
	}
	server.awaitAggregation()
	// The authorizer reads from caches, one for each kind. Each has caught up once it shows a last object.
	last := []object{
		roleOf("last", "", object{"verbs": []string{"a"}, "apiGroups": []string{""}, "resources": []string{"*"}}),
		roleOf("last", "web", object{"verbs": []string{"b"}, "apiGroups": []string{""}, "resources": []string{"*"}}),
		bindingOf("last", "", "ClusterRole", "last", object{"kind": "User", "name": "last"}),
		bindingOf("last", "web", "Role", "last", object{"kind": "User", "name": "last"}),
	}
	for _, o := range last {
		server.create(o)
	}
	for _, verb := range []string{"a", "b"} {
		server.await("the authorizer", func() bool {
			return server.allows(person{username: "last"}, rbac.Request{Verb: verb, Resource: "pods", Namespace: "web"})
		})
	}

	const questions = 6000
	rows, allowed := rowsOf(objects, people), 0
	for range questions {
		i, request := random.IntN(len(people)), random.request()
		want := map[bool]fact.Answer{true: fact.Yes, false: fact.No}[server.allows(people[i], request)]
		row := rows[slices.IndexFunc(rows, func(row eks.AccessRow) bool { return row.Principal == arnOf(i) })]
		if got, _ := rbac.Best(request, row.RightsAfter, row.UnlistedAfter); got != want {
			t.Errorf("%+v asks %+v: the API server says %s, and eksgate %s", people[i], request, want, got)
		} else if got == fact.Yes {
			allowed++
		}
	}
	t.Logf("%d of %d were allowed", allowed, questions)
	if allowed < questions/10 || allowed > questions*9/10 {
		t.Error("the questions are too one-sided to show anything")
	}
}
