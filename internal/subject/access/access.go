// Package access works out who can sign in to each cluster before and after the apply, as EKS resolves it from
// access entries, aws-auth and the creator's own right.
package access

import (
	"github.com/eksgate/eksgate/internal/reading"
)

const configMapShape = "metadata!:list metadata.name:string metadata.namespace:string data:object " +
	"data.mapRoles:string data.mapUsers:string"

// Reading says what a plan tells of signing in.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{
		"aws_eks_access_entry": "cluster_name!:string principal_arn!:string type:string " +
			"kubernetes_groups:list user_name:string",
		"aws_eks_access_policy_association": "cluster_name!:string principal_arn!:string policy_arn!:string " +
			"access_scope!:list access_scope.type!:string",
		"aws_eks_node_group":            "cluster_name!:string node_role_arn!:string",
		"aws_eks_fargate_profile":       "cluster_name!:string pod_execution_role_arn!:string",
		"kubernetes_config_map":         configMapShape,
		"kubernetes_config_map_v1":      configMapShape,
		"kubernetes_config_map_v1_data": configMapShape,

		"aws_eks_addon": "", "aws_eks_capability": "", "aws_eks_pod_identity_association": "", "aws_iam_policy": "",
		"aws_iam_role_policy":      "",
		"aws_iam_instance_profile": "", "aws_launch_template": "", "aws_launch_configuration": "",
		"aws_autoscaling_group": "", "aws_instance": "",
		"kubernetes_job": "", "kubernetes_job_v1": "",
	},
	Read: func(rd *reading.Reader) {
		readEntries(rd)
		readUses(rd)
		readWriters(rd)
	},
}
