package inventory

import (
	"errors"
	"fmt"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// A field is an attribute on which a verdict rests. A plan that lacks one, or has it in another shape, is damaged.
type field struct {
	path     []string
	kind     string
	required bool
}

// fields reads "name:kind" words. A name that ends in "!" is required.
func fields(spec string) []field {
	var parsed []field
	for word := range strings.FieldsSeq(spec) {
		name, kind, _ := strings.Cut(word, ":")
		name, required := strings.CutSuffix(name, "!")
		parsed = append(parsed, field{strings.Split(name, "."), kind, required})
	}
	return parsed
}

var configMapShape = fields("metadata!:list metadata.name:string metadata.namespace:string data:object data.mapRoles:string data.mapUsers:string")

// shapes lists every type whose values are read, with the fields of a managed resource of that type.
var shapes = map[string][]field{
	"aws_eks_cluster": fields(`name!:string arn:string role_arn!:string access_config:list access_config.authentication_mode:string
		access_config.bootstrap_cluster_creator_admin_permissions:bool vpc_config!:list vpc_config.endpoint_public_access:bool
		vpc_config.endpoint_private_access:bool vpc_config.public_access_cidrs:list encryption_config:list`),
	"aws_eks_access_entry":              fields("cluster_name!:string principal_arn!:string type:string kubernetes_groups:list user_name:string"),
	"aws_eks_access_policy_association": fields("cluster_name!:string principal_arn!:string policy_arn!:string access_scope!:list access_scope.type!:string"),
	"aws_eks_node_group":                fields("cluster_name!:string node_role_arn!:string"),
	"aws_eks_fargate_profile":           fields("cluster_name!:string pod_execution_role_arn!:string"),
	"aws_eks_identity_provider_config":  fields("cluster_name!:string oidc!:list oidc.issuer_url!:string"),
	"aws_iam_role":                      fields("name:string arn:string path:string"),
	"aws_iam_user":                      fields("name!:string arn:string path:string"),
	"aws_iam_role_policy_attachment":    fields("role!:string policy_arn!:string"),
	"kubernetes_config_map":             configMapShape,
	"kubernetes_config_map_v1":          configMapShape,
	"kubernetes_config_map_v1_data":     configMapShape,

	"aws_eks_addon": nil, "aws_eks_capability": nil, "aws_eks_pod_identity_association": nil, "aws_eks_cluster_auth": nil,
	"aws_iam_roles": nil, "aws_iam_policy": nil, "aws_iam_role_policy": nil, "aws_iam_policy_attachment": nil,
	"aws_iam_role_policy_attachments_exclusive": nil, "aws_iam_instance_profile": nil, "aws_iam_openid_connect_provider": nil,
	"aws_iam_session_context": nil, "aws_caller_identity": nil, "aws_partition": nil, "aws_region": nil,
	"aws_launch_template": nil, "aws_launch_configuration": nil, "aws_autoscaling_group": nil, "aws_instance": nil,
	"aws_kms_key": nil, "aws_kms_replica_key": nil, "aws_kms_external_key": nil, "aws_kms_replica_external_key": nil,
	"aws_nat_gateway": nil, "aws_eip": nil, "aws_subnet": nil,
	"kubernetes_manifest": nil, "kubectl_manifest": nil, "kubernetes_job": nil, "kubernetes_job_v1": nil,
	"kubernetes_cluster_role_binding": nil, "kubernetes_cluster_role_binding_v1": nil,
	"kubernetes_role": nil, "kubernetes_role_v1": nil, "kubernetes_role_binding": nil, "kubernetes_role_binding_v1": nil,
	"null_resource": nil, "terraform_data": nil, "terraform_remote_state": nil, "time_sleep": nil,
}

// Reads reports whether the inventory needs the values of a resource type.
func Reads(resourceType string) bool {
	_, ok := shapes[resourceType]
	return ok
}

func checkShape(r *planparse.Resource) error {
	if r.IsData() || r.Action == planparse.Unrecognized {
		return nil
	}
	for _, f := range shapes[r.Type] {
		if r.Existed() && !f.holds(r.Before) || r.Remains() && !f.holds(r.After) {
			return fmt.Errorf("%s is not a %s", strings.Join(f.path, "."), f.kind)
		}
	}
	if (r.Type == "aws_iam_role" || r.Type == "aws_iam_user" || r.Type == "aws_eks_cluster") && r.Existed() && r.Before.Get("arn").Text() == "" {
		return errors.New("it exists and has no arn")
	}
	return nil
}

func (f field) holds(object val.Value) bool {
	switch value := object.Get(f.path...); value.Data.(type) {
	case nil:
		return !f.required || !value.Known()
	case string:
		return f.kind == "string"
	case bool:
		return f.kind == "bool"
	case []any:
		return f.kind == "list"
	case map[string]any:
		return f.kind == "object"
	}
	return false
}
