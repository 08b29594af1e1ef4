// Package cluster knows the clusters themselves and what they rest on, and tells which cluster a resource means.
package cluster

import (
	"github.com/eksgate/eksgate/internal/reading"
)

// Reading says what a plan tells of clusters.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{
		"aws_eks_cluster": `name!:string arn!:string role_arn!:string access_config:list
			access_config.authentication_mode:string access_config.bootstrap_cluster_creator_admin_permissions:bool
			vpc_config!:list vpc_config.endpoint_public_access:bool
			vpc_config.endpoint_private_access:bool vpc_config.public_access_cidrs:list encryption_config:list`,
		"aws_eks_identity_provider_config": "cluster_name!:string oidc!:list oidc.issuer_url!:string",

		"aws_eks_cluster_auth": "", "aws_iam_openid_connect_provider": "", "aws_nat_gateway": "", "aws_eip": "",
		"aws_subnet": "",
	},
	NamedAtApply: Types,
	Predictions: map[string]reading.Prediction{
		"aws_eks_cluster.id":            reading.PredictText(reading.Side.OwnName),
		"aws_eip.id":                    reading.PredictID,
		"aws_eks_cluster.vpc_config":    predictOwnGroup,
		"aws_eks_cluster.identity":      predictIdentity,
		"data.aws_eks_cluster.identity": predictIdentity,
		"data.aws_eks_cluster.id":       reading.PredictText(func(s reading.Side) string { return s.Text("name") }),
	},
	Read: func(rd *reading.Reader) {
		readClusters(rd)
		readDependencies(rd)
	},
}
