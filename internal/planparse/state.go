package planparse

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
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
	d.prior = append(d.prior, r)
	return nil
}
