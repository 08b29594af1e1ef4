package verify

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/report"
)

const active = "ACTIVE"

var underWay = []string{"CREATING", "UPDATING", "DELETING", "PENDING"}

// UnderWay lists what EKS is still working on.
func UnderWay(seen *eks.Model) (busy []string) {
	for _, c := range seen.Clusters {
		if slices.Contains(underWay, c.Live.Status) || len(c.Live.Updates) > 0 {
			busy = append(busy, "cluster "+c.Name)
		}
		for _, part := range partsOf(&c) {
			if slices.Contains(underWay, part.Status) {
				busy = append(busy, part.title+" "+part.Name+" of "+c.Name)
			}
		}
	}
	return busy
}

type part struct {
	eks.Health
	kind  eks.ImpactKind
	title string
}

func partsOf(c *eks.Cluster) (parts []part) {
	for _, health := range c.Live.GroupHealth {
		parts = append(parts, part{health, eks.OnNodeGroup, "node group"})
	}
	for _, health := range c.Live.AddonHealth {
		parts = append(parts, part{health, eks.OnAddon, "add-on"})
	}
	return parts
}

// compareCluster reports whether the cluster is there, as it was meant to be.
func (s *site) compareCluster() bool {
	presence := map[bool]outcome{true: plain("it exists"), false: plain("it does not exist")}
	isThere, isMeant := s.seen != nil, !s.foretold.Deleted
	// An earlier release gave a cluster that it deleted no mode, and said no more.
	if isThere || s.foretold.Deleted || s.foretold.Mode != "" {
		s.hold(isThere == isMeant, difference{
			subject: "the cluster itself", kind: "a cluster", foretold: presence[isMeant], seen: presence[isThere],
			wayBack: "if it should be there, check that the credentials and the region are those of the apply",
		})
	}
	if !isThere || !isMeant {
		return false
	}
	for _, setting := range [][3]string{
		{"the authentication mode", s.foretold.Mode, string(s.seen.After.Mode)},
		{"the Kubernetes version", s.foretold.Version, s.seen.After.Version},
	} {
		if foretold, seen := setting[1], setting[2]; foretold != "" && isComparable(foretold) {
			s.hold(foretold == seen, difference{
				subject: setting[0], kind: setting[0], foretold: outcome{foretold, "a change"}, seen: plain(seen),
			})
		}
	}
	return true
}

func (s *site) compareHealth(impact []report.ImpactRow) {
	own := eks.Health{Status: s.seen.Live.Status, Issues: s.seen.Live.Health}
	s.hold(isHealthy(own), unhealthy("the control plane", "a control plane", own,
		"aws eks describe-cluster gives the message of each issue, under health"))
	for _, part := range partsOf(s.seen) {
		command := map[eks.ImpactKind]string{eks.OnNodeGroup: "describe-nodegroup", eks.OnAddon: "describe-addon"}
		s.hold(isHealthy(part.Health), unhealthy(part.title+" "+part.Name, "a "+part.title, part.Health,
			"aws eks "+command[part.kind]+" gives the message of each issue, under health"))
	}
	for _, row := range impact {
		isListed := row.Kind == eks.OnNodeGroup || row.Kind == eks.OnAddon
		if !isListed || row.Effect != eks.Deletes || !s.wasOnIt(row.Cluster, row.ClusterARN) {
			continue
		}
		stays := slices.ContainsFunc(partsOf(s.seen), func(p part) bool {
			return p.kind == row.Kind && p.Name == row.Name
		})
		s.hold(!stays, difference{
			subject: string(row.Kind) + " " + row.Name, kind: "a deleted " + string(row.Kind),
			foretold: plain("it is gone"), seen: plain("it exists"),
		})
	}
}

func isHealthy(health eks.Health) bool { return health.Status == active && len(health.Issues) == 0 }

func unhealthy(subject, kind string, health eks.Health, wayBack string) difference {
	seen := strings.TrimSuffix(health.Status+", with "+strings.Join(health.Issues, ", "), ", with ")
	return difference{subject: subject, kind: kind, foretold: plain("healthy"), seen: plain(seen), wayBack: wayBack}
}
