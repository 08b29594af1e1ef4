// Package workload works out which IAM role a new pod of each service account gets, by IRSA or by Pod Identity.
package workload

import (
	"github.com/eksgate/eksgate/internal/reading"
)

// Reading says what a plan tells of pods and their roles.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{
		"aws_eks_pod_identity_association": "cluster_name!:string namespace!:string service_account!:string " +
			"role_arn!:string",

		"kubernetes_service_account": "", "kubernetes_service_account_v1": "", "kubernetes_default_service_account": "",
		"kubernetes_default_service_account_v1": "", "kubernetes_annotations": "", "helm_release": "",
		"aws_eks_addon": "", "aws_ssm_parameter": "", "github_repository_file": "", "gitlab_repository_file": "",
		"argocd_application": "", "argocd_application_set": "", "argocd_cluster": "", "local_file": "",
		"kubernetes_daemonset": "", "kubernetes_daemon_set_v1": "",
	},
	Read: func(rd *reading.Reader) {
		readAccounts(rd)
		readReleases(rd)
		readAddons(rd)
		readAssociations(rd)
		readAudiences(rd)
		readDaemons(rd)
		readMentions(rd)
		markSubjects(rd)
	},
}
