package planparse

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// This file reads a state as a backend stores it, and gives its resources the form that `terraform show -json` does.

// pulledVersion is the format that Terraform has written since 0.12, and OpenTofu always.
const pulledVersion = 4

type pulledResource struct {
	Module    string              `json:"module"`
	Mode      tfjson.ResourceMode `json:"mode"`
	Type      string              `json:"type"`
	Name      string              `json:"name"`
	Provider  string              `json:"provider"`
	Instances []pulledInstance    `json:"instances"`
}

type pulledInstance struct {
	Key     any    `json:"index_key"`
	Deposed string `json:"deposed"`
	// Provider takes the place of the resource's where OpenTofu repeats a provider with for_each.
	Provider     string         `json:"provider"`
	Attributes   jsontext.Value `json:"attributes"`
	Sensitive    [][]pathStep   `json:"sensitive_attributes"`
	Dependencies []string       `json:"dependencies"`
}

// pathStep holds an attribute's name, or a key together with its type.
type pathStep struct {
	Value any `json:"value"`
}

func (d *document) readPulledResource(dec *jsontext.Decoder) error {
	var wire pulledResource
	if err := json.UnmarshalDecode(dec, &wire); err != nil {
		return err
	}
	for _, instance := range wire.Instances {
		h := header{Address: wire.address(instance.Key), Mode: wire.Mode, Type: wire.Type}
		if instance.Deposed != "" || h.isEphemeral() {
			continue
		}
		r, err := h.resource()
		if err != nil {
			return fmt.Errorf("%s %w", dec.StackPointer(), err)
		}
		if instance.Attributes.Kind() != '{' && d.Keep(r.Type) {
			return fmt.Errorf("%s (%s) has no attributes", dec.StackPointer(), r.Address)
		}
		r.Action, r.DependsOn, r.Before = op.None, instance.Dependencies, d.pulledValue(r.Type, instance)
		r.After, r.ProviderAlias = r.Before, aliasOf(wire.Provider+instance.Provider)
		d.identify(r, instance.Attributes)
		d.prior = append(d.prior, r)
	}
	return nil
}

func (r pulledResource) address(key any) string {
	parts := []string{r.Module, "", r.Type, r.Name}
	if r.Mode == tfjson.DataResourceMode {
		parts[1] = "data"
	}
	switch key := key.(type) {
	case string:
		parts = append(parts, "["+strconv.Quote(key)+"]")
	case float64:
		parts = append(parts, "["+strconv.Itoa(int(key))+"]")
	}
	return addr.Join(parts...)
}

// aliasOf takes "prod" out of `provider["registry.terraform.io/hashicorp/kubernetes"].prod`.
func aliasOf(provider string) string {
	_, alias, _ := strings.Cut(provider[max(0, strings.Index(provider, "provider[")):], `"].`)
	return alias
}

// schemaSecrets lists what providers declare sensitive, among the types that can put text into a report or a log. Only
// recent engines copy that from the schema into the state.
var schemaSecrets = map[string][]string{
	"aws_eks_cluster_auth": {"token"},
	"helm_release":         {"set_sensitive", "repository_password"},
	"kubectl_manifest":     {"yaml_body"},
	"kubernetes_secret":    {"data", "binary_data"},
	"kubernetes_secret_v1": {"data", "binary_data"},
}

func (d *document) pulledValue(resourceType string, instance pulledInstance) val.Value {
	keep, paths := d.Keep(resourceType), instance.Sensitive
	for _, name := range schemaSecrets[resourceType] {
		paths = append(paths, []pathStep{{name}})
	}
	if !keep && len(paths) == 0 {
		return val.Value{}
	}
	attributes, _ := d.values.decode(instance.Attributes).(map[string]any)
	for name, attribute := range attributes {
		attributes[name] = untyped(attribute, "dynamic")
	}
	value := val.Value{Data: attributes}
	for _, path := range paths {
		value.Sensitive = withMark(value.Sensitive, value.Data, path)
	}
	d.noteSecrets(value)
	if !keep {
		return val.Value{}
	}
	return value
}

var primitiveTypes = []any{"string", "number", "bool"}

// untyped takes out the types that a state stores beside each value whose type the schema leaves open, as that of a
// manifest. Without the schema, such a value is known by its form.
func untyped(value, typeOf any) any {
	if wrapper, _ := value.(map[string]any); typeOf == "dynamic" && len(wrapper) == 2 {
		inner, hasValue := wrapper["value"]
		if _, isComplex := wrapper["type"].([]any); hasValue &&
			(isComplex || slices.Contains(primitiveTypes, wrapper["type"])) {
			return untyped(inner, wrapper["type"])
		}
	}
	complexType, _ := typeOf.([]any)
	if len(complexType) < 2 {
		return value
	}
	partType := func(step string) any {
		if complexType[0] == "object" || complexType[0] == "tuple" {
			return val.Value{Data: complexType[1]}.Get(step).Data
		}
		return complexType[1]
	}
	switch value := value.(type) {
	case map[string]any:
		for name, part := range value {
			value[name] = untyped(part, partType(name))
		}
	case []any:
		for i, part := range value {
			value[i] = untyped(part, partType(strconv.Itoa(i)))
		}
	}
	return value
}

// withMark adds a path to the marks of some data. Where the path cannot be followed, as into a set, all that lies below
// is marked.
func withMark(marks, data any, path []pathStep) any {
	if marks == true || len(path) == 0 {
		return true
	}
	step := path[0].Value
	if typed, ok := step.(map[string]any); ok {
		step = typed["value"]
	}
	switch data := data.(type) {
	case nil:
		return marks
	case map[string]any:
		if name, ok := step.(string); ok {
			inner, _ := marks.(map[string]any)
			if inner == nil {
				inner = map[string]any{}
			}
			inner[name] = withMark(inner[name], data[name], path[1:])
			return inner
		}
	case []any:
		if i, ok := step.(float64); ok && i >= 0 && i < float64(len(data)) {
			inner, _ := marks.([]any)
			if inner == nil {
				inner = make([]any, len(data))
			}
			inner[int(i)] = withMark(inner[int(i)], data[int(i)], path[1:])
			return inner
		}
	}
	return true
}
