package provider

import (
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
)

// slowUpdates lists the resource types that take about ten minutes or more to make, each with the attributes whose
// update does too.
var slowUpdates = map[string][]string{
	"aws_eks_cluster": {
		"version", "vpc_config", "encryption_config", "compute_config", "remote_network_config",
	},
	"aws_eks_node_group":               {"version", "release_version", "launch_template"},
	"aws_eks_identity_provider_config": nil,
	"aws_db_instance":                  {"engine_version", "instance_class"},
	"aws_rds_cluster_instance":         {"instance_class"},
	"aws_msk_cluster":                  {"kafka_version"},
	"aws_opensearch_domain":            {"engine_version"},
}

func isSlow(r *planparse.Resource) bool {
	attributes, listed := slowUpdates[r.Type]
	if !listed || r.IsData() {
		return false
	}
	changesOne := slices.ContainsFunc(attributes, func(name string) bool { return r.Updates(name) })
	return r.Action.Adds() || changesOne
}

// slowChanges returns those that any of the objects may have to wait for.
func slowChanges(rd *reading.Reader, objects []*planparse.Resource) []string {
	var addresses []string
	for _, slow := range rd.Plan.Resources {
		if isSlow(slow) && slices.ContainsFunc(objects, func(r *planparse.Resource) bool {
			return rd.Resolver.WaitsFor(r, slow) || rd.Resolver.MayWait(r)
		}) {
			addresses = append(addresses, slow.Address)
		}
	}
	return addresses
}
