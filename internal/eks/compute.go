package eks

// NodeGroup is a managed node group, or an Auto Scaling group of the cluster's nodes.
type NodeGroup struct {
	// Kind is node-group or self-managed.
	Kind UseKind `json:"kind"`
	// Name ends in "(new)" where the apply makes a part of it up, and StandIn is then true.
	Name    string `json:"name"`
	StandIn bool   `json:"stand_in"`
	Holding
	Before NodeGroupState `json:"before"`
	After  NodeGroupState `json:"after"`
	// Sent lists what the provider sends to EKS: version, release_version, launch_template and scaling_config.
	Sent []string `json:"sent"`
	// Conflicts lists the settings that EKS refuses beside the group's launch template.
	Conflicts []TemplateConflict `json:"conflicts"`
	// ToCluster says when its change happens, relative to that of its cluster in the same plan.
	ToCluster Timing `json:"to_cluster"`
	// SuccessorFirst is true for a group that goes only once a new one is there.
	SuccessorFirst bool `json:"successor_first"`
}

// NodeGroupState is a node group on one side of the apply.
type NodeGroupState struct {
	Exists bool `json:"exists"`
	// Version is that of its kubelets, or empty if that is not known, as with a custom image.
	Version string `json:"version"`
	// Release is the release of its image, and ReleaseVersion the Kubernetes version that this belongs to, if it names
	// one.
	Release        string `json:"release"`
	ReleaseVersion string `json:"release_version"`
	AMIType        string `json:"ami_type"`
	// LastVersion is the last Kubernetes version that AWS builds its type of image for, or empty if there is no end
	// yet.
	LastVersion string `json:"last_version"`
	// Min, Desired and Max are its sizes, each -1 if unknown.
	Min     int `json:"min"`
	Desired int `json:"desired"`
	Max     int `json:"max"`
	// HopLimit is that of its instances' metadata service, or 0 if unknown. At 1, pods cannot reach the service.
	HopLimit int `json:"hop_limit"`
	// TokensOptional is true when the service answers without a token, which pods then reach at any hop limit.
	TokensOptional bool `json:"tokens_optional"`
	// Template is the address of its launch template, if that is in its plan.
	Template string `json:"template"`
	// Launch says whether its image, instance types, user data and labels fit together.
	Launch Launch `json:"launch"`
}

// TemplateConflict is a setting that EKS refuses beside a launch template.
type TemplateConflict struct {
	// Attribute is the group's, and empty when the template alone is at fault.
	Attribute string `json:"attribute"`
	// TemplateAttribute is empty when any template would clash.
	TemplateAttribute string `json:"template_attribute"`
}

// Timing says when one change happens relative to another: before, after, race or unclear.
// It is none when the two are not changes of one plan.
type Timing string

// The timings.
const (
	Earlier  Timing = "before"
	Later    Timing = "after"
	Racing   Timing = "race"
	Unclear  Timing = "unclear"
	NoTiming Timing = "none"
)

// FargateProfile runs the pods that it selects without nodes.
type FargateProfile struct {
	Name string `json:"name"`
	Holding
	Presence
	// Selectors are those that it has last.
	Selectors []Selector `json:"selectors"`
}

// Selector picks pods for Fargate. The namespace may hold wildcards.
type Selector struct {
	Namespace string `json:"namespace"`
	// Labelled is true when only pods with certain labels are picked.
	Labelled bool `json:"labelled"`
	// Labels holds them as far as a plan shows them. A value that is not known is empty.
	Labels map[string]string `json:"-"`
}

// Addon is an EKS add-on, or a Helm release or DaemonSet that does the job of a core add-on.
type Addon struct {
	// Kind is addon, release or daemonset.
	Kind AddonKind `json:"kind"`
	// Name is that of the add-on, or of the chart or DaemonSet.
	Name string `json:"name"`
	Holding
	// Provides lists the core jobs that it does, each named after the add-on for it: vpc-cni, kube-proxy, coredns or
	// eks-pod-identity-agent.
	Provides []string `json:"provides"`
	// Without is set for the add-on of a job that every cluster needs done. It says what happens if nothing does it.
	Without string `json:"without"`
	// NeedsNodes is true for an add-on that is known to run as a Deployment, and so to be degraded without nodes.
	NeedsNodes bool       `json:"needs_nodes"`
	Before     AddonState `json:"before"`
	After      AddonState `json:"after"`
	// Order is set for a new one. It covers Auto Scaling groups too.
	Order Order `json:"order"`
	// Offered lists the versions that EKS offers for the cluster's version after the apply, if a live read found out.
	Offered []string `json:"offered"`
	Fit     AddonFit `json:"fit"`
}

// AddonFit says how the settings of an add-on fit its version after the apply. It is empty unless the plan changes
// them or that version, and a live read found what the version takes.
type AddonFit struct {
	// Version is the one that was asked about, which is the default if the plan names none.
	Version string `json:"version"`
	// SchemaFaults says where the configuration breaks that version's schema.
	SchemaFaults []string `json:"schema_faults"`
	// SendsConfiguration is false when the configuration stays as it is.
	SendsConfiguration bool `json:"sends_configuration"`
	// LacksPodIdentity is true when associations are sent, and the version supports none.
	LacksPodIdentity bool `json:"lacks_pod_identity"`
}

// AddonKind is addon, release or daemonset.
type AddonKind string

// The kinds of add-on.
const (
	ManagedAddon AddonKind = "addon"
	HelmRelease  AddonKind = "release"
	DaemonSet    AddonKind = "daemonset"
)

// AddonState is an add-on on one side of the apply.
type AddonState struct {
	Exists  bool   `json:"exists"`
	Version string `json:"version"`
	// Preserve is true when deleting it leaves its software running.
	Preserve bool `json:"preserve"`
}

// Insight is a check that EKS makes of a cluster, and that does not pass.
type Insight struct {
	Name string `json:"name"`
	// Category is UPGRADE_READINESS or ROLLBACK_READINESS, and Status is WARNING, ERROR or UNKNOWN.
	Category string `json:"category"`
	Status   string `json:"status"`
	Version  string `json:"version"`
	Reason   string `json:"reason"`
}

// Compute says what a cluster runs its pods on, and what it runs for them.
type Compute struct {
	NodeGroups      []NodeGroup      `json:"node_groups"`
	FargateProfiles []FargateProfile `json:"fargate_profiles"`
	Addons          []Addon          `json:"addons"`
}

// Autoscaler is a Helm release of Karpenter or of the cluster autoscaler.
type Autoscaler struct {
	Resource
	// Name is karpenter or cluster-autoscaler.
	Name string `json:"name"`
	// Before and After are its own versions, such as 1.33.1 or 1.33. Either is empty if it is not known.
	Before string `json:"before"`
	After  string `json:"after"`
}
