package report

import (
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
)

// workloadLines has a line for each service account whose role, route or permissions change. An audit shows them all.
func (r *Report) workloadLines(s speech) []line {
	var lines []line
	label := r.clusterLabels(s)
	for _, row := range r.Workloads {
		keepsRole, change := row.Before == row.After && row.BeforeVia == row.AfterVia, s.permissionChange(row)
		if !r.Audit && !row.IsChanged() && change == "" {
			continue
		}
		l := line{
			cluster: label(row.Cluster, row.ClusterARN), subject: s.name(row.Namespace + "/" + row.ServiceAccount),
		}
		if row.Presumed {
			l.subject += " (presumed)"
		}
		l.before = s.role(row.Before, row.BeforeVia, row.ClusterARN)
		l.after = s.role(row.After, row.AfterVia, row.ClusterARN)
		if row.After == "none" {
			l.after, l.gravity = s.strong(l.after), losing
		}
		l.isBroken = row.Obstacle != ""
		if l.isBroken {
			l.after += bracketed(s.sentence(row.Obstacle))
		}
		if row.Emptied {
			l.gravity = losing
		}
		if change != "" && keepsRole {
			l.before, l.after = s.roleName(row.Before, row.ClusterARN), change
		} else if change != "" {
			l.after += ": " + change
		}
		lines = append(lines, l)
	}
	return lines
}

func (s speech) role(role string, via eks.Via, clusterARN string) string {
	if role == "none" || role == "unknown" {
		return role
	}
	return s.roleName(role, clusterARN) + bracketed(string(via))
}

func (s speech) roleName(role, clusterARN string) string {
	if strings.HasPrefix(role, "arn:") {
		role = shortARN(role, clusterARN)
	}
	return s.name(role)
}
