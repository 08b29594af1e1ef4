package compute

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/support/jsonschema"
)

// Settings is what a plan asks of one version of an add-on, and what only EKS can say that it takes.
type Settings struct {
	Cluster  fact.ClusterRef
	Resource eks.Resource
	// Version is empty for the default one.
	Addon, Version string

	configuration string
	// isKept is true when only the version changes, so that the configuration is not sent.
	isKept, isSecret, asksForPodIdentity bool
}

// Contract is what a live read found that version to take.
type Contract struct {
	Plan, Address   string
	Version, Schema string
	HasPodIdentity  bool
}

// readSettings peeks, since a value that fits a schema is not thereby judged.
func readSettings(rd *reading.Reader) {
	const values, associations = "configuration_values", "pod_identity_association"
	for _, r := range rd.Managed("aws_eks_addon") {
		isSent := func(attribute string) bool { return r.Action.Adds() || r.Updates(attribute) }
		if !isSent(values) && !isSent(associations) && !isSent("addon_version") {
			continue
		}
		s := rd.After(r)
		settings := Settings{
			Cluster: cluster.RefAt(s, "cluster_name"), Resource: rd.Describe(r), Addon: s.Text("addon_name"),
			Version: s.Text("addon_version"), isKept: !isSent(values),
			asksForPodIdentity: isSent(associations) && len(r.After.Get(associations).Items()) > 0,
		}
		if given := s.Peek(values); given.Known() && (isSent(values) || isSent("addon_version")) {
			settings.configuration, settings.isSecret = given.Text(), given.Secret() || r.After.Get(values).Secret()
		}
		hasVersion := settings.Version != "" || r.Action.Adds() && s.IsUnset("addon_version")
		if hasVersion && settings.Addon != "" && (settings.configuration != "" || settings.asksForPodIdentity) {
			fact.Add(rd.Found, settings)
		}
	}
}

type resourceKey struct{ plan, address string }

// fitsOf holds the settings of each add-on against its contract.
func fitsOf(run fact.Run) map[resourceKey]eks.AddonFit {
	contracts, fits := map[resourceKey]Contract{}, map[resourceKey]eks.AddonFit{}
	for _, contract := range fact.Gathered[Contract](run) {
		contracts[resourceKey{contract.Plan, contract.Address}] = contract
	}
	for _, settings := range fact.Gathered[Settings](run) {
		key := resourceKey{settings.Resource.Plan, settings.Resource.Address}
		contract, isRead := contracts[key]
		if !isRead {
			continue
		}
		fit := eks.AddonFit{
			Version: contract.Version, SendsConfiguration: !settings.isKept,
			LacksPodIdentity: settings.asksForPodIdentity && !contract.HasPodIdentity,
		}
		if settings.configuration != "" {
			// What cannot be checked stays among the changes that are not judged.
			fit.SchemaFaults, _ = jsonschema.Faults(settings.configuration, contract.Schema)
		}
		if settings.isSecret && len(fit.SchemaFaults) > 0 {
			fit.SchemaFaults = []string{"the configuration is sensitive, so the keys at fault are not shown"}
		}
		fits[key] = fit
	}
	return fits
}
