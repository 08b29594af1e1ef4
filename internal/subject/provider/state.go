package provider

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

// A state has no provider settings. But Terraform counts all that a provider's configuration reads among the
// dependencies of each of its objects, and that mostly shows the cluster.

// stateKeys gives each in-cluster object of a state the key of its provider.
type stateKeys map[*planparse.Resource]string

func stateKeysOf(rd *reading.Reader) stateKeys {
	return reading.Once(&rd.Memo, func() stateKeys { return stateKeys{} })
}

// inferProviders makes up the providers of a state: one for each type, alias and cluster.
func inferProviders(rd *reading.Reader) {
	groups := map[string][]*planparse.Resource{}
	for _, r := range rd.Plan.Resources {
		if providerType := objectProvider(r.Type, r.Mode); providerType != "" {
			name := addr.Join(providerType, r.ProviderAlias)
			groups[name] = append(groups[name], r)
		}
	}
	if len(groups) == 0 {
		return
	}
	byBlock := clustersByBlock(rd)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		refs, byCluster := clustersOf(groups[name], byBlock), map[fact.ClusterRef][]*planparse.Resource{}
		for i, r := range groups[name] {
			byCluster[refs[i]] = append(byCluster[refs[i]], r)
		}
		for _, ref := range distinct(refs) {
			inferProvider(rd, name, ref, byCluster[ref], len(byCluster) == 1)
		}
	}
}

func inferProvider(rd *reading.Reader, name string, ref fact.ClusterRef, objects []*planparse.Resource, isSole bool) {
	providerType, _, _ := strings.Cut(name, ".")
	p := &Config{Reaches: ref, Provider: eks.Provider{
		Plan: rd.Path(), Address: "provider." + name, Type: eks.ProviderType(providerType),
		Reference: eks.AddressPart(name), Declared: true,
	}}
	key := strings.Join([]string{name, ref.Name, ref.Account, ref.Region, ref.Endpoint}, " ")
	configsOf(rd)[key] = p
	for _, r := range objects {
		stateKeysOf(rd)[r] = key
	}
	assume := func(guess wording.Cause) bool {
		return !slices.ContainsFunc(objects, func(r *planparse.Resource) bool {
			return !rd.Before(r).Assume(nil, guess, p.Address+" of "+rd.Path())
		})
	}
	if callers := fact.All[iam.Caller](rd.Found); len(callers) == 1 && assume(wording.LastApplied) {
		p.Runner = callers[0]
	}
	if ref != (fact.ClusterRef{}) || holdsOtherCloud(rd) {
		return
	}
	// A root that deals with one cluster is taken to reach that one, as a plan is whose provider's host is unknown.
	if named := namedClusters(rd); len(named) == 1 && isSole && name == providerType {
		p.Reaches = named[0]
		return
	}
	unplaced := cluster.Unplaced{Provider: p.Address, MayGuess: assume(wording.InCluster)}
	for _, r := range objects {
		gatherClues(&unplaced, r.Before)
	}
	for _, r := range rd.Plan.Resources {
		if strings.HasPrefix(r.Type, "aws_") && unplaced.Account == "" {
			unplaced.Account = rd.Before(r).Place().Account
		}
	}
	fact.Add(rd.Found, unplaced)
}

// clustersOf returns the cluster of each of one provider's objects, or an empty reference. An object may also depend on
// a cluster that it merely speaks of, so the one that other objects have alone counts for more.
func clustersOf(objects []*planparse.Resource, byBlock map[string][]fact.ClusterRef) []fact.ClusterRef {
	candidates, isAlone := make([][]fact.ClusterRef, len(objects)), map[fact.ClusterRef]bool{}
	for i, r := range objects {
		for _, block := range r.DependsOn {
			candidates[i] = append(candidates[i], byBlock[block]...)
		}
		candidates[i] = distinct(candidates[i])
		if len(candidates[i]) == 1 {
			isAlone[candidates[i][0]] = true
		}
	}
	refs := make([]fact.ClusterRef, len(objects))
	for i := range objects {
		if left := fact.Prefer(candidates[i], func(ref fact.ClusterRef) bool { return isAlone[ref] }); len(left) == 1 {
			refs[i] = left[0]
		}
	}
	return refs
}

// clustersByBlock lists the clusters that each block stands for. Every mention of one cluster gets the same reference.
func clustersByBlock(rd *reading.Reader) map[string][]fact.ClusterRef {
	byBlock := map[string][]fact.ClusterRef{}
	var known []fact.ClusterRef
	add := func(r *planparse.Resource, ref fact.ClusterRef) {
		if ref.Name == "" && ref.Endpoint == "" {
			return
		}
		same := slices.DeleteFunc(slices.Clone(known), func(other fact.ClusterRef) bool { return !isSame(ref, other) })
		if len(same) == 0 {
			known, same = append(known, ref), []fact.ClusterRef{ref}
		}
		byBlock[addr.WithoutKeys(r.Address)] = append(byBlock[addr.WithoutKeys(r.Address)], same...)
	}
	for _, r := range rd.All(sourceTypes...) {
		add(r, cluster.OwnRef(rd.Before(r)))
	}
	for _, r := range rd.All("terraform_remote_state") {
		for _, ref := range clustersIn(rd, rd.Before(r).Raw("outputs")) {
			add(r, ref)
		}
	}
	return byBlock
}

func isSame(a, b fact.ClusterRef) bool {
	if a.Endpoint != "" && b.Endpoint != "" {
		return strings.EqualFold(a.Endpoint, b.Endpoint)
	}
	agree := func(x, y string) bool { return x == "" || y == "" || x == y }
	return a.Name != "" && a.Name == b.Name && agree(a.Account, b.Account) && agree(a.Region, b.Region)
}

var clusterARN = regexp.MustCompile(`^arn:[\w-]+:eks:([\w-]+):(\d+):cluster/([\w-]+)$`)

// clustersIn lists the clusters whose endpoints or ARNs are among the outputs of another state.
func clustersIn(rd *reading.Reader, outputs val.Value) []fact.ClusterRef {
	var served, named []fact.ClusterRef
	for _, leaf := range outputs.Leaves() {
		if parts := clusterARN.FindStringSubmatch(leaf.Text()); parts != nil {
			named = append(named, fact.ClusterRef{Name: rd.Built(parts[3], leaf), Account: parts[2], Region: parts[1]})
		} else if text := leaf.Text(); strings.HasPrefix(text, "https://") && IsEKSEndpoint(text) &&
			!strings.Contains(text, "/id/") {
			served = append(served, fact.ClusterRef{Endpoint: rd.Text(leaf)})
		}
	}
	named, served = distinct(named), distinct(served)
	if len(named) == 1 && len(served) == 1 {
		named[0].Endpoint = served[0].Endpoint
	} else if len(served) > 0 {
		return served
	}
	return named
}

// namedClusters lists the clusters that the AWS resources of a state are, or belong to.
func namedClusters(rd *reading.Reader) []fact.ClusterRef {
	var named []fact.ClusterRef
	add := func(ref fact.ClusterRef) {
		isListed := slices.ContainsFunc(named, func(other fact.ClusterRef) bool { return isSame(ref, other) })
		if ref.Name != "" && !isListed {
			named = append(named, ref)
		}
	}
	for _, r := range rd.All(sourceTypes...) {
		add(cluster.OwnRef(rd.Before(r)))
	}
	for _, r := range rd.Plan.Resources {
		if strings.HasPrefix(r.Type, "aws_eks_") {
			add(cluster.RefAt(rd.Before(r), "cluster_name"))
		}
	}
	return named
}

var otherCloud = regexp.MustCompile(`^(google|azurerm|digitalocean|kind)_`)

func holdsOtherCloud(rd *reading.Reader) bool {
	return slices.ContainsFunc(rd.Plan.Resources, func(r *planparse.Resource) bool {
		return otherCloud.MatchString(r.Type) && strings.HasSuffix(r.Type, "_cluster")
	})
}

var (
	roleARN = regexp.MustCompile(`arn:[\w-]+:iam::\d{12}:role/[\w+=,.@/-]*\w`)
	// nameKey fits the key by which the charts of AWS's controllers are told their cluster, and nameValue its line.
	nameKey   = regexp.MustCompile(`(^|\.)clusterName$`)
	nameValue = regexp.MustCompile(`\bclusterName"?: *"?([\w-]+)`)
)

// gatherClues looks through an object for what belongs to one cluster. Nothing of it is ever shown.
func gatherClues(into *cluster.Unplaced, object val.Value) {
	var visit func(data any)
	visit = func(data any) {
		switch data := data.(type) {
		case string:
			into.Roles = append(into.Roles, roleARN.FindAllString(data, -1)...)
			for _, match := range nameValue.FindAllStringSubmatch(data, -1) {
				into.Names = append(into.Names, match[1])
			}
		case []any:
			for _, item := range data {
				visit(item)
			}
		case map[string]any:
			if setting := (val.Value{Data: data}); nameKey.MatchString(setting.Get("name").Text()) {
				into.Names = append(into.Names, setting.Get("value").Text())
			}
			for _, member := range data {
				visit(member)
			}
		}
	}
	visit(object.Data)
}

func distinct(refs []fact.ClusterRef) []fact.ClusterRef {
	return slices.Compact(slices.SortedFunc(slices.Values(refs), func(a, b fact.ClusterRef) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Account, b.Account),
			strings.Compare(a.Region, b.Region), strings.Compare(a.Endpoint, b.Endpoint))
	}))
}
