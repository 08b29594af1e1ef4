// Package inventory lists what one plan, or one look at a live account, holds that bears on access to EKS.
// It resolves unknown values and joins nothing: that is the model's work.
package inventory

import (
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// Inventory is small, and outlives the plan that it was read from.
type Inventory struct {
	Plan Plan

	Clusters          []Change[Cluster]
	Principals        []Change[Principal]
	Attachments       []Change[Attachment]
	Entries           []Change[Entry]
	Associations      []Change[Association]
	Uses              []Change[Use]
	Writers           []Change[Writer]
	Bindings          []Change[Binding]
	Keys              []Change[Key]
	Issuers           []Change[Issuer]
	IdentityProviders []Change[IdentityProvider]

	Providers []Provider
	Unknowns  []Unknown
	// Callers lists the identities that the AWS providers act as.
	Callers []Caller
	// NATAddresses lists the public addresses of NAT gateways, by VPC ID or else under "".
	NATAddresses map[string][]string

	// Hidden holds the strings above that are sensitive. Shown holds those that the plan also has in the clear.
	Hidden, Shown map[string]bool
}

// Plan says how far one run of Terraform got.
type Plan struct {
	Path string `json:"path"`
	// Errored is true when the run failed. Terraform before 1.6 does not say.
	Errored bool `json:"errored"`
	// Complete is false when -target, a deferral or a failure may have left something out.
	Complete bool `json:"complete"`
	// ReportsErrors is false for an engine whose failed plans look like targeted ones.
	ReportsErrors bool `json:"reports_errors"`
	// SourceGiven is true when the run was given source code, whether or not that covers this plan.
	SourceGiven bool `json:"source_given"`
	// Unplanned lists the resources that the plan says nothing about.
	Unplanned []string `json:"unplanned"`
	// FirstUnplanned lists those in the state that depend on no other of them. A failed plan failed at these.
	FirstUnplanned []string `json:"first_unplanned"`
	// Unrecognized lists the resources whose action eksgate does not know.
	Unrecognized []string `json:"unrecognized"`
	// Errors holds the errors in the run's output, if that was given.
	Errors []Error `json:"errors"`
}

// Error is one error in a failed run's output.
type Error struct {
	Summary string `json:"summary"`
	Detail  string `json:"detail"`
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

// Origin says how a fact is known.
type Origin string

// The origins: a plan, EKS's documented behaviour, or a live read.
const (
	FromPlan Origin = "plan"
	FromEKS  Origin = "eks"
	FromLive Origin = "live"
)

// Resource is the Terraform resource behind a fact. Without one, the address is empty.
type Resource struct {
	Plan    string `json:"plan"`
	Address string `json:"address"`
	// Module is the address of the module instance that holds it, and empty in the root module.
	Module string           `json:"module"`
	Action planparse.Action `json:"action"`
	Origin Origin           `json:"origin"`
	// CreateFirst is true when the new object is made before the old one is destroyed.
	CreateFirst bool `json:"create_first"`
	Imported    bool `json:"imported"`
	// Vanished is true when the object was deleted outside Terraform.
	Vanished bool `json:"vanished"`
	// ReplacePaths names the attributes that force a replacement.
	ReplacePaths []string `json:"replace_paths"`
	// Trace leads from the attribute that forces a replacement to the change that makes it unknown.
	Trace []resolve.Step `json:"trace"`
}

// Change is one object before and after the apply. A side is nil when the object is not there.
type Change[T any] struct {
	Resource
	Before, After *T
}

// ClusterRef is what a resource reveals about its cluster. Any field may be empty.
type ClusterRef struct {
	Name, Account, Region, Endpoint string
	// Presumed is true when nothing names the cluster, and it may be taken for the only one there is.
	Presumed bool
	// Provider is the address of the provider through which the cluster is reached.
	Provider string
}

// Ref returns the reference itself, so that a fact which embeds one can be asked for it.
func (c ClusterRef) Ref() ClusterRef { return c }

// Cluster is the state of an EKS cluster.
type Cluster struct {
	ClusterRef `json:"-"`
	Partition  string `json:"-"`
	VPC        string `json:"-"`
	// Changed names the attributes that an update changes.
	Changed []string `json:"-"`
	// Survey is set when the cluster was read live.
	Survey *Survey `json:"-"`

	Mode    string `json:"mode" jsonschema:"enum=CONFIG_MAP,enum=API_AND_CONFIG_MAP,enum=API,enum=unknown"`
	Version string `json:"version"`
	// CreatorAdmin is false when the cluster is known to have given its creator no access.
	CreatorAdmin  bool     `json:"creator_admin"`
	Role          string   `json:"role"`
	KMSKey        string   `json:"kms_key"`
	Issuer        string   `json:"issuer"`
	PublicAccess  bool     `json:"public_access"`
	PrivateAccess bool     `json:"private_access"`
	PublicCIDRs   []string `json:"public_cidrs"`
	// DeletionProtection makes a destroy fail, after the node groups have gone.
	DeletionProtection bool `json:"deletion_protection"`
	// AutoMode is true when EKS runs the cluster's nodes, volumes and load balancers.
	AutoMode bool `json:"auto_mode"`
}

// The authentication modes.
const (
	ConfigMapMode = "CONFIG_MAP"
	MixedMode     = "API_AND_CONFIG_MAP"
	APIMode       = "API"
	UnknownMode   = "unknown"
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
}

// Unknown is something that decides access and could not be found out.
type Unknown struct {
	ClusterRef `json:"-"`
	Plan       string `json:"plan"`
	Address    string `json:"address"`
	Attribute  string `json:"attribute"`
	// Cluster is the ID of the cluster that it concerns.
	Cluster string `json:"cluster"`
	// Candidates lists the resources of this plan, one of which it will name.
	Candidates []string       `json:"candidates"`
	Trace      []resolve.Step `json:"trace"`
	// Error says why a live read failed.
	Error string `json:"error"`
}

// Caller is an identity that Terraform acts as.
type Caller struct {
	ARN string
	// Source is caller, assume_role, exec or live.
	Source string
	// Provider is the key of the AWS provider that acts as it.
	Provider string
}
