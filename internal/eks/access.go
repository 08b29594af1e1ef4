package eks

import (
	"github.com/eksgate/eksgate/internal/tf/op"
)

// AccessPolicy is an EKS access policy with its scope.
type AccessPolicy struct {
	// ARN is "unknown" when nothing reveals it.
	ARN     string `json:"arn"`
	Unknown bool   `json:"unknown"`
	// Name is the ARN's last part, such as AmazonEKSClusterAdminPolicy.
	Name string `json:"name"`
	// Scope is cluster or namespace.
	Scope      string   `json:"scope"`
	Namespaces []string `json:"namespaces"`
}

// StandardEntry is the type of an entry that is not for nodes.
const StandardEntry = "STANDARD"

// UseKind is what a cluster needs a role for.
type UseKind string

// The kinds of use.
const (
	UseControlPlane UseKind = "cluster"
	UseNodeGroup    UseKind = "node-group"
	UseSelfManaged  UseKind = "self-managed"
	UseKarpenter    UseKind = "karpenter"
	UseFargate      UseKind = "fargate"
	// UseAutoMode is the role of the built-in node pools, and NodeClass that of a custom Auto Mode node class.
	UseAutoMode  UseKind = "auto-mode"
	UseNodeClass UseKind = "node-class"
	// UseCNI is the role of the VPC CNI's pods.
	UseCNI UseKind = "cni"
	// UseCapability is the role of a controller that EKS runs for the cluster, such as Argo CD.
	UseCapability UseKind = "capability"
)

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
	ViaEntry   Route = "entry"
	ViaAWSAuth Route = "aws-auth"
	ViaCreator Route = "creator"
	NoRoute    Route = "none"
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
	Obstacle  string `json:"obstacle"`
	ClusterID string `json:"cluster_id"`
	// Successor is the ARN that the principal's own resource has after the apply, if that is another one.
	Successor    string  `json:"successor"`
	RightsBefore []Right `json:"rights_before"`
	RightsAfter  []Right `json:"rights_after"`
	// Gains is true when it may do something that it could not, and Loses for the reverse.
	Gains bool `json:"gains"`
	Loses bool `json:"loses"`
	// UnboundBefore and UnboundAfter list the names, as in "group NAME", that its grant has on only that side, and that
	// no binding in sight mentions.
	UnboundBefore []string `json:"unbound_before"`
	UnboundAfter  []string `json:"unbound_after"`
	// The unlisted rights are those that everyone has, and those that nothing ties to this principal for certain.
	UnlistedBefore []Right `json:"-"`
	UnlistedAfter  []Right `json:"-"`
}

// IsChanged reports whether the apply changes its level, route or rights.
func (row AccessRow) IsChanged() bool {
	return row.Before != row.After || row.BeforeVia != row.AfterVia || row.Gains || row.Loses ||
		len(row.UnboundBefore)+len(row.UnboundAfter) > 0
}

// Principal is an IAM role or user that a cluster grants access to, or needs.
type Principal struct {
	// ARN has "*" for an account that no plan reveals, and "(new)" for a name that the apply makes up.
	ARN string `json:"arn"`
	// Name is the ARN without its partition and account: role/teams/ops.
	Name    string `json:"name"`
	Kind    Kind   `json:"kind"`
	Account string `json:"account"`
	// AccountUnknown is true when no plan reveals the account.
	AccountUnknown bool `json:"account_unknown"`
	// StandIn is true when the ARN and the name stand in for what only the apply will settle.
	StandIn bool `json:"stand_in"`
	// Sensitive is true when they are shown only by an alias.
	Sensitive bool `json:"sensitive"`
	Holding
	// Successor is the ARN that its resource has after the apply, if that is another one.
	Successor string `json:"successor"`
	// Namesake is the ARN of a principal with the same name and another path, which is the one that exists.
	Namesake string `json:"namesake"`
	// FixedName is false when a replacement would get a new name from a prefix.
	FixedName bool `json:"fixed_name"`
	// NameUnknown is true when the plan leaves its name to the apply, which forces a replacement even after a move.
	NameUnknown bool `json:"name_unknown"`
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
	Trust        Trust         `json:"trust"`
	LostRights   []LostRight   `json:"lost_rights"`
	// RefusedWrites is set for a runner that gets in.
	RefusedWrites []RefusedWrite `json:"refused_writes"`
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
	Type     string         `json:"type"`
	Username string         `json:"username"`
	Groups   []string       `json:"groups"`
	Policies []AccessPolicy `json:"policies"`
	// Sensitive is true when the username or a group is shown only by an alias.
	Sensitive bool `json:"sensitive"`
	// GroupsUnknown is true when it may be in other groups too.
	GroupsUnknown bool `json:"-"`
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
	// Presumed is true for an entry that nothing shows, and that a new policy association needs.
	Presumed bool `json:"presumed"`
	// Reserved says what EKS objects to in the names that an entry has after the apply.
	Reserved Reserved `json:"reserved"`
	// Dependency is the output of another Terragrunt unit that an entry takes its principal from, or empty.
	Dependency string `json:"dependency"`
	// DependencyName is the name of the dependency block that this output is read through.
	DependencyName AddressPart `json:"dependency_name"`
	// Order is set for a new entry for nodes.
	Order  Order      `json:"order"`
	Before GrantState `json:"before"`
	After  GrantState `json:"after"`
}

// Reserved is what EKS objects to in an entry's groups and username.
type Reserved struct {
	// Groups lists those that EKS refuses, such as system:masters.
	Groups []string `json:"groups"`
	// Prefix is the reserved prefix that the username begins with, or empty.
	Prefix string `json:"prefix"`
	// BareSession is true when the username has the session's name with no colon before it.
	BareSession bool `json:"bare_session"`
}

// GrantState is a grant on one side of the apply, with what it confers while it is active.
type GrantState struct {
	Status Status `json:"status"`
	Rights
}

// Use is something that runs as a principal.
type Use struct {
	Kind UseKind `json:"kind"`
	Name string  `json:"name"`
	Resource
	Windows bool `json:"windows"`
	// Rolls is true for a node group whose update replaces its nodes.
	Rolls bool `json:"rolls"`
	Presence
}

// Association is an access policy on a principal's entry.
type Association struct {
	Policy AccessPolicy `json:"policy"`
	Holding
	Presence
}

// IAMPolicy is a managed IAM policy on a role.
type IAMPolicy struct {
	// ARN is "unknown" when nothing reveals it.
	ARN     string `json:"arn"`
	Name    string `json:"name"`
	Unknown bool   `json:"unknown"`
	// AWSManaged is false for a customer's own policy.
	AWSManaged bool `json:"aws_managed"`
	Holding
	Presence
}

// Binding is an RBAC binding. One that is updated appears twice.
type Binding struct {
	Plan    string    `json:"plan"`
	Address string    `json:"address"`
	Action  op.Action `json:"action"`
	Role    string    `json:"role"`
	// ClusterWide is true for a ClusterRoleBinding.
	ClusterWide bool     `json:"cluster_wide"`
	Groups      []string `json:"groups"`
	Users       []string `json:"users"`
	// RoleKind is Role or ClusterRole.
	RoleKind string `json:"role_kind"`
	// SubjectForms has each kind and API group that its subjects are written with.
	SubjectForms []SubjectForm `json:"subject_forms"`
	Presence
}

// SubjectForm is how a subject of a binding is written. A part that is unset or unknown is empty.
type SubjectForm struct {
	Kind     string `json:"kind"`
	APIGroup string `json:"api_group"`
}

// Kind is what an ARN names: role, user, root, session, other, or unknown until the apply.
type Kind string

// SignIn says who gets into a cluster.
type SignIn struct {
	Principals []Principal `json:"principals"`
	// AWSAuth lists whatever writes aws-auth, and the ConfigMap itself if it was read live.
	AWSAuth []Writer `json:"aws_auth"`
}
