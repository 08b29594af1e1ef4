package eks

// PolicyKind says how a policy bears on a role.
type PolicyKind string

// The kinds of policy. Unlisted stands for those that a role which is out of sight may have.
const (
	NoPolicy       PolicyKind = "none"
	ManagedPolicy  PolicyKind = "managed"
	InlinePolicy   PolicyKind = "inline"
	UnlistedPolicy PolicyKind = "unlisted"
	BoundaryPolicy PolicyKind = "boundary"
	SessionPolicy  PolicyKind = "session"
	KeyPolicy      PolicyKind = "key"
	TrustPolicy    PolicyKind = "trust"
)

// Permissions says what the roles of a cluster may do, as far as the plans bear on that.
type Permissions struct {
	// Needs lists those of each component whose role, policies, version or key the plans change.
	Needs []Need `json:"needs"`
	// PermissionChanges has an item for each workload that keeps a role, and may do more or less with it.
	PermissionChanges []PermissionChange `json:"permission_changes"`
}

// Need is some calls to AWS that a component must make for one purpose, and that fare alike.
type Need struct {
	// Component is the name of its file, and empty for a workload that is none. Title is how a sentence names it.
	Component string `json:"component"`
	Title     string `json:"title"`
	// To ends the sentence "it needs them to ...".
	To      string   `json:"to"`
	Actions []string `json:"actions"`
	// On names the key or the role that they are made on, or is empty.
	On string `json:"on"`
	// Vital is true when the component cannot do its job at all without them.
	Vital bool `json:"vital"`
	// Since is the first version that has the need, and Version the one that runs after the apply. Each may be empty.
	Since   string `json:"since"`
	Version string `json:"version"`

	Role     string `json:"role"`
	RoleName string `json:"role_name"`
	// Workload is the NAMESPACE/SERVICE-ACCOUNT that gets the role, or empty.
	Workload string `json:"workload"`
	// User is what brings the need, such as a node group, a release or a storage class.
	User Resource `json:"user"`

	Before NeedState `json:"before"`
	// During leaves out the policies that the apply detaches and attaches again.
	During NeedState `json:"during"`
	After  NeedState `json:"after"`
	// Doubt says how something out of sight may meet it all the same, or is empty.
	Doubt string `json:"doubt"`
	// Successor is true when it is unknown because the plans supply something that is likely to meet it.
	Successor bool `json:"successor"`
	// Unseen is the resource that supplies it.
	Unseen Resource `json:"-"`
	Blame
}

// NeedState is met, unmet, unknown, or absent where the component does not have the need.
type NeedState string

// The states of a need.
const (
	Met         NeedState = "met"
	Unmet       NeedState = "unmet"
	UnknownNeed NeedState = "unknown"
	NoNeed      NeedState = "absent"
)

// Blame says what stands in the way of a call after the apply.
type Blame struct {
	Obstacle Hindrance `json:"obstacle"`
	// Policy names the policy at fault, such as "inline policy own", or is empty.
	Policy     string     `json:"policy"`
	PolicyKind PolicyKind `json:"policy_kind"`
	// Culprit is the resource that has or ties that policy, and Attribute the argument there.
	Culprit   Resource `json:"culprit"`
	Attribute string   `json:"attribute"`
	// Detached lists the policies that allowed the call, and that the apply takes off the role, if only for a while.
	Detached []IAMPolicy `json:"detached"`
}

// Hindrance is why a call is not allowed.
type Hindrance string

// The hindrances.
const (
	NoHindrance Hindrance = "none"
	// NotAllowed is for a call that no policy names, and OutOfScope for one that a policy allows only on other
	// resources or under other conditions.
	NotAllowed Hindrance = "not-allowed"
	OutOfScope Hindrance = "out-of-scope"
	// PolicyRemoved and PolicyEdited say what becomes of the policy that allowed it.
	PolicyRemoved Hindrance = "removed"
	PolicyEdited  Hindrance = "edited"
	Denied        Hindrance = "denied"
	// OutOfBounds is for a permissions boundary or a session policy, and NotAdmitted for a key or a trust policy.
	OutOfBounds Hindrance = "out-of-bounds"
	NotAdmitted Hindrance = "not-admitted"
)

// PermissionChange is what the pods of a service account lose and gain.
type PermissionChange struct {
	// Workload is its NAMESPACE/SERVICE-ACCOUNT.
	Workload  string       `json:"workload"`
	Protected bool         `json:"protected"`
	Role      string       `json:"role"`
	RoleName  string       `json:"role_name"`
	Lost      []Permission `json:"lost"`
	Gained    []Permission `json:"gained"`
	// Emptied is true when its role allowed something, and nothing in sight allows it anything afterwards.
	Emptied bool `json:"emptied"`
	// Doubt says how something out of sight may make up for a loss, or is empty.
	Doubt string `json:"doubt"`
	// Unknown is true when a policy that changes is not known until the apply, so that no loss can be told.
	Unknown bool `json:"unknown"`
	Blame
}

// Permission is an action on a resource, or else a whole policy that is out of sight.
type Permission struct {
	Scope
	Policy string `json:"policy"`
	// Conditional is true when it is lost or gained only for the requests that meet, or fail, a condition.
	Conditional bool `json:"conditional"`
	// Except lists the parts of it that do not change.
	Except []Scope `json:"except"`
}

// Scope is an action and a resource, as a policy writes them. Either may have wildcards.
type Scope struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
}
