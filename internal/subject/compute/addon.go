package compute

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/needs"
	"github.com/eksgate/eksgate/internal/subject/provider"
)

// Addon is an add-on, or a substitute for a core one, on one side of the apply.
type Addon struct {
	fact.ClusterRef
	Kind eks.AddonKind
	Name string
	eks.AddonState
	order eks.Order
}

// Offer is what a live read found EKS to offer of an add-on.
type Offer struct {
	Addon, ClusterVersion string
	Versions              []string
}

// Profile is a Fargate profile.
type Profile struct {
	fact.ClusterRef
	Name      string
	Selectors []eks.Selector
	Subnets   fact.IDs
}

func readProfile(s reading.Side) *Profile {
	profile := &Profile{
		ClusterRef: cluster.RefAt(s, "cluster_name"), Name: nameOf(s, "fargate_profile_name"),
		Subnets: s.IDs(subnetTypes, "subnet_ids"),
	}
	for _, selector := range s.Value("selector").Items() {
		labels, texts := selector.Get("labels"), map[string]string{}
		for _, key := range labels.Keys() {
			texts[key] = labels.Get(key).Text()
		}
		profile.Selectors = append(profile.Selectors, eks.Selector{
			Namespace: s.Reader.Text(selector.Get("namespace")), Labelled: len(labels.Keys()) > 0 || !labels.Known(),
			Labels: texts,
		})
	}
	return profile
}

func readAddons(rd *reading.Reader) {
	reading.Record(rd, rd.Managed("aws_eks_addon"), func(s reading.Side) *Addon {
		state := eks.AddonState{Version: s.Text("addon_version"), Preserve: s.Flag("preserve")}
		return &Addon{cluster.RefAt(s, "cluster_name"), eks.ManagedAddon, s.Text("addon_name"), state, OrderOf(s)}
	})
	substitutes := slices.Concat([]string{"helm_release", "kubernetes_daemonset", "kubernetes_daemon_set_v1"},
		provider.ManifestTypes)
	reading.Record(rd, rd.Managed(substitutes...), func(s reading.Side) *Addon {
		kind, name := eks.HelmRelease, provider.ChartOf(s)
		if s.Type != "helm_release" {
			object := provider.Manifest(s)
			if reading.TypeAmong(s.Resource, provider.ManifestTypes) && object.Get("kind").Text() != "DaemonSet" {
				return nil
			}
			kind, name = eks.DaemonSet, object.Get("metadata", "name").Text()
		}
		if needs.OfName(name).Jobs() == nil {
			return nil
		}
		return &Addon{ClusterRef: provider.Of(rd, s.Resource).Reaches, Kind: kind, Name: name, order: OrderOf(s)}
	})
}

// OrderOf says when something new is made, relative to the new node groups and Fargate profiles of its plan.
func OrderOf(s reading.Side) eks.Order {
	if !s.IsAfter || !s.Action.Adds() {
		return eks.Order{}
	}
	return s.Reader.OrderAmong(s.Resource, s.Reader.Renewed(append(groupTypes, "aws_eks_fargate_profile")...))
}

// ProvesEKS is true for a managed add-on.
func (a Addon) ProvesEKS() bool { return a.Kind == eks.ManagedAddon }
