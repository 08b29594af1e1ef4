package report

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
)

// LeaveOut takes those of some clusters out of the report of which it has nothing to say: no finding, and no row that
// changes. The clusters are given by their names and ARNs.
func (r *Report) LeaveOut(idle map[[2]string]bool) {
	for _, f := range slices.Concat(r.Findings, r.Waived) {
		delete(idle, [2]string{f.Cluster, f.ClusterARN})
		delete(idle, [2]string{f.Cluster, ""}) // a finding has a cluster's ID where it has no ARN
	}
	for _, row := range filter(r.Access, eks.AccessRow.IsChanged) {
		delete(idle, [2]string{row.Cluster, row.ClusterARN})
	}
	for _, row := range filter(r.Workloads, eks.WorkloadRow.IsChanged) {
		delete(idle, [2]string{row.Cluster, row.ClusterARN})
	}
	isShown := func(name, arn string) bool { return !idle[[2]string{name, arn}] }
	r.Clusters = filter(r.Clusters, func(c Cluster) bool { return isShown(c.Name, c.ARN) })
	r.Access = filter(r.Access, func(row eks.AccessRow) bool { return isShown(row.Cluster, row.ClusterARN) })
	r.Workloads = filter(r.Workloads, func(row eks.WorkloadRow) bool { return isShown(row.Cluster, row.ClusterARN) })
}
