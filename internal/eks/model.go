// Package eks holds the types that policies see as input.eks. Add fields, and never rename or remove one.
// It imports nothing else of eksgate.
package eks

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
	// Steps lists what the apply does, in an order in which it could run.
	Steps []ApplyStep `json:"steps"`
}

// Error is one error in a failed run's output.
type Error struct {
	Summary string `json:"summary"`
	Detail  string `json:"detail"`
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// During names what was left unfinished, for an error that has no address.
	During    string    `json:"during"`
	Diagnosis Diagnosis `json:"diagnosis"`
}

// Diagnosis says what an error means. It is empty for one that eksgate does not know.
type Diagnosis struct {
	// Rule is the ID of the rule under which the error is reported.
	Rule    string `json:"rule"`
	Meaning string `json:"meaning"`
	// Causes lists the possible ones, where there are several, each with the check that tells it from the others.
	Causes   []string `json:"causes"`
	Fix      string   `json:"fix"`
	Recovery string   `json:"recovery"`
}

// Unknown is something that decides access and could not be found out.
type Unknown struct {
	Plan      string `json:"plan"`
	Address   string `json:"address"`
	Attribute string `json:"attribute"`
	// Cluster is the ID of the cluster that it concerns.
	Cluster string `json:"cluster"`
	// Candidates lists the resources of this plan, one of which it will name.
	Candidates []string `json:"candidates"`
	Trace      []Step   `json:"trace"`
	// Error says why a live read failed.
	Error string `json:"error"`
	// Part is the part of the account that a live read failed at or skipped, as live.skip spells it, or empty.
	Part LivePart `json:"part"`
}

// Version changes only if the shape of input.eks ever has to break.
const Version = 1

// Model is the model of one run. Every key is always present, and never null.
type Model struct {
	Version int    `json:"version"`
	Plans   []Plan `json:"plans"`
	// States lists the paths of the states that add something to the plans. A resource in one has that as its plan.
	States []string `json:"states"`
	// Access has a row for each principal with a grant on a cluster, changed or not.
	Access []AccessRow `json:"access"`
	// Workloads has a row for each service account that names a role, changed or not.
	Workloads []WorkloadRow `json:"workloads"`
	// UnplacedWorkloads lists those that belong to none of the clusters.
	UnplacedWorkloads []UnplacedWorkload `json:"unplaced_workloads"`
	// Impact has a row for each thing that the apply restarts, replaces or removes.
	Impact   []Impact  `json:"impact"`
	Clusters []Cluster `json:"clusters"`
	// Occupied is empty without a live read.
	Occupied []Occupied `json:"occupied"`
	// Providers lists the kubernetes, helm and kubectl providers.
	Providers []Provider `json:"providers"`
	// Unknowns lists what decides access and could not be found out.
	Unknowns []Unknown `json:"unknowns"`
	Coverage Coverage  `json:"coverage"`
	// Requests is for the constraints alone.
	Requests []Request `json:"-"`
}
