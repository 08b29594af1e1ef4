package access

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/provider"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// Binding is an RBAC binding.
type Binding struct {
	domain.ClusterRef
	Role string
	// ClusterWide is true for a ClusterRoleBinding.
	ClusterWide bool
	Groups      []string
	Users       []string
}

var bindingKinds = map[string]string{
	"kubernetes_cluster_role_binding": "ClusterRoleBinding", "kubernetes_cluster_role_binding_v1": "ClusterRoleBinding",
	"kubernetes_role_binding": "RoleBinding", "kubernetes_role_binding_v1": "RoleBinding",
}

func readBindings(rd *domain.Reader) {
	resources := rd.Managed("kubernetes_cluster_role_binding", "kubernetes_cluster_role_binding_v1", "kubernetes_role_binding",
		"kubernetes_role_binding_v1", "kubernetes_manifest", "kubectl_manifest")
	domain.Record(rd, resources, func(s domain.Side) *Binding {
		object := provider.Manifest(s)
		kind, role, subjects := object.Get("kind").Text(), object.Get("roleRef"), object.Get("subjects")
		if typed, ok := bindingKinds[s.Type]; ok {
			kind, role, subjects = typed, object.Get("role_ref"), object.Get("subject")
		}
		if kind != "ClusterRoleBinding" && kind != "RoleBinding" {
			return nil
		}
		binding := &Binding{ClusterRef: provider.Of(rd, s.Resource).Reaches, Role: rd.Text(role.Get("name")), ClusterWide: kind == "ClusterRoleBinding"}
		for _, subject := range subjects.Items() {
			switch name := rd.Text(subject.Get("name")); subject.Get("kind").Text() {
			case "Group":
				binding.Groups = append(binding.Groups, name)
			case "User":
				binding.Users = append(binding.Users, name)
			}
		}
		return binding
	})
}

func describeBindings(changes []join.Change[Binding]) []eks.Binding {
	var bindings []eks.Binding
	for _, change := range changes {
		add := func(b *Binding, presence eks.Presence) {
			bindings = append(bindings, eks.Binding{
				Plan: change.Plan, Address: change.Address, Action: change.Action,
				Role: b.Role, ClusterWide: b.ClusterWide, Groups: b.Groups, Users: b.Users, Presence: presence,
			})
		}
		if change.Before != nil {
			add(change.Before, eks.Presence{Before: true, After: change.Before == change.After})
		}
		if change.After != nil && change.After != change.Before {
			add(change.After, eks.Presence{After: true})
		}
	}
	return bindings
}
