package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

func (s *site) compareAccess(foretold, seen []eks.AccessRow) {
	isElsewhere := func(row eks.AccessRow) bool { return !s.wasOnIt(row.Cluster, row.ClusterARN) }
	foretold = slices.DeleteFunc(slices.Clone(foretold), isElsewhere)
	isListed := map[string]bool{}
	for _, row := range foretold {
		isListed[row.Principal] = true
	}
	byARN, others := map[string]eks.AccessRow{}, []eks.AccessRow{}
	for _, row := range seen {
		if row.ClusterID == s.seen.ID {
			byARN[row.Principal] = row
			if !isListed[row.Principal] {
				others = append(others, row)
			}
		}
	}
	for _, row := range foretold {
		now, isSeen := byARN[row.Principal]
		if !isSeen {
			now, others = takeNamesake(row, others)
		}
		isUnlisted := row.AfterVia == eks.ViaCreator && s.seen.After.Mode == eks.ConfigMapMode
		switch {
		case row.After == eks.UnknownLevel:
		case s.restsOnUnread(row, now):
			s.Unread = append(s.Unread, iamarn.Short(row.Principal))
		case !isComparable(row.Principal) || now.After == eks.UnknownLevel || isUnlisted:
			s.Skipped = append(s.Skipped, iamarn.Short(row.Principal))
		default:
			s.comparePrincipal(row, now)
		}
	}
}

// takeNamesake looks among the principals that the report does not give, as the apply may have made up a name, and
// aws-auth gives no path. Without one, the principal has no access.
func takeNamesake(row eks.AccessRow, others []eks.AccessRow) (now eks.AccessRow, rest []eks.AccessRow) {
	name := iamarn.Parse(row.Principal).WithoutPath()
	for i, other := range others {
		if row.After != eks.NoAccess && fits(name, iamarn.Parse(other.Principal).WithoutPath()) {
			return other, slices.Delete(others, i, i+1)
		}
	}
	return eks.AccessRow{After: eks.NoAccess, AfterVia: eks.NoRoute}, others
}

// restsOnUnread reports whether a principal's access lies in aws-auth or in bindings that were not read.
func (s *site) restsOnUnread(row, now eks.AccessRow) bool {
	if now.AfterVia != eks.ViaEntry && s.seen.After.Mode != eks.APIMode && !s.seen.Live.AWSAuth {
		return true
	}
	isBound := func(right eks.Right) bool { return right.Via != byPolicy && right.Via != "creator" }
	return !s.seen.Live.RBAC && now.After == eks.Limited &&
		slices.ContainsFunc(slices.Concat(row.RightsBefore, row.RightsAfter), isBound)
}

const byPolicy = "access-policy"

func (s *site) comparePrincipal(row, now eks.AccessRow) {
	name := iamarn.Short(row.Principal)
	// EKS gives the creator's right as an entry, once a cluster has entries.
	isSameRoute := row.AfterVia == now.AfterVia || row.After == eks.NoAccess || row.AfterVia == eks.ViaCreator
	agrees := row.After == now.After && isSameRoute
	d := difference{
		subject: "the access of " + name, kind: "the access of a principal", principal: row.Principal,
		foretold: accessOf(row), seen: accessOf(now),
	}
	if now.After == eks.NoAccess {
		d.wayBack = s.wayIn(row)
	}
	if s.hold(agrees, d); !agrees || row.After != eks.Limited {
		return
	}
	for _, right := range slices.Concat(row.RightsAfter, lostRights(row)) {
		if !right.Known || !isComparable(right.Role+right.Scope) {
			continue
		}
		kind := "a right by a binding"
		if right.Via == byPolicy {
			kind = "a right by an access policy"
		}
		holding := map[bool]outcome{true: plain("it has that right"), false: plain("it lacks that right")}
		isMeant, isHeld := holds(row.RightsAfter, right), holds(now.RightsAfter, right)
		s.hold(isMeant == isHeld, difference{
			subject: fmt.Sprintf("%s on %s for %s", right.Role, right.Scope, name), principal: row.Principal,
			kind: kind, foretold: holding[isMeant], seen: holding[isHeld],
			wayBack: "eksgate why --live shows the link that differs",
		})
	}
}

func accessOf(row eks.AccessRow) outcome {
	text := known(row.After, eks.Admin, eks.Node, eks.Limited, eks.NoAccess)
	if row.After != eks.NoAccess {
		text += " (" + known(row.AfterVia, eks.ViaEntry, eks.ViaAWSAuth, eks.ViaCreator) + ")"
	}
	if row.Obstacle == "" {
		return plain(text)
	}
	return outcome{text + ": " + row.Obstacle, text}
}

func lostRights(row eks.AccessRow) []eks.Right {
	return slices.DeleteFunc(slices.Clone(row.RightsBefore), func(r eks.Right) bool {
		return holds(row.RightsAfter, r)
	})
}

func holds(rights []eks.Right, right eks.Right) bool {
	return slices.ContainsFunc(rights, func(r eks.Right) bool { return r.Role == right.Role && r.Scope == right.Scope })
}

// plainARN means the same to every shell.
var plainARN = regexp.MustCompile(`^arn:[\w-]+:iam::\d+:[\w/+=,.@-]+$`)

// wayIn lets an admin back in, who can then mend the rest.
func (s *site) wayIn(row eks.AccessRow) string {
	const guide = "docs/recovery.md has the steps to get back in through the AWS API"
	if row.After != eks.Admin || s.seen.After.Mode == eks.ConfigMapMode || !plainARN.MatchString(row.Principal) {
		return guide
	}
	on := "--cluster-name " + s.seen.Name + " --principal-arn " + row.Principal
	partition := strings.Split(row.Principal, ":")[1]
	return fmt.Sprintf("run aws eks create-access-entry %s, after delete-access-entry if it has a stale one. Then run "+
		"aws eks associate-access-policy %s --access-scope type=cluster --policy-arn "+
		"arn:%s:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy", on, on, partition)
}
