package live

import (
	"context"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/rbac"
)

var rbacKinds = []string{"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Namespace"}

// readRBAC takes all of it or none, since a role that is missing from a part would count as deleted.
func (s *surveyor) readRBAC(ctx context.Context, found *fact.Inventory) {
	lists := inParallel(rbacKinds, func(name string) ([]map[string]any, error) {
		kind, _ := rbac.KindNamed(name)
		if kind.Group == "" {
			return s.listObjects(ctx, "/api/v1/"+kind.Resource)
		}
		return s.listObjects(ctx, strings.Join([]string{"/apis", kind.Group, "v1", kind.Resource}, "/"))
	})
	for _, list := range lists {
		if list.err != nil {
			recordUnread(found, s.ref, eks.LiveRBAC, "the roles, bindings and namespaces", list.err)
			return
		}
	}
	s.survey.RBAC = true
	for i, list := range lists {
		for _, object := range list.value {
			fact.Add(found, seen(rbac.FromAPI(s.ref, rbacKinds[i], object)))
		}
	}
}
