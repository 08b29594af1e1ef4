package planparse

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// header is what names a resource wherever a plan lists one.
type header struct {
	Address string              `json:"address"`
	Mode    tfjson.ResourceMode `json:"mode"`
	Type    string              `json:"type"`
}

// isEphemeral reports whether the resource lives only while the engine runs. OpenTofu lists those, with the action
// "open".
func (h header) isEphemeral() bool { return h.Mode == "ephemeral" }

// resourceChange is tfjson.ResourceChange with its values left raw, so that an unwanted type costs a copy.
type resourceChange struct {
	header
	Deposed   string              `json:"deposed"`
	MovedFrom string              `json:"previous_address"`
	Reason    tfjson.ActionReason `json:"action_reason"`
	Change    change              `json:"change"`
}

type change struct {
	Actions         tfjson.Actions `json:"actions"`
	Before          jsontext.Value `json:"before"`
	After           jsontext.Value `json:"after"`
	AfterUnknown    jsontext.Value `json:"after_unknown"`
	BeforeSensitive jsontext.Value `json:"before_sensitive"`
	AfterSensitive  jsontext.Value `json:"after_sensitive"`
	ReplacePaths    jsontext.Value `json:"replace_paths"`
	Importing       *struct{}      `json:"importing"`
}

// nextChange decodes into the buffers of the previous change.
func (d *document) nextChange(dec *jsontext.Decoder) (*resourceChange, error) {
	old := d.change.Change
	d.change = resourceChange{Change: change{
		Before: old.Before[:0], After: old.After[:0], AfterUnknown: old.AfterUnknown[:0],
		BeforeSensitive: old.BeforeSensitive[:0], AfterSensitive: old.AfterSensitive[:0],
	}}
	return &d.change, json.UnmarshalDecode(dec, &d.change)
}

func (d *document) readChange(dec *jsontext.Decoder) error {
	wire, err := d.nextChange(dec)
	if err != nil || wire.isEphemeral() {
		return err
	}
	r, err := wire.resource()
	if err != nil {
		return fmt.Errorf("%s %w", dec.StackPointer(), err)
	}
	c := &wire.Change
	r.Planned, r.Reason, r.Deposed, r.Imported = true, wire.Reason, wire.Deposed != "", c.Importing != nil
	r.Action, r.CreateFirst = actionOf(c.Actions), c.Actions.CreateBeforeDestroy()
	if r.IsData() && r.Action == op.Delete {
		return nil // old engines list a data source that left the configuration
	}
	if err := c.fits(r); err != nil {
		return fmt.Errorf("%s (%s) %w", dec.StackPointer(), r.Address, err)
	}
	d.readValues(r, c)
	d.identify(r, c.Before)
	r.MovedFrom = wire.MovedFrom
	if !r.Deposed {
		d.current[r.Address] = r
	}
	d.plan.Resources = append(d.plan.Resources, r)
	if r.Action == op.Create && slices.Contains(c.Actions, tfjson.ActionForget) {
		// The old object lives on beside the new one.
		old := *r
		old.Action, old.After, r.Before = op.Forget, r.Before, val.Value{}
		d.plan.Resources = append(d.plan.Resources, &old)
	}
	return nil
}

func (d *document) readValues(r *Resource, c *change) {
	keep := d.Keep(r.Type) || r.Action != op.None && d.KeepChanged != nil && d.KeepChanged(r.Type)
	r.Before = d.value(keep, c.Before, c.BeforeSensitive)
	isUnchanged := bytes.Equal(c.Before, c.After) && bytes.Equal(c.BeforeSensitive, c.AfterSensitive)
	if r.Action == op.Forget || isUnchanged {
		r.After = r.Before
	} else {
		r.After = d.value(keep, c.After, c.AfterSensitive)
	}
	r.After.Unknown = d.values.decodeMark(c.AfterUnknown)
	for _, path := range (val.Value{Data: d.values.decode(c.ReplacePaths)}).Items() {
		var names []string
		for _, name := range path.Leaves() {
			names = append(names, name.Text())
		}
		r.ReplacePaths = append(r.ReplacePaths, strings.Join(names, "."))
	}
}

// fits checks that a change holds the values that its action calls for.
func (c *change) fits(r *Resource) error {
	switch {
	case len(c.Actions) == 0:
		return errors.New("has no actions")
	case r.IsData() || r.Action == op.Unrecognized:
		return nil
	case r.Existed() && c.Before.Kind() != '{':
		return errors.New("has no before object")
	case r.Remains() && r.Action != op.Forget && c.After.Kind() != '{':
		return errors.New("has no after object")
	}
	return nil
}

func (h header) resource() (*Resource, error) {
	calls, parts := addr.CutModule(h.Address)
	if h.Mode == tfjson.DataResourceMode && len(parts) > 0 && parts[0] == "data" {
		parts = parts[1:]
	}
	if len(parts) < 2 || parts[0] != h.Type || h.Mode == "" {
		return nil, errors.New("lacks a matching address, mode and type")
	}
	key, _ := addr.CutKey(parts[2:])
	return &Resource{
		Address: h.Address, Module: addr.ModuleAddress(calls), Mode: h.Mode, Type: h.Type, Name: parts[1], Key: key,
	}, nil
}

func actionOf(actions tfjson.Actions) op.Action {
	switch {
	case actions.NoOp():
		return op.None
	case actions.Create(), len(actions) == 2 && slices.Contains(actions, tfjson.ActionCreate) &&
		slices.Contains(actions, tfjson.ActionForget):
		return op.Create
	case actions.Read():
		return op.Read
	case actions.Update():
		return op.Update
	case actions.Replace():
		return op.Replace
	case actions.Delete():
		return op.Delete
	case actions.Forget():
		return op.Forget
	}
	return op.Unrecognized
}

func (d *document) readDrift(dec *jsontext.Decoder) error {
	wire, err := d.nextChange(dec)
	if wire.Change.Actions.Delete() {
		d.vanished[wire.Address] = true
	}
	d.value(false, wire.Change.Before, wire.Change.BeforeSensitive)
	return err
}

func (d *document) readDeferral(dec *jsontext.Decoder) error {
	var deferral struct {
		Change header `json:"resource_change"`
	}
	err := json.UnmarshalDecode(dec, &deferral)
	d.plan.Deferred = append(d.plan.Deferred, deferral.Change.Address)
	return err
}

// readOutput learns the secrets of a root module output.
func (d *document) readOutput(dec *jsontext.Decoder) error {
	var output change
	err := json.UnmarshalDecode(dec, &output)
	d.value(false, output.Before, output.BeforeSensitive)
	d.value(false, output.After, output.AfterSensitive)
	return err
}
