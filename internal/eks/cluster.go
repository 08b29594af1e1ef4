package eks

import "regexp"

// The authentication modes.
const (
	ConfigMapMode Mode = "CONFIG_MAP"
	MixedMode     Mode = "API_AND_CONFIG_MAP"
	APIMode       Mode = "API"
	UnknownMode   Mode = "unknown"
)

// Survey is what only a live read can tell about a cluster.
type Survey struct {
	// Entries and AWSAuth are true when every access entry, or the ConfigMap, was read.
	Entries bool   `json:"entries"`
	AWSAuth bool   `json:"aws_auth"`
	Status  string `json:"status"`
	// Health holds the codes of the cluster's health issues, such as KmsKeyDisabled.
	Health []string `json:"health"`
	// Updates holds the types of the updates in progress.
	Updates []string `json:"updates"`
	// GroupHealth and AddonHealth say how each managed node group and each add-on is.
	GroupHealth []Health `json:"group_health"`
	AddonHealth []Health `json:"addon_health"`
	// Addons is true when every add-on was read.
	Addons bool `json:"addons"`
	// RBAC is true when every role, binding and namespace was read.
	RBAC bool `json:"rbac"`
	// ServiceAccounts is true when every service account was read.
	ServiceAccounts bool `json:"service_accounts"`
	// Insights is read only when a plan changes the version.
	Insights []Insight `json:"insights"`
}

// Health is the status that EKS gives a part of a cluster, with the codes of its issues.
type Health struct {
	Name   string   `json:"name"`
	Status string   `json:"status"`
	Issues []string `json:"issues"`
}

// Cluster is one EKS cluster, put together from what each subject says of it. One that lives in no plan has an empty
// address.
type Cluster struct {
	Core
	SignIn
	Dependencies     []Dependency     `json:"dependencies"`
	LostDependencies []LostDependency `json:"lost_dependencies"`
	// Bindings lists the RBAC bindings in sight.
	Bindings []Binding `json:"bindings"`
	// NATAddresses lists the public addresses of the NAT gateways in sight.
	NATAddresses []string `json:"nat_addresses"`
	Compute
	Autoscalers []Autoscaler `json:"autoscalers"`
	// Provisions lists what its components need besides IAM.
	Provisions []Provision `json:"provisions"`
	Names
	Pods
	Permissions
	DestroyedNamespaces []DestroyedNamespace `json:"destroyed_namespaces"`
	Teardown
	Network
	Disruption Disruption `json:"disruption"`
	// MaxSkew is how many minor versions its nodes may trail it by after the apply, or 0 if its version is unknown.
	MaxSkew int `json:"max_skew"`
}

// Core is a cluster by itself, without what is in it or around it.
type Core struct {
	// ID is unique within the run: the ARN, with "*" for what no plan reveals.
	ID   string `json:"id"`
	Name string `json:"name"`
	// ARN is empty unless the account and region are known.
	ARN     string `json:"arn"`
	Account string `json:"account"`
	Region  string `json:"region"`
	Holding
	// Bystander is true when only states show it, and no plan names it or is seen to change something that it uses.
	Bystander bool `json:"bystander"`
	// HasGuessedObjects is true when the objects of a state are taken to be in it, with no evidence.
	HasGuessedObjects bool `json:"has_guessed_objects"`
	// Changes names the attributes that an update changes, such as version.
	Changes []string `json:"changes"`
	// Successor is the name of the cluster that replaces it under another name, or empty.
	Successor string       `json:"successor"`
	Before    ClusterState `json:"before"`
	After     ClusterState `json:"after"`
	// Live holds what was read from the account. It is empty without a live read.
	Live Survey `json:"live"`
}

// ClusterState is a cluster on one side of the apply.
type ClusterState struct {
	Exists bool `json:"exists"`
	// HiddenAdmin is true when the creator may be an admin that nothing lists.
	HiddenAdmin bool `json:"hidden_admin"`
	Spread
	ClusterSettings
}

// Spread says where the subnets of a cluster are.
type Spread struct {
	// Zones lists the availability zones of its subnets. AllZones is false when some are not in sight.
	Zones    []string `json:"zones"`
	AllZones bool     `json:"all_zones"`
}

// Dependency is something besides its roles that a cluster rests on.
type Dependency struct {
	Kind DependencyKind `json:"kind"`
	// Name is a key's ARN, an IAM OIDC provider's host, or an identity provider's name.
	Name string `json:"name"`
	Holding
	Before DependencyState `json:"before"`
	After  DependencyState `json:"after"`
}

// DependencyState is a dependency on one side of the apply.
type DependencyState struct {
	Exists bool `json:"exists"`
	// Status is ENABLED or DISABLED for a key, and CREATING, ACTIVE or DELETING for an identity provider.
	Status string `json:"status"`
	// Since is when an identity provider took that status, in RFC 3339, if a live read found out.
	Since  string `json:"since"`
	Issuer string `json:"issuer"`
	// TrustedBy lists the roles whose trust policy names an IAM OIDC provider.
	TrustedBy []string `json:"trusted_by"`
}

// ClusterSettings is how a cluster is set up.
type ClusterSettings struct {
	// Endpoint is for matching a live read, and is not part of input.eks.
	Endpoint string `json:"-"`
	Mode     Mode   `json:"mode"`
	Version  string `json:"version"`
	// CreatorAdmin is false when the cluster is known to have given its creator no access.
	CreatorAdmin  bool     `json:"creator_admin"`
	Role          string   `json:"role"`
	KMSKey        string   `json:"kms_key"`
	Issuer        string   `json:"issuer"`
	PublicAccess  bool     `json:"public_access"`
	PrivateAccess bool     `json:"private_access"`
	PublicCIDRs   []string `json:"public_cidrs"`
	// AllCIDRs is false when some of the ranges are not known until the apply.
	AllCIDRs bool `json:"all_cidrs"`
	// DeletionProtection makes a destroy fail, after the node groups have gone.
	DeletionProtection bool `json:"deletion_protection"`
	// AutoMode is true when EKS runs the cluster's nodes, volumes and load balancers.
	AutoMode bool `json:"auto_mode"`
	// NodePools lists the built-in pools of Auto Mode that are on: general-purpose and system.
	NodePools []string `json:"node_pools"`
	// BootstrapsAddons is true when EKS installs a CNI, kube-proxy and CoreDNS with a new cluster.
	BootstrapsAddons bool `json:"bootstraps_addons"`
	// ForcesUpdate is true when a change of version overrides EKS's own checks.
	ForcesUpdate bool `json:"forces_update"`
	// SubnetCount is 0 when it is not known.
	SubnetCount int `json:"subnet_count"`
}

// Mode is a cluster's authentication mode.
type Mode string

// DependencyKind is kms-key, irsa or identity-provider.
type DependencyKind string

var clusterName = regexp.MustCompile(`^[0-9A-Za-z][\w-]*$`)

// IsClusterName is false for what EKS takes as no name, and so for a stand-in or an alias.
func IsClusterName(name string) bool { return clusterName.MatchString(name) }
