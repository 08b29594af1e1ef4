package workload

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// eksIssuer fits the host of a cluster's issuer, also in its form for IPv6.
var eksIssuer = regexp.MustCompile(`^oidc[.-]eks\.[^/]+/id/\w+$`)

// Unplaced lists the presumed workloads that the plans affect, and whose cluster is not in sight.
func (all *Identities) Unplaced(clusters []eks.Cluster) (found []eks.UnplacedWorkload) {
	isInSight, isSurveyed := map[string]bool{}, false
	var inSight []eks.Workload
	for _, c := range clusters {
		isInSight[hostOf(c.Core)], isSurveyed = true, isSurveyed || c.Live.ServiceAccounts
		if hostOf(c.Core) == anyHost {
			inSight = append(inSight, c.Workloads...)
		}
	}
	for _, host := range slices.Sorted(maps.Keys(all.trusting)) {
		if isInSight[host] || !eksIssuer.MatchString(host) {
			continue
		}
		before, after := all.stagesOfIssuer("https://" + host)
		for _, w := range all.presumerOf(host, before, after).workloads(inSight) {
			if (isBroken(w) || w.Leaves) && !all.mayHaveLeft(host, w) {
				found = append(found, eks.UnplacedWorkload{Issuer: host, Workload: w})
			}
		}
	}
	if !isSurveyed {
		found = append(found, all.unassociated()...)
	}
	return found
}

func (all *Identities) stagesOfIssuer(url string) (before, after stage) {
	var state eks.ClusterState
	state.Exists, state.Issuer = true, url
	before = stage{
		cluster: &host{Core: eks.Core{Before: state, After: state}}, iam: all.iam, audiences: all.audiences,
	}
	after = before
	after.isAfter = true
	return before, after
}

// mayHaveLeft reports whether a cluster out of sight seems to be gone: its provider goes, or the role turns to another.
func (all *Identities) mayHaveLeft(host string, w eks.Workload) bool {
	role := w.After.Role
	policy, _ := all.iam.TrustPolicy(role, true)
	hosts := trustedHosts(policy)
	turnsToOther := !slices.Contains(hosts, host) && slices.ContainsFunc(hosts, eksIssuer.MatchString)
	provider := all.audiences[iam.Issuer{Host: host, Account: iamarn.Parse(w.Before.Role).Account}]
	return turnsToOther || provider != nil && provider.After() == nil
}

// unassociated lists the roles for Pod Identity that the plans rename or close, and whose associations are out of
// sight.
func (all *Identities) unassociated() (found []eks.UnplacedWorkload) {
	var changed []string
	for arn, h := range all.iam.Principals {
		if h.IsChanged() {
			changed = append(changed, arn)
		}
	}
	slices.Sort(changed)
	before, after := all.stagesOfIssuer("")
	for _, arn := range changed {
		was, _ := all.iam.TrustPolicy(arn, false)
		is, _ := all.iam.TrustPolicy(arn, true)
		if !trustsPods(was) || len(trustedHosts(was))+len(trustedHosts(is)) > 0 ||
			all.sight().associated[arn] {
			continue
		}
		w := presumed(all.iam, arn, anyone)
		w.Before, w.After = before.byAnyAssociation(arn), after.byAnyAssociation(arn)
		w.Presumption.Heir = all.iam.Successors[arn]
		if w.Before.State != eks.Broken && isBroken(w) {
			all.sight().followMentions(&w)
			found = append(found, eks.UnplacedWorkload{Workload: w})
		}
	}
	return found
}

func (s stage) byAnyAssociation(role string) eks.Identity {
	c := newChain(eks.PodIdentity, role)
	s.assume(c, role, s.session(Association{Subject: anyone, Role: role}, "Service", podsService))
	return c.Identity
}

// UnplacedRow sums such a workload up. Its cluster goes by its issuer.
func (all *Identities) UnplacedRow(w eks.UnplacedWorkload) eks.WorkloadRow {
	return all.Row(eks.Core{Name: cmp.Or(w.Issuer, "(unknown)")}, w.Workload)
}
