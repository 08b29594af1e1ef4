// Package planparse turns the bytes of `terraform show -json` into plans, in one streamed pass. A state becomes a plan
// that changes nothing. It knows nothing of EKS.
package planparse

import (
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Plan is one Terraform or OpenTofu plan, with its changes laid over its prior state.
type Plan struct {
	// Version is that of the engine.
	Version string
	// Timestamp is when it was made, in RFC 3339. Terraform before 1.5 does not say.
	Timestamp string
	// IsState is true for a state. It has no configuration, and Serial counts its writes if it was pulled.
	IsState bool
	Serial  uint64
	// Errored and Complete are nil when the engine that wrote the plan does not report them.
	Errored, Complete *bool
	// Resources is sorted by address. A deposed or forgotten object shares its successor's address.
	Resources []*Resource
	Deferred  []string
	Variables map[string]val.Value
	Config    tfjson.Config
	// Secrets holds every string that the plan marks as sensitive, in resources of any type.
	Secrets []string
	// Raw holds the top-level sections that Options.Raw asked for.
	Raw map[string]jsontext.Value
}

// Resource is one instance of a managed resource or a data source.
type Resource struct {
	Address, Module, Type, Name string
	// Key is the instance key as the address spells it: `[0]`, `["ops"]` or nothing.
	Key  string
	Mode tfjson.ResourceMode

	Action       op.Action
	Reason       tfjson.ActionReason
	ReplacePaths []string
	CreateFirst  bool
	Imported     bool
	Deposed      bool
	// Planned is false for a resource that is only in the prior state.
	Planned bool
	// Vanished is true when the refresh found the object gone.
	Vanished bool

	// Before and After hold data only for the types that Options.Keep asked for.
	// An object that is forgotten or left out of the plan stays as it is, so After equals Before.
	Before, After val.Value
	// DependsOn lists the blocks that the object depended on when it was last applied.
	DependsOn []string
	// Identity is set if Options.Identify asked for it. MovedFrom is the address that the state has for the object.
	Identity  Identity
	MovedFrom string
	// ProviderAlias is known only of a state that was pulled.
	ProviderAlias string
}

// IsData reports whether the resource is a data source.
func (r *Resource) IsData() bool { return r.Mode == tfjson.DataResourceMode }

// Existed reports whether the object is there before the apply.
func (r *Resource) Existed() bool { return r.Action != op.Create && r.Action != op.Read }

// Remains reports whether the object is there after the apply.
func (r *Resource) Remains() bool { return r.Action != op.Delete }

// Block returns the address of the resource's block within its module.
func (r *Resource) Block() string {
	if r.IsData() {
		return "data." + r.Type + "." + r.Name
	}
	return r.Type + "." + r.Name
}

// Changed lists the attributes to which an update gives a new, known value.
func (r *Resource) Changed() []string {
	return slices.DeleteFunc(r.After.Keys(), func(key string) bool {
		after := r.After.Get(key)
		return !after.Known() || reflect.DeepEqual(r.Before.Get(key).Data, after.Data)
	})
}

// Updates reports whether an update gives an attribute another value, or one that is not known yet.
func (r *Resource) Updates(path ...string) bool {
	after := r.After.Get(path...)
	differs := !after.Known() || !reflect.DeepEqual(r.Before.Get(path...).Data, after.Data)
	return r.Action == op.Update && differs
}
