package eks

import rbacv1 "k8s.io/api/rbac/v1"

// Right is one role or access policy that a principal holds in one scope.
type Right struct {
	// Role is the name of an access policy, a ClusterRole or a Role.
	Role string `json:"role"`
	// Scope is "cluster", or a namespace. That of an access policy may hold "*".
	Scope string `json:"scope"`
	// Via is "access-policy", "creator", "group NAME" or "user NAME".
	Via         string `json:"via"`
	ClusterWide bool   `json:"cluster_wide"`
	// Namespaces is a pattern for glob.match that fits every namespace in the scope.
	Namespaces string `json:"namespaces"`
	// Can lists the notable things that it allows within the scope.
	Can []Ability `json:"can"`
	// Known is false when its rules are out of sight, or it is not certain that the principal holds it.
	Known bool `json:"known"`
	// Gains and Loses say how the plans change the rules of a role that is held on both sides, as in "get, list
	// secrets".
	Gains []string `json:"gains"`
	Loses []string `json:"loses"`
	// Plan and Address give the policy association or the binding, and RolePlan and RoleAddress what defines the role.
	Plan        string `json:"plan"`
	Address     string `json:"address"`
	RolePlan    string `json:"role_plan"`
	RoleAddress string `json:"role_address"`

	Grounds `json:"-"`
}

// Grounds is what answers a question about a right. It is not part of input.eks, and so has no aliases.
type Grounds struct {
	Rules *RuleSet
	// Reach is the namespace or its pattern, and empty for the whole cluster.
	Reach string
	// Doubtful is true when the principal may or may not hold the right.
	Doubtful bool
	// Vacant is true when the scope is seen to fit no namespace.
	Vacant bool
}

// RuleSet is what a role allows.
type RuleSet struct {
	Rules []rbacv1.PolicyRule
	// Partial is true when it may allow more, Missing when there is no such role, and Secret when the rules may not be
	// shown.
	Partial, Missing, Secret bool
	Can                      []Ability
}

// Ability is a notable thing that a role allows.
type Ability string

// ViaPolicy is the way in which an access policy is held.
const ViaPolicy = "access-policy"

// LostRight is a right that a principal loses while it keeps its grant, because two halves no longer meet.
type LostRight struct {
	Right Right     `json:"right"`
	Cause LossCause `json:"cause"`
	// Culprit is the half that changes. Name is the group, username, role, namespace or policy that it has after the
	// apply.
	Culprit Resource `json:"culprit"`
	Name    string   `json:"name"`
	// Examples words some of what an access policy does not allow in the role's place.
	Examples []string `json:"examples"`
}

// LossCause says which halves no longer meet.
type LossCause string

// The causes.
const (
	GrantRenamed   LossCause = "grant-renamed"
	SubjectRenamed LossCause = "subject-renamed"
	Unbound        LossCause = "unbound"
	RoleMissing    LossCause = "role-missing"
	RoleUnseen     LossCause = "role-unseen"
	EmptyScope     LossCause = "empty-scope"
	WeakerPolicy   LossCause = "weaker-policy"
)

// DestroyedNamespace is a namespace that the plans delete or replace.
type DestroyedNamespace struct {
	Name string `json:"name"`
	Holding
	// Returns is true when there is a new one of the same name. Successor is the other name that its resource takes.
	Returns   bool   `json:"returns"`
	Successor string `json:"successor"`
	// NamedBy lists what stays and still names it.
	NamedBy []Mention `json:"named_by"`
}

// Mention is something that names a namespace.
type Mention struct {
	// Kind is object, access-scope, association or fargate-profile.
	Kind MentionKind `json:"kind"`
	Resource
	// Name is that of the object, or of the principal whose scope it is.
	Name string `json:"name"`
}

// MentionKind is what names a namespace.
type MentionKind string

// RefusedWrite is a change to a Kubernetes object that whoever runs Terraform may not make.
type RefusedWrite struct {
	Resource
	// Verb and Target are what is refused, such as create and deployments.apps. Namespace is empty for the whole
	// cluster.
	Verb      string `json:"verb"`
	Target    string `json:"target"`
	Namespace string `json:"namespace"`
	// Role is the role that the verbs bind and escalate are about.
	Role string `json:"role"`
	// Guessed is true when the refusal rests on the resource of a custom kind being its plural.
	Guessed bool `json:"guessed"`
	// Races is true when it depends on which comes first: the write, or Grant, which gives or takes away the right.
	Races bool   `json:"races"`
	Grant string `json:"grant"`
}
