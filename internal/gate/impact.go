package gate

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/finding/locate"
	"github.com/eksgate/eksgate/internal/report"
)

// describeImpact gives the report each cluster's rows, with the lines of their causes.
func (r *run) describeImpact(clusters []eks.Cluster) {
	place := locate.Steps(r.units, r.secrets)
	for _, c := range clusters {
		d := c.Disruption
		if len(d.Impact) == 0 {
			continue
		}
		r.report.Durations = append(r.report.Durations, report.Duration{
			Cluster: c.Name, ClusterARN: c.ARN, Nodes: d.Nodes, Minutes: d.Minutes, Rows: len(d.Impact),
		})
		for _, row := range d.Impact {
			cause := finding.Step{Plan: row.Plan, Address: row.CauseAddress, Attribute: row.CauseAttribute}
			place(&cause)
			r.report.Impact = append(r.report.Impact, report.ImpactRow{Impact: row, Location: cause.Location})
		}
	}
}
