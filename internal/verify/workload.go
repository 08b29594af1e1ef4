package verify

import (
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

const noRole = "none"

func (s *site) compareWorkloads(foretold, seen []eks.WorkloadRow) {
	nameOf := func(row eks.WorkloadRow) string { return row.Namespace + "/" + row.ServiceAccount }
	byName := map[string]eks.WorkloadRow{}
	for _, row := range seen {
		if row.ClusterARN == s.seen.ARN && !row.Presumed {
			byName[nameOf(row)] = row
		}
	}
	for _, row := range foretold {
		if !s.wasOnIt(row.Cluster, row.ClusterARN) || row.Presumed || row.After == "unknown" {
			continue
		}
		now, isSeen := byName[nameOf(row)]
		if !isSeen {
			now.After = noRole
		}
		// An association wins over any annotation, and an add-on's role is in the AWS API.
		if !isSeen && !s.seen.Live.ServiceAccounts {
			s.Unread = append(s.Unread, nameOf(row))
			continue
		}
		if !isComparable(row.Namespace) || !isComparable(row.ServiceAccount) || !isComparable(row.After) ||
			now.After == "unknown" {
			s.Skipped = append(s.Skipped, nameOf(row))
			continue
		}
		// A role whose name the apply makes up goes by its address, and may be any.
		isSameRole := fits(row.After, now.After) ||
			row.After != noRole && now.After != noRole && !strings.HasPrefix(row.After, "arn:")
		d := difference{
			subject: "the role of " + nameOf(row), kind: "the role of a service account", workload: nameOf(row),
			foretold: roleOf(row), seen: roleOf(now),
			wayBack: "running pods keep their role for a while, so restart none. eksgate why --live shows why",
		}
		if !isSameRole && row.After != noRole && now.After != noRole {
			d.seen.nameless = "an" + strings.Replace(d.seen.nameless, "a ", "other ", 1)
		}
		s.hold(isSameRole && (row.After == noRole || row.AfterVia == now.AfterVia), d)
	}
}

func roleOf(row eks.WorkloadRow) outcome {
	if row.After == noRole {
		return outcome{strings.TrimSuffix(noRole+": "+row.Obstacle, ": "), noRole}
	}
	via := " (" + known(row.AfterVia, eks.IRSA, eks.PodIdentity) + ")"
	return outcome{iamarn.Short(row.After) + via, "a role" + via}
}
