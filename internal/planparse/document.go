package planparse

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// document gathers one top-level JSON object, which may turn out to be a plan or a state.
type document struct {
	Options
	plan          Plan
	formatVersion string
	// stateVersion is that of a pulled state's format. Other JSON may have anything under its key.
	stateVersion any
	hasResources bool
	sections     map[string]bool
	variables    map[string]struct {
		Value jsontext.Value `json:"value"`
	}
	current  map[string]*Resource // by address, without deposed and superseded objects
	prior    []*Resource
	vanished map[string]bool
	secrets  map[string]bool

	values valueDecoder
	change resourceChange
	state  stateResource
}

func newDocument(options Options) *document {
	return &document{
		Options:  options,
		plan:     Plan{Raw: map[string]jsontext.Value{}, Variables: map[string]val.Value{}},
		sections: map[string]bool{},
		current:  map[string]*Resource{},
		vanished: map[string]bool{},
		secrets:  map[string]bool{},
		values:   valueDecoder{texts: map[string]any{}},
	}
}

func (d *document) read(dec *jsontext.Decoder) error {
	return members(dec, func(name string) error {
		d.sections[name] = true
		if d.Raw == nil || !d.Raw(name) {
			return d.readSection(dec, name)
		}
		raw, err := readRaw(dec)
		if err != nil {
			return err
		}
		d.plan.Raw[name] = raw
		if err := d.readSection(jsontext.NewDecoder(bytes.NewBuffer(raw), lenient), name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func (d *document) readSection(dec *jsontext.Decoder, name string) error {
	switch name {
	case "format_version":
		return json.UnmarshalDecode(dec, &d.formatVersion)
	case "terraform_version":
		return json.UnmarshalDecode(dec, &d.plan.Version)
	case "timestamp":
		return json.UnmarshalDecode(dec, &d.plan.Timestamp)
	case "errored":
		return json.UnmarshalDecode(dec, &d.plan.Errored)
	case "complete":
		return json.UnmarshalDecode(dec, &d.plan.Complete)
	case "variables":
		return json.UnmarshalDecode(dec, &d.variables)
	case "resource_changes":
		return elements(dec, func() error { return d.readChange(dec) })
	case "resource_drift":
		return elements(dec, func() error { return d.readDrift(dec) })
	case "deferred_changes":
		return elements(dec, func() error { return d.readDeferral(dec) })
	case "output_changes":
		return members(dec, func(string) error { return d.readOutput(dec) })
	case "prior_state":
		return d.readState(dec)
	case "configuration":
		return d.readConfiguration(dec)
	}
	if d.States {
		return d.readStateSection(dec, name)
	}
	return skip(dec, 3)
}

func (d *document) isPlan() bool {
	return d.sections["planned_values"] || d.sections["resource_changes"] || d.sections["prior_state"]
}

// finish lays the changes over the prior state, whichever came first in the stream.
func (d *document) finish() (*Plan, error) {
	if err := (&tfjson.Plan{FormatVersion: d.formatVersion}).Validate(); err != nil {
		return nil, fmt.Errorf("format_version %q is not one that eksgate reads (%s)", d.formatVersion,
			tfjson.PlanFormatVersionConstraints)
	}
	return d.assemble(), nil
}

func (d *document) assemble() *Plan {
	plan := d.plan
	if plan.Config.RootModule == nil {
		plan.Config.RootModule = &tfjson.ConfigModule{}
	}
	for _, prior := range d.prior {
		if changed := d.current[prior.Address]; changed != nil {
			changed.DependsOn = prior.DependsOn
		} else {
			plan.Resources = append(plan.Resources, prior)
		}
	}
	for _, r := range plan.Resources {
		r.Vanished = r.Action == op.Create && d.vanished[r.Address]
	}
	slices.SortStableFunc(plan.Resources, func(a, b *Resource) int {
		return cmp.Or(strings.Compare(a.Address, b.Address), cmp.Compare(a.Action, b.Action))
	})
	for name, variable := range d.variables {
		declared := plan.Config.RootModule.Variables[name]
		value := val.Value{Data: d.values.decode(variable.Value), Sensitive: declared != nil && declared.Sensitive}
		plan.Variables[name] = value
		d.noteSecrets(value)
	}
	plan.Secrets = slices.Sorted(maps.Keys(d.secrets))
	return &plan
}

// value decodes an object if its type is wanted, or just long enough to learn its secrets.
func (d *document) value(keep bool, data, sensitive jsontext.Value) val.Value {
	value := val.Value{Sensitive: d.values.decodeMark(sensitive)}
	if keep || value.Secret() {
		value.Data = d.values.decode(data)
		d.noteSecrets(value)
	}
	if !keep {
		return val.Value{}
	}
	return value
}

func (d *document) noteSecrets(value val.Value) {
	if !value.Secret() {
		return
	}
	for _, leaf := range value.Leaves() {
		if leaf.Secret() && leaf.Text() != "" {
			d.secrets[leaf.Text()] = true
		}
	}
	if number, ok := value.Data.(fmt.Stringer); ok {
		d.secrets[number.String()] = true
	}
}
