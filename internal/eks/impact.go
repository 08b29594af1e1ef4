package eks

// Impact is one thing that the apply restarts, replaces or removes, on a cluster that is there before it.
type Impact struct {
	Cluster    string     `json:"cluster"`
	ClusterARN string     `json:"cluster_arn"`
	Plan       string     `json:"plan"`
	Address    string     `json:"address"`
	Kind       ImpactKind `json:"kind"`
	Name       string     `json:"name"`
	Effect     Effect     `json:"effect"`
	// Nodes is how many go, and AtOnce how many of them a roll takes together. Each is 0 if nothing counts them.
	Nodes  int `json:"nodes"`
	AtOnce int `json:"at_once"`
	// Minutes holds a low and a high estimate, which are 0 if there is none.
	Minutes []int `json:"minutes"`
	// Awaited is false when it goes on after the apply has ended. TimeoutMinutes is how long Terraform waits for an
	// update.
	Awaited        bool `json:"awaited"`
	TimeoutMinutes int  `json:"timeout_minutes"`
	// IgnoresBudgets is true when pods go whatever their disruption budgets say.
	IgnoresBudgets bool `json:"ignores_budgets"`
	// Cause says why in a few words. CauseAddress and CauseAttribute say where in the code.
	Cause          string `json:"cause"`
	CauseAddress   string `json:"cause_address"`
	CauseAttribute string `json:"cause_attribute"`
	// Cramped lists the subnets in which a live read found too few free addresses for it.
	Cramped []CrampedSubnet `json:"cramped"`
}

// Drains reports whether it evicts pods as far as their disruption budgets allow, and fails where they do not.
func (i Impact) Drains() bool { return i.Kind == OnNodeGroup && i.Effect == Rolls && !i.IgnoresBudgets }

// ImpactKind is what an impact falls on.
type ImpactKind string

// The kinds.
const (
	OnControlPlane   ImpactKind = "control-plane"
	OnNodeGroup      ImpactKind = "node-group"
	OnOwnGroup       ImpactKind = "self-managed"
	OnAutoModePool   ImpactKind = "auto-mode-pool"
	OnKarpenter      ImpactKind = "karpenter"
	OnFargateProfile ImpactKind = "fargate-profile"
	OnAddon          ImpactKind = "addon"
)

// Effect is roll, replace, delete, restart or upgrade.
type Effect string

// The effects. A roll replaces nodes a few at a time, while their group stays.
const (
	Rolls    Effect = "roll"
	Replaces Effect = "replace"
	Deletes  Effect = "delete"
	Restarts Effect = "restart"
	Upgrades Effect = "upgrade"
)

// CrampedSubnet is a subnet with fewer free addresses than an upgrade or a roll takes for a while.
type CrampedSubnet struct {
	Subnet string `json:"subnet"`
	Free   int    `json:"free"`
	Needed int    `json:"needed"`
}

// Disruption says what the apply does to what runs on a cluster.
type Disruption struct {
	Impact []Impact `json:"impact"`
	// Nodes counts those of the groups in sight, before the apply.
	Nodes int `json:"nodes"`
	// Minutes holds a low and a high estimate of the longest path through the plans that have an impact on it.
	Minutes  []int     `json:"minutes"`
	Laggards []Laggard `json:"laggards"`
	// StrictBudgets is empty unless there is an impact.
	StrictBudgets []StrictBudget `json:"strict_budgets"`
}

// Laggard is a group whose running nodes do not follow a change to how it launches them.
type Laggard struct {
	Plan           string     `json:"plan"`
	Address        string     `json:"address"`
	Kind           ImpactKind `json:"kind"`
	Name           string     `json:"name"`
	Cause          string     `json:"cause"`
	CauseAddress   string     `json:"cause_address"`
	CauseAttribute string     `json:"cause_attribute"`
}

// StrictBudget is a PodDisruptionBudget that allows no eviction.
type StrictBudget struct {
	// Name is NAMESPACE/NAME.
	Name string `json:"name"`
	Resource
	Reason string `json:"reason"`
}
