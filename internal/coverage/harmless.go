package coverage

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Nothing here says what is judged. It only keeps what cannot matter out of the list of what is not.

// harmlessAnywhere holds at any depth of any type. A new name, region or VPC makes a new object, which is judged as
// one.
var harmlessAnywhere = strings.Fields(`
	tags tags_all description timeouts id arn name_prefix region vpc_id revoke_rules_on_delete`)

// harmless lists, by type, the attributes that cost nobody access and stop no apply. "*" stands for the whole type.
var harmless = map[string]string{
	"aws_eks_cluster": `enabled_cluster_log_types encryption_config.resources zonal_shift_config.enabled
		control_plane_scaling_config.tier kubernetes_network_config.elastic_load_balancing.enabled
		storage_config.block_storage.enabled`,
	"aws_eks_node_group": `capacity_type disk_size force_update_version update_config.max_unavailable
		update_config.max_unavailable_percentage node_repair_config.enabled`,
	"aws_eks_addon": "resolve_conflicts resolve_conflicts_on_create resolve_conflicts_on_update",
	"aws_launch_template": `name tag_specifications monitoring ebs_optimized update_default_version
		credit_specification block_device_mappings.device_name block_device_mappings.ebs.delete_on_termination
		block_device_mappings.ebs.volume_size block_device_mappings.ebs.volume_type block_device_mappings.ebs.iops
		block_device_mappings.ebs.throughput`,
	"aws_autoscaling_group": `enabled_metrics metrics_granularity default_cooldown default_instance_warmup force_delete
		wait_for_capacity_timeout`,
	"aws_placement_group": "name strategy",

	"aws_iam_role":                    "force_detach_policies max_session_duration",
	"aws_iam_user":                    "force_destroy",
	"aws_iam_policy":                  "name path",
	"aws_iam_instance_profile":        "path",
	"aws_iam_openid_connect_provider": "thumbprint_list",
	"aws_kms_key": `deletion_window_in_days enable_key_rotation rotation_period_in_days multi_region
		bypass_policy_lockout_safety_check`,
	"aws_kms_replica_key": "deletion_window_in_days primary_key_arn",
	"aws_kms_alias":       "name target_key_id",

	"aws_vpc": "cidr_block instance_tenancy assign_generated_ipv6_cidr_block " +
		"enable_network_address_usage_metrics",
	"aws_subnet":         "private_dns_hostname_type_on_launch enable_resource_name_dns_aaaa_record_on_launch",
	"aws_security_group": "name",
	"aws_eip":            "domain vpc",

	"aws_cloudwatch_log_group": "*",
	"aws_ec2_tag":              "*",

	"helm_release": `repository create_namespace timeout max_history atomic cleanup_on_fail render_subchart_notes lint
		dependency_update metadata`,
	"kubernetes_manifest":     "object field_manager",
	"kubernetes_namespace":    "metadata.annotations",
	"kubernetes_namespace_v1": "metadata.annotations",
}

func isHarmless(resourceType, path string) bool {
	if slices.Contains(harmlessAnywhere, path[strings.LastIndexByte(path, '.')+1:]) {
		return true
	}
	for listed := range strings.FieldsSeq(harmless[resourceType]) {
		if listed == path {
			return true
		}
	}
	return false
}

// losesDiscoveryTag reports whether a change takes away a tag that controllers search by, or its value.
func losesDiscoveryTag(s reading.Side) bool {
	if s.Type == "aws_ec2_tag" {
		return s.Existed() && uses.IsDiscoveryTag(s.Before.Get("key").Text())
	}
	before, after := s.Before.Get("tags"), s.After.Get("tags")
	return s.Action == op.Update && slices.ContainsFunc(before.Keys(), func(key string) bool {
		return uses.IsDiscoveryTag(key) && after.Get(key).Known() && before.Get(key).Text() != after.Get(key).Text()
	})
}

// applicationKinds are the Kubernetes objects that concern only the application which they belong to.
var applicationKinds = []string{
	"deployment", "stateful_set", "replication_controller", "pod", "job", "cron_job", "horizontal_pod_autoscaler",
	"service", "endpoints", "ingress", "config_map", "secret", "persistent_volume_claim", "limit_range",
	"resource_quota",
}

// isApplication reports whether all that there is to judge of an object is whether its provider reaches the cluster.
func isApplication(s reading.Side) bool {
	kind, isTyped := strings.CutPrefix(s.Type, "kubernetes_")
	kind, _, _ = strings.Cut(kind, "_v")
	return isTyped && slices.Contains(applicationKinds, kind) && s.Raw("metadata", "namespace").Text() != "kube-system"
}
