package inventory

import (
	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/tf/val"
)

var manifestTypes = []string{"kubernetes_manifest", "kubectl_manifest"}

// manifest returns the Kubernetes object that a resource of any type holds, in the API's shape or close to it.
func (s side) manifest() val.Value {
	switch s.Type {
	case "kubernetes_manifest":
		return s.value("manifest")
	case "kubectl_manifest":
		// yaml_body is always marked sensitive. The parsed form is the provider's own printable copy.
		body := s.planned("yaml_body_parsed")
		if body.Text() == "" {
			body = s.value("yaml_body")
		}
		object := val.Value{Sensitive: body.Secret()}
		if !body.Known() || yaml.Unmarshal([]byte(body.Text()), &object.Data) != nil {
			return val.Value{Unknown: true}
		}
		return object
	}
	return s.planned()
}

// Binding is an RBAC binding.
type Binding struct {
	ClusterRef `json:"-"`
	Role       string `json:"role"`
	// ClusterWide is true for a ClusterRoleBinding.
	ClusterWide bool     `json:"cluster_wide"`
	Groups      []string `json:"groups"`
	Users       []string `json:"users"`
}

var bindingKinds = map[string]string{
	"kubernetes_cluster_role_binding": "ClusterRoleBinding", "kubernetes_cluster_role_binding_v1": "ClusterRoleBinding",
	"kubernetes_role_binding": "RoleBinding", "kubernetes_role_binding_v1": "RoleBinding",
}

func (rd *reader) readBindings() {
	resources := rd.managed("kubernetes_cluster_role_binding", "kubernetes_cluster_role_binding_v1", "kubernetes_role_binding",
		"kubernetes_role_binding_v1", "kubernetes_manifest", "kubectl_manifest")
	rd.Bindings = changes(rd, resources, func(s side) *Binding {
		object := s.manifest()
		kind, role, subjects := object.Get("kind").Text(), object.Get("roleRef"), object.Get("subjects")
		if typed, ok := bindingKinds[s.Type]; ok {
			kind, role, subjects = typed, object.Get("role_ref"), object.Get("subject")
		}
		if kind != "ClusterRoleBinding" && kind != "RoleBinding" {
			return nil
		}
		binding := &Binding{ClusterRef: rd.providerOf(s.Resource).ClusterRef, Role: rd.text(role.Get("name")), ClusterWide: kind == "ClusterRoleBinding"}
		for _, subject := range subjects.Items() {
			switch name := rd.text(subject.Get("name")); subject.Get("kind").Text() {
			case "Group":
				binding.Groups = append(binding.Groups, name)
			case "User":
				binding.Users = append(binding.Users, name)
			}
		}
		return binding
	})
}
