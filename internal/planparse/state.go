package planparse

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// stateResource is tfjson.StateResource with its values left raw.
type stateResource struct {
	header
	Index     jsontext.Value `json:"index"`
	Deposed   string         `json:"deposed_key"`
	DependsOn []string       `json:"depends_on"`
	Values    jsontext.Value `json:"values"`
	Sensitive jsontext.Value `json:"sensitive_values"`
}

// readState walks the prior state and each module in it.
func (d *document) readState(dec *jsontext.Decoder) error {
	first, module := len(d.prior), ""
	err := members(dec, func(name string) error {
		switch name {
		case "values", "root_module":
			return d.readState(dec)
		case "child_modules":
			return elements(dec, func() error { return d.readState(dec) })
		case "resources":
			return elements(dec, func() error { return d.readStateResource(dec) })
		case "outputs":
			if d.States { // a plan has them in its changes
				return d.readStateOutputs(dec)
			}
		case "address":
			return json.UnmarshalDecode(dec, &module)
		}
		return skip(dec, 1)
	})
	// Terraform 0.12 gives addresses relative to the module, which it names after its resources.
	for _, r := range d.prior[first:] {
		if r.Module == "" && module != "" {
			r.Module, r.Address = module, addr.Join(module, r.Address)
		}
	}
	return err
}

func (d *document) readStateResource(dec *jsontext.Decoder) error {
	wire := &d.state
	*wire = stateResource{Values: wire.Values[:0], Sensitive: wire.Sensitive[:0]}
	if err := json.UnmarshalDecode(dec, wire); err != nil || wire.Deposed != "" || wire.isEphemeral() {
		return err
	}
	if wire.Mode == tfjson.DataResourceMode && strings.HasPrefix(wire.Address, wire.Type+".") {
		wire.Address = "data." + wire.Address // Terraform 0.12
	}
	if len(wire.Index) > 0 && !strings.HasSuffix(wire.Address, "]") {
		wire.Address += "[" + string(wire.Index) + "]" // Terraform 0.12
	}
	if changed := d.current[wire.Address]; changed != nil && changed.Module != "" { // another address may be relative
		changed.DependsOn = wire.DependsOn
		return nil
	}
	r, err := wire.resource()
	if err != nil {
		return fmt.Errorf("%s %w", dec.StackPointer(), err)
	}
	r.Action, r.DependsOn, r.Before = op.None, wire.DependsOn, d.value(d.Keep(r.Type), wire.Values, wire.Sensitive)
	r.After = r.Before
	d.identify(r, wire.Values)
	d.prior = append(d.prior, r)
	return nil
}

func (d *document) isPulled() bool { return d.sections["lineage"] }

func (d *document) isState() bool {
	hasValuesOrNothing := d.sections["values"] || len(d.sections) == 1
	isShown := d.sections["format_version"] && hasValuesOrNothing
	return d.isPulled() || isShown
}

// readStateSection reads a top-level section of a state, in either format.
func (d *document) readStateSection(dec *jsontext.Decoder, name string) error {
	switch kind := dec.PeekKind(); {
	case name == "version":
		return json.UnmarshalDecode(dec, &d.stateVersion)
	case name == "serial" && kind == '0':
		return json.UnmarshalDecode(dec, &d.plan.Serial)
	case name == "values" && (kind == '{' || d.sections["format_version"]):
		return d.readState(dec)
	case name == "outputs" && d.isPulled():
		return d.readStateOutputs(dec)
	case name == "resources" && d.isPulled():
		d.hasResources = kind == '['
		return elements(dec, func() error { return d.readPulledResource(dec) })
	}
	return skip(dec, 3)
}

// readStateOutputs learns the secrets among the outputs.
func (d *document) readStateOutputs(dec *jsontext.Decoder) error {
	return members(dec, func(string) error {
		var output struct {
			Value     jsontext.Value `json:"value"`
			Sensitive bool           `json:"sensitive"`
		}
		err := json.UnmarshalDecode(dec, &output)
		if output.Sensitive {
			d.noteSecrets(val.Value{Data: d.values.decode(output.Value), Sensitive: true})
		}
		return err
	})
}

func (d *document) checkStateVersion() error {
	if !d.isPulled() {
		if (&tfjson.State{FormatVersion: d.formatVersion}).Validate() != nil {
			return fmt.Errorf("format_version %q is not one that eksgate reads (%s)", d.formatVersion,
				tfjson.StateFormatVersionConstraints)
		}
		return nil
	}
	switch version, isNumber := d.stateVersion.(float64); {
	case !isNumber || version == pulledVersion:
		return nil
	case version > pulledVersion:
		return fmt.Errorf("the state has version %v, which is newer than the %d that eksgate reads. "+
			"Upgrade eksgate, or try terraform show -json", version, pulledVersion)
	case d.sections["backend"]:
		return errors.New("this is the record of a backend's settings, and not the state that the backend holds")
	default:
		return fmt.Errorf("the state has version %v, from before Terraform 0.12", version)
	}
}

func (d *document) finishState() (*Plan, error) {
	if err := d.checkStateVersion(); err != nil {
		return nil, err
	}
	if d.isPulled() && (d.stateVersion != float64(pulledVersion) || !d.hasResources) {
		return nil, errors.New("the state is damaged: it lacks its version, or a list of resources after its lineage")
	}
	d.plan.IsState, d.plan.Complete = true, new(true)
	return d.assemble(), nil
}
