package uses

import (
	"slices"

	"github.com/eksgate/eksgate/internal/reading"
)

// entry says what the resources of one type are, and what they name.
type entry struct {
	kind Kind
	// identity lists the attributes by which others name one. A part of something else has none.
	identity []string
	edges    []edge
}

// edge is an attribute that names other objects. Its dotted path leads through every block of a list.
type edge struct {
	path     string
	relation Relation
	// kind is needed where the attribute may hold a name, or a value that only the apply settles.
	kind Kind
}

var (
	byID   = []string{"id"}
	byName = []string{"name"}
	byARN  = []string{"arn"}

	inVPC   = edge{"vpc_id", Uses, VPC}
	ofVPC   = edge{"vpc_id", PartOf, VPC}
	ofGroup = edge{"security_group_id", PartOf, SecurityGroup}
	ofTable = edge{"route_table_id", PartOf, RouteTable}
	ofRole  = edge{"role", PartOf, Role}

	key       = entry{Key, byARN, nil}
	groupRule = entry{edges: []edge{
		ofGroup, {"referenced_security_group_id", Uses, SecurityGroup}, {"prefix_list_id", Uses, byShape},
	}}
	inlineRules = []edge{{"ingress.prefix_list_ids", Uses, byShape}, {"egress.prefix_list_ids", Uses, byShape}}
)

func routeTargets(block string) (edges []edge) {
	for _, target := range []string{
		"nat_gateway_id", "gateway_id", "egress_only_gateway_id", "transit_gateway_id", "vpc_endpoint_id",
		"vpc_peering_connection_id", "network_interface_id",
	} {
		edges = append(edges, edge{block + target, Uses, byShape})
	}
	return edges
}

// table is the graph's knowledge of the AWS provider. A resource of any other type is tied to whatever IDs and ARNs it
// holds.
var table = map[string]entry{
	"aws_eks_cluster": {Cluster, byName, []edge{
		{"vpc_config.subnet_ids", Needs, Subnet}, {"vpc_config.security_group_ids", Needs, SecurityGroup},
		{"vpc_config.cluster_security_group_id", Uses, SecurityGroup}, {"vpc_config.vpc_id", Uses, VPC},
		{"role_arn", Uses, Role}, {"compute_config.node_role_arn", Uses, Role},
		{"encryption_config.provider.key_arn", Uses, Key}, {"identity.oidc.issuer", Uses, Issuer},
	}},
	"aws_eks_node_group": {NodeGroup, byID, []edge{
		{"subnet_ids", Needs, Subnet}, {"node_role_arn", Uses, Role},
		{"launch_template.id", Needs, LaunchTemplate}, {"launch_template.name", Needs, LaunchTemplate},
		{"remote_access.source_security_group_ids", Needs, SecurityGroup},
		{"remote_access.ec2_ssh_key", Needs, KeyPair}, {"resources.autoscaling_groups.name", Uses, ScalingGroup},
	}},
	"aws_eks_fargate_profile": {FargateProfile, byID, []edge{
		{"subnet_ids", Needs, Subnet}, {"pod_execution_role_arn", Uses, Role},
	}},
	"aws_eks_addon": {edges: []edge{
		{"service_account_role_arn", Uses, Role}, {"pod_identity_association.role_arn", Uses, Role},
	}},
	"aws_eks_pod_identity_association": {edges: []edge{{"role_arn", Uses, Role}, {"target_role_arn", Uses, Role}}},
	"aws_eks_access_entry":             {edges: []edge{{"principal_arn", Uses, Role}}},
	"aws_eks_capability":               {edges: []edge{{"role_arn", Uses, Role}}},
	"aws_cloudwatch_log_group":         {LogGroup, byName, nil},

	"aws_autoscaling_group": {ScalingGroup, byName, []edge{
		{"vpc_zone_identifier", Needs, Subnet}, {"launch_configuration", Needs, LaunchConfiguration},
		{"launch_template.id", Needs, LaunchTemplate}, {"launch_template.name", Needs, LaunchTemplate},
		{"mixed_instances_policy.launch_template.launch_template_specification.launch_template_id", Needs,
			LaunchTemplate},
		{"placement_group", Needs, PlacementGroup}, {"target_group_arns", Uses, TargetGroup},
	}},
	"aws_launch_template": {LaunchTemplate, []string{"id", "name"}, []edge{
		{"vpc_security_group_ids", Needs, SecurityGroup}, {"network_interfaces.security_groups", Needs, SecurityGroup},
		{"iam_instance_profile.arn", Needs, InstanceProfile}, {"iam_instance_profile.name", Needs, InstanceProfile},
		{"network_interfaces.subnet_id", Needs, Subnet}, {"block_device_mappings.ebs.kms_key_id", Needs, Key},
		{"key_name", Needs, KeyPair}, {"placement.group_name", Needs, PlacementGroup}, {"image_id", Needs, byShape},
		{"capacity_reservation_specification.capacity_reservation_target.capacity_reservation_id", Needs, byShape},
	}},
	"aws_launch_configuration": {LaunchConfiguration, byName, []edge{
		{"security_groups", Needs, SecurityGroup}, {"iam_instance_profile", Needs, InstanceProfile},
		{"key_name", Needs, KeyPair}, {"image_id", Needs, byShape},
	}},
	"aws_placement_group":          {PlacementGroup, byName, nil},
	"aws_key_pair":                 {KeyPair, []string{"key_name"}, nil},
	"aws_ami":                      {byShape, byID, nil},
	"aws_ami_copy":                 {byShape, byID, nil},
	"aws_ec2_capacity_reservation": {byShape, byID, nil},

	"aws_iam_role":                    {Role, byARN, []edge{{"permissions_boundary", Needs, Policy}}},
	"aws_iam_user":                    {User, byARN, nil},
	"aws_iam_policy":                  {Policy, []string{"arn", "name"}, nil},
	"aws_iam_instance_profile":        {InstanceProfile, byName, []edge{{"role", Uses, Role}}},
	"aws_iam_openid_connect_provider": {Issuer, []string{"url"}, nil},
	"aws_iam_role_policy":             {edges: []edge{ofRole}},
	"aws_iam_role_policy_attachment":  {edges: []edge{ofRole, {"policy_arn", Needs, Policy}}},
	"aws_iam_policy_attachment":       {edges: []edge{{"roles", PartOf, Role}, {"policy_arn", Needs, Policy}}},
	"aws_iam_role_policy_attachments_exclusive": {edges: []edge{
		{"role_name", PartOf, Role}, {"policy_arns", Uses, Policy},
	}},

	"aws_kms_key": key, "aws_kms_replica_key": key, "aws_kms_external_key": key, "aws_kms_replica_external_key": key,
	"aws_kms_alias":      {Key, byName, []edge{{"target_key_id", Needs, Key}, {"target_key_id", PartOf, Key}}},
	"aws_kms_key_policy": {edges: []edge{{"key_id", PartOf, Key}}},

	"aws_vpc":    {VPC, byID, []edge{{"main_route_table_id", Uses, RouteTable}}},
	"aws_subnet": {Subnet, byID, []edge{inVPC}},

	"aws_security_group":         {SecurityGroup, byID, append(slices.Clip(inlineRules), inVPC)},
	"aws_default_security_group": {SecurityGroup, byID, append(slices.Clip(inlineRules), inVPC)},
	"aws_security_group_rule": {edges: []edge{
		ofGroup, {"source_security_group_id", Uses, SecurityGroup}, {"prefix_list_ids", Uses, byShape},
	}},
	"aws_vpc_security_group_ingress_rule":    groupRule,
	"aws_vpc_security_group_egress_rule":     groupRule,
	"aws_vpc_security_group_rules_exclusive": {edges: []edge{ofGroup}},
	"aws_ec2_managed_prefix_list":            {byShape, byID, nil},
	"aws_ec2_managed_prefix_list_entry":      {edges: []edge{{"prefix_list_id", PartOf, byShape}}},

	"aws_network_acl":         {byShape, byID, []edge{inVPC, {"subnet_ids", PartOf, Subnet}}},
	"aws_default_network_acl": {byShape, byID, []edge{ofVPC}},
	"aws_network_acl_rule":    {edges: []edge{{"network_acl_id", PartOf, byShape}}},
	"aws_network_acl_association": {edges: []edge{
		{"subnet_id", PartOf, Subnet}, {"network_acl_id", Uses, byShape},
	}},

	"aws_route_table":         {RouteTable, byID, append(routeTargets("route."), inVPC)},
	"aws_default_route_table": {RouteTable, []string{"default_route_table_id"}, append(routeTargets("route."), ofVPC)},
	"aws_route":               {edges: append(routeTargets(""), ofTable)},
	"aws_route_table_association": {edges: []edge{
		{"subnet_id", PartOf, Subnet}, {"route_table_id", Uses, RouteTable},
	}},
	"aws_main_route_table_association":  {edges: []edge{ofVPC, {"route_table_id", Uses, RouteTable}}},
	"aws_vpn_gateway_route_propagation": {edges: []edge{ofTable, {"vpn_gateway_id", Uses, byShape}}},

	"aws_internet_gateway": {byShape, byID, []edge{ofVPC}},
	"aws_nat_gateway": {byShape, byID, []edge{
		inVPC, {"subnet_id", Uses, Subnet}, {"allocation_id", Uses, byShape},
	}},
	"aws_eip":          {byShape, byID, nil},
	"aws_vpc_endpoint": {byShape, byID, []edge{ofVPC, {"security_group_ids", Uses, SecurityGroup}}},
	"aws_vpc_endpoint_route_table_association": {edges: []edge{ofTable}},
	"aws_vpc_endpoint_security_group_association": {edges: []edge{
		{"vpc_endpoint_id", PartOf, byShape}, {"security_group_id", Uses, SecurityGroup},
	}},
	"aws_vpc_dhcp_options":             {byShape, byID, nil},
	"aws_vpc_dhcp_options_association": {edges: []edge{ofVPC, {"dhcp_options_id", Uses, byShape}}},

	"aws_ec2_transit_gateway":                {byShape, byID, nil},
	"aws_ec2_transit_gateway_route_table":    {byShape, byID, []edge{{"transit_gateway_id", PartOf, byShape}}},
	"aws_ec2_transit_gateway_vpc_attachment": {byShape, byID, []edge{ofVPC, {"transit_gateway_id", Uses, byShape}}},
}

// nameAttributes lists where a resource that is not in the table may hold a name, which has no shape to know it by.
var nameAttributes = map[string]Kind{
	"role": Role, "role_name": Role, "autoscaling_group_name": ScalingGroup, "key_id": Key, "cluster_name": Cluster,
}

func tableTypes() map[string]reading.Shape {
	types := map[string]reading.Shape{}
	for name := range table {
		types[name] = ""
	}
	return types
}

// typesOf lists the resource types that are objects of a kind.
func typesOf(kind Kind) (types []string) {
	for name, known := range table {
		if known.kind == kind {
			types = append(types, name)
		}
	}
	slices.Sort(types)
	return types
}
