package inventory

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Provider is one configuration of the kubernetes, helm or kubectl provider.
type Provider struct {
	ClusterRef `json:"-"`
	// Runner is the identity that it signs in with, if that is known.
	Runner Caller `json:"-"`

	Plan string `json:"plan"`
	// Address is provider.TYPE or provider.TYPE.ALIAS, behind its module's address if it has one.
	Address string `json:"address"`
	Type    string `json:"type" jsonschema:"enum=kubernetes,enum=helm,enum=kubectl"`
	// Cluster is the ID of the cluster that it reaches, or empty.
	Cluster string `json:"cluster"`
	// Declared is true when it has a block. Only the source shows an empty one.
	Declared bool `json:"declared"`
	// Settings holds the arguments that are set.
	Settings []Setting `json:"settings"`
	// AssumedRole is the role that the AWS provider of its cluster assumes: an ARN, "unknown", or empty.
	AssumedRole string `json:"assumed_role"`
	// AWSProfile is true when that AWS provider names a profile.
	AWSProfile bool     `json:"aws_profile"`
	Objects    []Object `json:"objects"`

	awsProvider string
	// sharesProfile is true when exec names the profile that the AWS provider uses.
	sharesProfile bool
}

// Object is something in a cluster that a provider manages or reads.
type Object struct {
	Address string           `json:"address"`
	Type    string           `json:"type"`
	Action  planparse.Action `json:"action"`
	// Exists is true when it is in the state before the apply.
	Exists bool `json:"exists"`
	// Planned is false when the plan never got to it.
	Planned bool `json:"planned"`
	// Vanished is true when the refresh took it for deleted.
	Vanished bool `json:"vanished"`
	// DependsOn lists the blocks of access entries and their policies that it depends on.
	DependsOn []string `json:"depends_on"`
}

var providerTypes = []string{"kubernetes", "helm", "kubectl"}

// objectProvider returns the type of provider that has to reach a cluster for a resource, or "".
func objectProvider(resourceType string, mode tfjson.ResourceMode) string {
	prefix, _, _ := strings.Cut(resourceType, "_")
	if !slices.Contains(providerTypes, prefix) || mode == tfjson.DataResourceMode && prefix != "kubernetes" {
		return ""
	}
	return prefix
}

func (rd *reader) readProviders() {
	for key, config := range rd.providerConfigs(providerTypes...) {
		if rd.definingKey(key) == key {
			rd.providers[key] = rd.provider(config)
		}
	}
	dependencies := map[*Provider][]string{}
	for _, r := range rd.plan.Resources {
		if objectProvider(r.Type, r.Mode) == "" {
			continue
		}
		provider := rd.providerOf(r)
		provider.Objects = append(provider.Objects, Object{
			Address: r.Address, Type: r.Type, Action: r.Action, Exists: r.Existed(), Planned: r.Planned || r.IsData(), Vanished: r.Vanished,
			DependsOn: slices.DeleteFunc(slices.Clone(r.DependsOn), func(block string) bool { return !strings.Contains(block, "aws_eks_access_") }),
		})
		dependencies[provider] = append(dependencies[provider], r.DependsOn...)
	}
	if rd.Plan.Errored || !rd.Plan.ReportsErrors && !rd.Plan.Complete {
		for _, block := range rd.unreached() {
			provider := rd.providers[rd.definingKey(block.ProviderConfigKey)]
			if provider != nil && objectProvider(block.Type, block.Mode) != "" && (block.certain || block.Type == "kubernetes_manifest") {
				action := map[bool]planparse.Action{true: planparse.Read, false: planparse.Create}[block.Mode == tfjson.DataResourceMode]
				provider.Objects = append(provider.Objects, Object{Address: block.address, Type: block.Type, Action: action})
			}
		}
	}
	for _, provider := range rd.providers {
		if cluster := rd.soleCluster(dependencies[provider]); provider.Name == "" && provider.Endpoint == "" && cluster != nil {
			provider.ClusterRef = rd.latest(cluster).ownClusterRef()
		}
		provider.Provider = provider.Address
	}
}

// soleCluster returns the only cluster among the blocks that objects depended on when they were applied.
func (rd *reader) soleCluster(blocks []string) *planparse.Resource {
	if len(blocks) == 0 {
		return nil
	}
	clusters := slices.DeleteFunc(rd.managed(clusterTypes...), func(r *planparse.Resource) bool {
		return !slices.Contains(blocks, addr.WithoutKeys(r.Address))
	})
	if len(clusters) != 1 {
		return nil
	}
	return clusters[0]
}

// providerOf returns the provider of an in-cluster object.
func (rd *reader) providerOf(r *planparse.Resource) *Provider {
	key, providerType := rd.providerKey(r), objectProvider(r.Type, r.Mode)
	if key == "" {
		key = rd.orphanProvider(r, providerType)
	}
	if rd.providers[key] == nil {
		rd.providers[key] = &Provider{Plan: rd.Plan.Path, Address: "provider." + providerType, Type: providerType}
	}
	return rd.providers[key]
}

// orphanProvider finds the provider of an object whose block is gone, which the plan does not name.
func (rd *reader) orphanProvider(r *planparse.Resource, providerType string) string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(rd.providers)), func(key string) bool {
		return rd.providers[key].Type != providerType || len(rd.providers[key].Settings) == 0
	})
	// One cluster has no two objects of one type and ID, so a provider that still has its twin is not its own.
	if id := r.Before.Get("id").Text(); id != "" && len(keys) > 1 {
		keys = prefer(keys, func(key string) bool {
			return !slices.ContainsFunc(rd.byType[r.Type], func(twin *planparse.Resource) bool {
				return twin.Before.Get("id").Text() == id && rd.providerKey(twin) == key
			})
		})
	}
	if cluster := rd.soleCluster(r.DependsOn); cluster != nil {
		keys = prefer(keys, func(key string) bool { return rd.providers[key].Name == rd.latest(cluster).name() })
	}
	keys = prefer(keys, func(key string) bool {
		return slices.ContainsFunc(rd.providers[key].Settings, func(setting Setting) bool {
			return slices.ContainsFunc(setting.Sources, func(source Source) bool { return slices.Contains(r.DependsOn, addr.WithoutKeys(source.Address)) })
		})
	})
	if keys = prefer(keys, func(key string) bool { return key == providerType }); len(keys) == 1 {
		return keys[0]
	}
	return providerType
}

// isEKSEndpoint matches the IPv4 endpoints of every partition, and the dual-stack ones, which lack "eks".
var isEKSEndpoint = regexp.MustCompile(`(?i)\.eks\.|\.api\.(aws|amazonwebservices\.com\.cn)(:\d+)?/?$`).MatchString

// listProviders keeps the providers that may reach an EKS cluster: a plan for another cloud has them too.
func (rd *reader) listProviders() {
	onAWS := len(rd.Writers) > 0 || len(rd.Clusters) > 0
	for range rd.providerConfigs("aws") {
		onAWS = true
	}
	for _, key := range slices.Sorted(maps.Keys(rd.providers)) {
		provider := rd.providers[key]
		inUse := len(provider.Objects) > 0 || len(provider.Settings) > 0
		if inUse && (onAWS || provider.Name != "" || isEKSEndpoint(provider.Endpoint)) {
			rd.Providers = append(rd.Providers, *provider)
		}
	}
}
