package names

import "github.com/eksgate/eksgate/internal/reading"

// entry gives the unique key of a resource type whose create fails if the key is taken.
type entry struct {
	kind  string
	scope scope
	// name lists the attributes that make up the name. Those that are not set are left out.
	name []string
	// within is the attribute that has the ID of what holds the object, which is a resource of the type in.
	within, in string
	// block is set for a resource that holds a list of such objects. The name is then that of each block.
	block string
	// hasPrefix is true if the name's argument has a twin that takes a prefix, and any name will do.
	hasPrefix bool
	// importID spells the ID for an import, from {name}, {within} and {cluster}.
	importID string
	// takesOver is true for a type whose create overwrites what is there.
	takesOver bool
	// ownRule is true where another rule reports a name that stays taken.
	ownRule bool
}

// The kinds that the account is read for, or that EKS makes.
const (
	role           = "role"
	user           = "user"
	serviceRole    = "service-linked role"
	logGroup       = "log group"
	nodeGroup      = "node group"
	fargateProfile = "Fargate profile"
	addon          = "add-on"
	association    = "Pod Identity association"
	route          = "route"
	subnetRouting  = "route table association"
)

var (
	name        = []string{"name"}
	inlineRoute = []string{"cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"}
)

// keys is the table for the AWS provider. A Kubernetes object is unique by its kind, namespace and name, and needs no
// entry.
//
// A type whose create is an upsert must not be listed: inline policies, attachments, tags, policy associations, queues
// and event rules. Clusters, access entries, identity providers and security group rules have rules of their own.
var keys = map[string]entry{
	"aws_eks_node_group": {
		kind: nodeGroup, scope: inCluster, name: []string{"node_group_name"}, hasPrefix: true,
		importID: "{cluster}:{name}",
	},
	"aws_eks_fargate_profile": {
		kind: fargateProfile, scope: inCluster, name: []string{"fargate_profile_name"}, importID: "{cluster}:{name}",
	},
	"aws_eks_addon": {kind: addon, scope: inCluster, name: []string{"addon_name"}, importID: "{cluster}:{name}"},
	"aws_eks_pod_identity_association": {
		kind: association, scope: inCluster, name: []string{"namespace", "service_account"}, ownRule: true,
	},

	"aws_iam_role":                    {kind: role, name: name, hasPrefix: true, importID: "{name}"},
	"aws_iam_user":                    {kind: user, name: name, importID: "{name}"},
	"aws_iam_policy":                  {kind: "policy", name: name, hasPrefix: true},
	"aws_iam_instance_profile":        {kind: "instance profile", name: name, hasPrefix: true, importID: "{name}"},
	"aws_iam_openid_connect_provider": {kind: "IAM OIDC provider", name: []string{"url"}},
	"aws_iam_service_linked_role":     {kind: serviceRole, name: []string{"aws_service_name", "custom_suffix"}},

	"aws_cloudwatch_log_group": {kind: logGroup, scope: inRegion, name: name, importID: "{name}"},
	"aws_kms_alias":            {kind: "KMS alias", scope: inRegion, name: name, importID: "{name}"},
	"aws_launch_template":      {kind: "launch template", scope: inRegion, name: name, hasPrefix: true},
	"aws_launch_configuration": {kind: "launch configuration", scope: inRegion, name: name, hasPrefix: true},
	"aws_autoscaling_group":    {kind: "Auto Scaling group", scope: inRegion, name: name, hasPrefix: true},
	"aws_placement_group":      {kind: "placement group", scope: inRegion, name: name, importID: "{name}"},
	"aws_key_pair":             {kind: "key pair", scope: inRegion, name: []string{"key_name"}, hasPrefix: true},

	"aws_security_group": {
		kind: "security group", scope: byID, name: name, within: "vpc_id", in: "aws_vpc", hasPrefix: true,
	},
	"aws_subnet": {kind: "subnet", scope: byID, name: []string{"cidr_block"}, within: "vpc_id", in: "aws_vpc"},
	"aws_route": {
		kind: route, scope: byID, within: "route_table_id", in: "aws_route_table", importID: "{within}_{name}",
		name: []string{"destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"},
	},
	"aws_route_table": {kind: route, scope: byID, within: "id", block: "route", name: inlineRoute},
	"aws_default_route_table": {
		kind: route, scope: byID, within: "default_route_table_id", block: "route", name: inlineRoute, takesOver: true,
	},
	"aws_route_table_association": {kind: subnetRouting, scope: byID, name: []string{"subnet_id"}},
}

func tableTypes() map[string]reading.Shape {
	types := map[string]reading.Shape{}
	for resourceType := range keys {
		types[resourceType] = ""
	}
	return types
}
