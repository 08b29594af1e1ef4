package reading

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// AssumedRole returns the role that an AWS provider assumes, or "".
func (rd *Reader) AssumedRole(provider *tfjson.ProviderConfig) string {
	path := []string{"assume_role", "role_arn"}
	if chain := provider.Expressions["assume_role"]; chain != nil && chain.ExpressionData != nil &&
		len(chain.NestedBlocks) > 1 {
		return "" // the caller data sources show where a chain ends
	}
	return rd.SoleText(rd.Resolver.Setting(provider, path...), iamarn.IsRole)
}

// Place is where in AWS a resource lives. A new resource has no ARN yet, and lives where its provider's others do.
type Place struct{ Partition, Account, Region string }

type placeKey struct{ provider, module string }

func (p Place) or(other Place) Place {
	return Place{cmp.Or(p.Partition, other.Partition), cmp.Or(p.Account, other.Account), cmp.Or(p.Region, other.Region)}
}

func placeOfARN(text string) Place {
	parsed, err := arn.Parse(text)
	if err != nil || parsed.AccountID == "aws" {
		return Place{}
	}
	return Place{parsed.Partition, parsed.AccountID, parsed.Region}
}

func ownPlace(r *planparse.Resource) Place {
	if !strings.HasPrefix(r.Type, "aws_") || r.Type == "aws_iam_session_context" {
		return Place{}
	}
	return placeOfARN(cmp.Or(r.Before.Get("arn").Text(), r.Before.Get("access_entry_arn").Text()))
}

func (rd *Reader) readPlaces() {
	rd.places, rd.blockProviders = map[placeKey]Place{}, map[string]string{}
	for _, r := range rd.Plan.Resources {
		own := ownPlace(r)
		if own.Account == "" {
			continue
		}
		provider := rd.ProviderKey(r)
		rd.blockProviders[addr.WithoutKeys(r.Address)] = provider
		for _, key := range placeKeys(provider, r) {
			rd.places[key] = rd.places[key].or(own)
		}
	}
	isGone := func(r *planparse.Resource) bool { return rd.ProviderKey(r) == "" }
	rd.soleProvider = len(maps.Collect(rd.ProviderConfigs("aws"))) == 1 &&
		slices.ContainsFunc(rd.Managed("aws_eks_cluster"), isGone)
	for key, provider := range rd.ProviderConfigs("aws") {
		configured := placeOfARN(rd.AssumedRole(provider))
		configured.Region = rd.SoleText(rd.Resolver.Setting(provider, "region"), AnyText)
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

// Place returns where the resource lives.
func (s Side) Place() Place {
	found := ownPlace(s.Resource)
	found.Region = cmp.Or(s.Raw("region").Text(), found.Region)
	if found.Account == "" || found.Region == "" {
		found = found.or(s.Reader.providerPlace(s.Resource))
	}
	found.Partition = cmp.Or(found.Partition, PartitionOf(found.Region))
	return found
}

// providerPlace returns where a resource's provider works. The plan names none for a resource whose block is gone:
// that is taken to have lived with what it depended on, with the others that are gone, or under the default provider.
func (rd *Reader) providerPlace(r *planparse.Resource) (found Place) {
	providers := []string{rd.ProviderKey(r)}
	if providers[0] == "" {
		providers = append(rd.providersOf(r.DependsOn), "", "aws")
	} else if rd.soleProvider {
		providers = append(providers, "")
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
func (rd *Reader) providersOf(blocks []string) []string {
	var providers []string
	for _, block := range blocks {
		if provider, ok := rd.blockProviders[block]; ok {
			providers = append(providers, provider)
		}
	}
	providers = slices.Compact(providers)
	if len(providers) > 1 {
		return nil
	}
	return providers
}
