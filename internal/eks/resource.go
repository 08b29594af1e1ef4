package eks

import (
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Origin says how a fact is known.
type Origin string

// The origins: a plan, the state of a root that is not planned, EKS's documented behaviour, or a live read.
const (
	FromPlan  Origin = "plan"
	FromState Origin = "state"
	FromEKS   Origin = "eks"
	FromLive  Origin = "live"
)

// Resource is the Terraform resource behind a fact. Without one, the address is empty.
type Resource struct {
	Plan    string `json:"plan"`
	Address string `json:"address"`
	// Type is such as aws_eks_cluster. It and Mode are empty where no resource stands behind the fact.
	Type string       `json:"type"`
	Mode ResourceMode `json:"mode"`
	// Module is the address of the module instance that holds it, and empty in the root module.
	Module string `json:"module"`
	AddressParts
	Action op.Action `json:"action"`
	Origin Origin    `json:"origin"`
	// CreateFirst is true when the new object is made before the old one is destroyed.
	CreateFirst bool `json:"create_first"`
	Imported    bool `json:"imported"`
	// Vanished is true when the object was deleted outside Terraform.
	Vanished bool `json:"vanished"`
	// Tainted is true when it is replaced because an earlier apply failed, or someone marked it.
	Tainted bool `json:"tainted"`
	// ReplacePaths names the attributes that force a replacement.
	ReplacePaths []string `json:"replace_paths"`
	// Trace leads from the attribute that forces a replacement to the change that makes it unknown.
	Trace []Step `json:"trace"`
}

// Unaddressed returns the source of a fact that is not to be laid at any resource, such as one that was looked up.
func (r Resource) Unaddressed() Resource {
	r.Address, r.Type, r.Mode, r.BlockName, r.InstanceKey = "", "", NoResource, "", ""
	return r
}

// ResourceMode tells a resource that Terraform manages from a data source.
type ResourceMode string

// The modes of a resource.
const (
	NoResource      ResourceMode = ""
	ManagedResource ResourceMode = "managed"
	DataSource      ResourceMode = "data"
)

// Order says when something new is made, relative to the new node groups and Fargate profiles of its plan.
type Order struct {
	// After lists those that it waits for, and Before those that wait for it.
	After  []string `json:"after"`
	Before []string `json:"before"`
	// Exact is false when a local hides a part of the order.
	Exact bool `json:"exact"`
}

// Holding says which resources hold an object, and what they do to it between them.
// A replace, a delete plus a create, and drift plus a create all come out as "replace".
type Holding struct {
	// Resource is the one that matters most. Its action is that of the object.
	Resource
	// Resources lists them all, each with what it does to this object.
	Resources []Resource `json:"resources"`
}

// Presence says on which sides of the apply something is there.
type Presence struct {
	Before bool `json:"before"`
	After  bool `json:"after"`
}

// Step is one link of a trace.
type Step struct {
	Kind      StepKind `json:"kind"`
	Address   string   `json:"address"`
	Attribute string   `json:"attribute"`
	// Type is that of the resource or data source at the address, and empty for anything else, such as a module.
	Type string `json:"type"`
	// Action is what the plan does to a resource or data source.
	Action op.Action `json:"action"`
	// Changes names the attributes that an update changes, or that force a replacement.
	Changes []string `json:"changes"`
}

// StepKind is resource, data, variable, local, output or depends_on.
type StepKind string
