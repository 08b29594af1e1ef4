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
