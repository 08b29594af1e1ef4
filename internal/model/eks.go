// Package model joins inventories by identity, and works out who can get into each cluster before and after.
// Its types are what policies see as input.eks: add fields, and never rename or remove one. It does no I/O.
package model

import (
	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

// Version changes only if the shape of input.eks ever has to break.
const Version = 1

// EKS is the model of one run. Every key is always present, never null, and holds no secret.
type EKS struct {
	Version int              `json:"version"`
	Plans   []inventory.Plan `json:"plans"`
	// Access has a row for each principal with a grant on a cluster, changed or not.
	Access   []AccessRow `json:"access"`
	Clusters []Cluster   `json:"clusters"`
	// Providers lists the kubernetes, helm and kubectl providers.
	Providers []inventory.Provider `json:"providers"`
	// Unknowns lists what decides access and could not be found out.
	Unknowns []inventory.Unknown `json:"unknowns"`
}

// Level is how far a principal gets: admin is cluster-admin, node is an EC2 or Fargate node,
// limited is any other policy or group, and none is refused, or admitted with neither.
type Level string

// The levels.
const (
	Admin        Level = "admin"
	Node         Level = "node"
	Limited      Level = "limited"
	NoAccess     Level = "none"
	UnknownLevel Level = "unknown"
)

// Route is a kind of grant: an access entry, a row of aws-auth, or the creator's unlisted right.
type Route string

// The routes.
const (
	Entry   Route = "entry"
	AWSAuth Route = "aws-auth"
	Creator Route = "creator"
	NoRoute Route = "none"
)

// Status says whether a grant works. A stale entry is bound to an earlier principal of the same ARN,
// a shadowed row yields to an entry, and an ignored one is in a mode or a form that EKS does not read.
type Status string

// The statuses.
const (
	Active        Status = "active"
	Stale         Status = "stale"
	Shadowed      Status = "shadowed"
	Ignored       Status = "ignored"
	Absent        Status = "absent"
	UnknownStatus Status = "unknown"
)

// AccessRow is one principal's access to one cluster.
type AccessRow struct {
	Cluster    string `json:"cluster"`
	ClusterARN string `json:"cluster_arn"`
	Principal  string `json:"principal"`
	Before     Level  `json:"before"`
	After      Level  `json:"after"`
	BeforeVia  Route  `json:"before_via"`
	AfterVia   Route  `json:"after_via"`
	// Obstacle says in a few words why a grant does not work after the apply, or is empty.
	Obstacle string `json:"obstacle"`
}

// Holding says which resources hold an object, and what they do to it between them.
// A replace, a delete plus a create, and drift plus a create all come out as "replace".
type Holding struct {
	// Resource is the one that matters most. Its action is that of the object.
	inventory.Resource
	// Resources lists them all, each with what it does to this object.
	Resources []inventory.Resource `json:"resources"`
}

// Cluster is one EKS cluster. One that lives in no plan has an empty address.
type Cluster struct {
	// ID is unique within the run: the ARN, with "*" for what no plan reveals.
	ID   string `json:"id"`
	Name string `json:"name"`
	// ARN is empty unless the account and region are known.
	ARN     string `json:"arn"`
	Account string `json:"account"`
	Region  string `json:"region"`
	Holding
	// Changes names the attributes that an update changes, such as version.
	Changes []string `json:"changes"`
	// Successor is the name of the cluster that replaces it under another name, or empty.
	Successor string       `json:"successor"`
	Before    ClusterState `json:"before"`
	After     ClusterState `json:"after"`
	// Live holds what was read from the account. It is empty without a live read.
	Live       inventory.Survey `json:"live"`
	Principals []Principal      `json:"principals"`
	// AWSAuth lists whatever writes aws-auth, and the ConfigMap itself if it was read live.
	AWSAuth      []Writer     `json:"aws_auth"`
	Dependencies []Dependency `json:"dependencies"`
	// Bindings lists the RBAC bindings in sight.
	Bindings []Binding `json:"bindings"`
	// NATAddresses lists the public addresses of the NAT gateways in sight.
	NATAddresses []string `json:"nat_addresses"`
}

// ClusterState is a cluster on one side of the apply.
type ClusterState struct {
	Exists bool `json:"exists"`
	// HiddenAdmin is true when the creator may be an admin that nothing lists.
	HiddenAdmin bool `json:"hidden_admin"`
	inventory.Cluster
}

// Principal is an IAM role or user that a cluster grants access to, or needs.
type Principal struct {
	// ARN has "*" for an account that no plan reveals, and "(new)" for a name that the apply makes up.
	ARN string `json:"arn"`
	// Name is the ARN without its partition and account: role/teams/ops.
	Name    string   `json:"name"`
	Kind    iam.Kind `json:"kind"`
	Account string   `json:"account"`
	Holding
	// Successor is the ARN that its resource has after the apply, if that is another one.
	Successor string `json:"successor"`
	// Namesake is the ARN of a principal with the same name and another path, which is the one that exists.
	Namesake string `json:"namesake"`
	// FixedName is false when a replacement would get a new name from a prefix.
	FixedName bool `json:"fixed_name"`
	// Runner is true when it runs Terraform.
	Runner bool `json:"runner"`
	// RunnerSources says how that is known: configured, live, assume_role, exec or caller.
	RunnerSources []string `json:"runner_sources"`
	// Protected is true when the config file lists it under "protected".
	Protected    bool          `json:"protected"`
	Before       Access        `json:"before"`
	After        Access        `json:"after"`
	Uses         []Use         `json:"uses"`
	Grants       []Grant       `json:"grants"`
	Associations []Association `json:"associations"`
	IAMPolicies  []IAMPolicy   `json:"iam_policies"`
}

// Access is what a principal effectively has on one side of the apply.
type Access struct {
	// Exists is false when the role or user is known not to.
	Exists bool  `json:"exists"`
	Via    Route `json:"via"`
	Rights
}

// Rights is what a grant confers.
type Rights struct {
	Level Level `json:"level"`
	// Type is the type of an access entry, or the type that a row of aws-auth amounts to.
	Type     string                   `json:"type"`
	Username string                   `json:"username"`
	Groups   []string                 `json:"groups"`
	Policies []inventory.AccessPolicy `json:"policies"`
}

// Grant is one way into a cluster. A principal has at most one of each kind.
type Grant struct {
	Kind Route `json:"kind"`
	Holding
	// Successor is the principal that its resource names after the apply, if that is another one.
	Successor string `json:"successor"`
	// FromCaller is true when the resource may take its principal from whoever runs Terraform.
	FromCaller bool `json:"from_caller"`
	// Unordered is true for a new entry that does not wait for a change to its cluster's access_config.
	Unordered bool `json:"unordered"`
	// Order is set for a new entry for nodes.
	Order  inventory.Order `json:"order"`
	Before GrantState      `json:"before"`
	After  GrantState      `json:"after"`
}

// GrantState is a grant on one side of the apply, with what it confers while it is active.
type GrantState struct {
	Status Status `json:"status"`
	Rights
}

// Presence says on which sides of the apply something is there.
type Presence struct {
	Before bool `json:"before"`
	After  bool `json:"after"`
}

// Use is something that runs as a principal.
type Use struct {
	Kind inventory.UseKind `json:"kind"`
	Name string            `json:"name"`
	inventory.Resource
	Windows bool `json:"windows"`
	// Rolls is true for a node group whose update replaces its nodes.
	Rolls bool `json:"rolls"`
	Presence
}

// Association is an access policy on a principal's entry.
type Association struct {
	Policy inventory.AccessPolicy `json:"policy"`
	Holding
	Presence
}

// IAMPolicy is a managed IAM policy on a role.
type IAMPolicy struct {
	// ARN is "unknown" when nothing reveals it.
	ARN  string `json:"arn"`
	Name string `json:"name"`
	// AWSManaged is false for a customer's own policy.
	AWSManaged bool `json:"aws_managed"`
	Holding
	Presence
}

// Writer is something that writes aws-auth.
type Writer struct {
	inventory.Resource
	// Writes says what it owns: the whole ConfigMap, some keys of its data, or nothing, as a script.
	Writes string `json:"writes" jsonschema:"enum=object,enum=data,enum=script"`
	// Method is how it makes its first write: create fails if the ConfigMap is there, patch if it is not, and apply never.
	Method string `json:"method" jsonschema:"enum=create,enum=patch,enum=apply"`
	// InCluster is true for a script that runs in a pod.
	InCluster bool            `json:"in_cluster"`
	Force     bool            `json:"force"`
	Order     inventory.Order `json:"order"`
	Before    Content         `json:"before"`
	After     Content         `json:"after"`
}

// Content is what a writer holds on one side of the apply.
type Content struct {
	Exists bool `json:"exists"`
	// Keys lists the keys that it sets.
	Keys   []string        `json:"keys"`
	Rows   []inventory.Row `json:"rows"`
	Errors []KeyError      `json:"errors"`
}

// KeyError is a key of aws-auth that EKS cannot read.
type KeyError struct {
	Key     string `json:"key"`
	Problem string `json:"problem"`
}

// Dependency is something besides its roles that a cluster rests on.
type Dependency struct {
	Kind string `json:"kind" jsonschema:"enum=kms-key,enum=irsa,enum=identity-provider"`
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

// Binding is an RBAC binding. One that is updated appears twice.
type Binding struct {
	Plan    string           `json:"plan"`
	Address string           `json:"address"`
	Action  planparse.Action `json:"action"`
	inventory.Binding
	Presence
}
