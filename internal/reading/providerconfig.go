package reading

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Sets reports whether the AWS provider with the given key has an argument, whatever its value.
func (rd *Reader) Sets(key string, path ...string) bool {
	provider := rd.Plan.Config.ProviderConfigs[key]
	return provider != nil && rd.Resolver.Setting(provider, path...).Written
}

// ProviderKey returns the key in provider_config of a resource's provider, or "" once its block is gone.
func (rd *Reader) ProviderKey(r *planparse.Resource) string {
	if config := rd.Resolver.Config(r); config != nil {
		return rd.DefiningKey(config.ProviderConfigKey)
	}
	return ""
}

// DefiningKey follows the key that old engines give a module's inherited provider, such as "eks:aws", to the root.
func (rd *Reader) DefiningKey(key string) string {
	_, local, inModule := strings.Cut(key, ":")
	own := rd.Plan.Config.ProviderConfigs[key]
	if isBare := own == nil ||
		len(own.Expressions) == 0; inModule && isBare && rd.Plan.Config.ProviderConfigs[local] != nil {
		return local
	}
	return key
}

// ProviderConfigs yields the providers of the given types, sorted by key.
func (rd *Reader) ProviderConfigs(types ...string) iter.Seq2[string, *tfjson.ProviderConfig] {
	return func(yield func(string, *tfjson.ProviderConfig) bool) {
		for _, key := range slices.Sorted(maps.Keys(rd.Plan.Config.ProviderConfigs)) {
			provider := rd.Plan.Config.ProviderConfigs[key]
			if provider != nil && slices.Contains(types, ProviderType(provider)) && !yield(key, provider) {
				return
			}
		}
	}
}

// ProviderType returns a provider's type, whatever the configuration calls it.
func ProviderType(provider *tfjson.ProviderConfig) string {
	return cmp.Or(LastSegment(provider.FullName), provider.Name)
}

// SoleText returns a setting's value or, as the plan does not show how inputs are combined, its one input that fits.
func (rd *Reader) SoleText(lineage resolve.Lineage, fits func(string) bool) string {
	inputs := lineage.Inputs
	if lineage.Applied.Known() {
		inputs = lineage.Applied.Leaves()
	}
	var found []string
	for _, input := range inputs {
		if fits(input.Text()) && !slices.Contains(found, input.Text()) {
			input.Sensitive = input.Secret() || slices.ContainsFunc(lineage.Inputs, val.Value.Secret)
			found = append(found, rd.Text(input))
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// AnyText lets every input of a setting pass.
func AnyText(string) bool { return true }
