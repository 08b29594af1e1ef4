// Package compute knows what runs a cluster's pods: node groups with their launch templates, Fargate profiles, and the
// add-ons that nodes need or that need nodes.
package compute

import (
	"github.com/eksgate/eksgate/internal/reading"
)

// Reading says what a plan tells of nodes and add-ons.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{
		"aws_eks_node_group": "scaling_config:list version:string release_version:string ami_type:string " +
			"launch_template:list",
		"aws_eks_fargate_profile": "fargate_profile_name!:string selector:list",
		"aws_eks_addon":           "cluster_name!:string addon_name!:string preserve:bool",

		"aws_launch_template": "", "aws_autoscaling_group": "", "helm_release": "", "kubernetes_daemonset": "",
		"kubernetes_daemon_set_v1": "", "aws_ami": "", "aws_ssm_parameter": "", "cloudinit_config": "",
		"template_cloudinit_config": "",
	},
	Predictions: map[string]reading.Prediction{
		"aws_launch_template.id": reading.PredictID, "data.template_cloudinit_config.rendered": predictArchive,
		"cloudinit_config.rendered": predictArchive, "data.cloudinit_config.rendered": predictArchive,
	},
	Read: func(rd *reading.Reader) {
		reading.Record(rd, rd.Managed("aws_eks_node_group"), readManagedGroup)
		readOwnGroups(rd)
		reading.Record(rd, rd.Managed("aws_eks_fargate_profile"), readProfile)
		readAddons(rd)
		readSettings(rd)
	},
}
