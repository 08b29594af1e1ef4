package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// place is where in AWS a resource lives. A new resource has no ARN yet, and lives where its provider's others do.
type place struct{ partition, account, region string }

type placeKey struct{ provider, module string }

func (p place) or(other place) place {
	return place{cmp.Or(p.partition, other.partition), cmp.Or(p.account, other.account), cmp.Or(p.region, other.region)}
}

func placeOfARN(text string) place {
	parsed, err := arn.Parse(text)
	if err != nil || parsed.AccountID == "aws" {
		return place{}
	}
	return place{parsed.Partition, parsed.AccountID, parsed.Region}
}

func ownPlace(r *planparse.Resource) place {
	if !strings.HasPrefix(r.Type, "aws_") || r.Type == "aws_iam_session_context" {
		return place{}
	}
	return placeOfARN(cmp.Or(r.Before.Get("arn").Text(), r.Before.Get("access_entry_arn").Text()))
}

func (rd *reader) readPlaces() {
	rd.places, rd.blockProviders = map[placeKey]place{}, map[string]string{}
	for _, r := range rd.plan.Resources {
		own := ownPlace(r)
		if own.account == "" {
			continue
		}
		provider := rd.providerKey(r)
		rd.blockProviders[addr.WithoutKeys(r.Address)] = provider
		for _, key := range placeKeys(provider, r) {
			rd.places[key] = rd.places[key].or(own)
		}
	}
	for key, provider := range rd.providerConfigs("aws") {
		configured := placeOfARN(rd.assumedRole(provider))
		configured.region = rd.soleText(rd.resolver.Setting(provider, "region"), anyText)
		rd.places[placeKey{key, ""}] = configured.or(rd.places[placeKey{key, ""}])
	}
}

// placeKeys lists a provider with a resource's module, and then with each module around that.
func placeKeys(provider string, r *planparse.Resource) []placeKey {
	calls, _ := addr.CutModule(r.Module)
	keys := make([]placeKey, 0, len(calls)+1)
	for depth := len(calls); depth >= 0; depth-- {
		keys = append(keys, placeKey{provider, addr.ModuleAddress(calls[:depth])})
	}
	return keys
}

func (s side) place() place {
	found := ownPlace(s.Resource)
	found.region = cmp.Or(s.planned("region").Text(), found.region)
	if found.account == "" || found.region == "" {
		found = found.or(s.rd.providerPlace(s.Resource))
	}
	found.partition = cmp.Or(found.partition, PartitionOf(found.region))
	return found
}

// providerPlace returns where a resource's provider works. The plan names none for a resource whose block is gone:
// that is taken to have lived with what it depended on, with the others that are gone, or under the default provider.
func (rd *reader) providerPlace(r *planparse.Resource) (found place) {
	providers := []string{rd.providerKey(r)}
	if providers[0] == "" {
		providers = append(rd.providersOf(r.DependsOn), "", "aws")
	}
	for _, provider := range providers {
		for _, key := range placeKeys(provider, r) {
			found = found.or(rd.places[key])
		}
	}
	return found
}

// PartitionOf returns the partition of a region.
func PartitionOf(region string) string {
	switch {
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov"
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn"
	}
	return "aws"
}

// providersOf lists the providers of those blocks that have an ARN. It is empty unless they all agree.
func (rd *reader) providersOf(blocks []string) []string {
	var providers []string
	for _, block := range blocks {
		if provider, ok := rd.blockProviders[block]; ok {
			providers = append(providers, provider)
		}
	}
	if providers = slices.Compact(providers); len(providers) > 1 {
		return nil
	}
	return providers
}

// principalARN builds the ARN of a role or user in the resource's own account.
func (s side) principalARN(kind iam.Kind, path, name string) string {
	at := s.place()
	return iam.ARN{Partition: at.partition, Account: cmp.Or(at.account, iam.AnyAccount), Kind: kind, Path: cmp.Or(path, "/"), Name: name}.String()
}

// providerKey returns the key in provider_config of a resource's provider, or "" once its block is gone.
func (rd *reader) providerKey(r *planparse.Resource) string {
	if config := rd.resolver.Config(r); config != nil {
		return rd.definingKey(config.ProviderConfigKey)
	}
	return ""
}

// definingKey follows the key that old engines give a module's inherited provider, such as "eks:aws", to the root.
func (rd *reader) definingKey(key string) string {
	_, local, inModule := strings.Cut(key, ":")
	if own := rd.plan.Config.ProviderConfigs[key]; inModule && (own == nil || len(own.Expressions) == 0) && rd.plan.Config.ProviderConfigs[local] != nil {
		return local
	}
	return key
}

// providerConfigs yields the providers of the given types, sorted by key.
func (rd *reader) providerConfigs(types ...string) func(yield func(string, *tfjson.ProviderConfig) bool) {
	return func(yield func(string, *tfjson.ProviderConfig) bool) {
		for _, key := range slices.Sorted(maps.Keys(rd.plan.Config.ProviderConfigs)) {
			provider := rd.plan.Config.ProviderConfigs[key]
			if provider != nil && slices.Contains(types, providerType(provider)) && !yield(key, provider) {
				return
			}
		}
	}
}

func providerType(provider *tfjson.ProviderConfig) string {
	return cmp.Or(lastSegment(provider.FullName), provider.Name)
}

// soleText returns a setting's value or, as the plan does not show how inputs are combined, its one input that fits.
func (rd *reader) soleText(answer resolve.Answer, fits func(string) bool) string {
	inputs := answer.Inputs
	if answer.Applied.Known() {
		inputs = answer.Applied.Leaves()
	}
	var found []string
	for _, input := range inputs {
		if fits(input.Text()) && !slices.Contains(found, input.Text()) {
			// An evaluated value carries no marks, so any sensitive input taints it.
			input.Sensitive = slices.ContainsFunc(answer.Inputs, val.Value.Secret)
			found = append(found, rd.text(input))
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func anyText(string) bool { return true }
