package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// accessLines has a line for each principal whose level, route or rights change. An audit shows them all.
func (r *Report) accessLines(s speech) []line {
	var lines []line
	label, renamed := r.clusterLabels(s), renamedRows(r.Access)
	for _, row := range r.Access {
		subject := s.name(principalName(row))
		if successor, isRenamed := renamed[[2]string{row.ClusterID, row.Successor}]; isRenamed {
			subject += ", renamed " + s.name(principalName(successor))
			row.After = successor.After
			row.AfterVia = successor.AfterVia
			row.RightsAfter = successor.RightsAfter
			row.Obstacle = ""
			row.Loses = false
		} else if _, isSuccessor := renamed[[2]string{row.ClusterID, row.Principal}]; isSuccessor ||
			!r.Audit && !row.IsChanged() {
			continue
		}
		l := line{
			cluster: label(row.Cluster, row.ClusterARN), subject: subject, gravity: gravityOf(row),
			isBroken: row.Obstacle != "",
		}
		showsRoute := r.Audit ||
			row.BeforeVia != row.AfterVia && row.BeforeVia != eks.NoRoute && row.AfterVia != eks.NoRoute
		before, remarkBefore := s.standing(row.Before, row.BeforeVia, row.RightsBefore, row.RightsAfter, showsRoute)
		after, remark := s.standing(row.After, row.AfterVia, row.RightsAfter, row.RightsBefore, showsRoute)
		before = s.withUnbound(before, row.Before, row.RightsBefore, row.UnboundBefore)
		after = s.withUnbound(after, row.After, row.RightsAfter, row.UnboundAfter)
		if l.gravity != routine || row.Obstacle != "" {
			after = s.strong(after)
		}
		l.before, l.after = before+bracketed(remarkBefore), after+bracketed(cmp.Or(row.Obstacle, remark))
		lines = append(lines, l)
	}
	return lines
}

// renamedRows holds the rows of the roles that take over, under a new name, all that another had.
func renamedRows(rows []eks.AccessRow) map[[2]string]eks.AccessRow {
	byARN, renamed := map[[2]string]eks.AccessRow{}, map[[2]string]eks.AccessRow{}
	for _, row := range rows {
		byARN[[2]string{row.ClusterID, row.Principal}] = row
	}
	for _, old := range rows {
		key := [2]string{old.ClusterID, old.Successor}
		row, hasRow := byARN[key]
		isHandover := hasRow && old.Successor != "" && old.After == eks.NoAccess && row.Before == eks.NoAccess &&
			row.After != eks.NoAccess
		if isHandover && old.Before == row.After && slices.EqualFunc(old.RightsBefore, row.RightsAfter, isSameRight) {
			renamed[key] = row
		}
	}
	return renamed
}

func gravityOf(row eks.AccessRow) gravity {
	fallsFar := row.After == eks.NoAccess || row.Before == eks.Admin || row.Before == eks.Node
	isNewAndWide := func(right eks.Right) bool {
		return right.ClusterWide && len(right.Can) > 0 && (len(right.Gains) > 0 || !holds(row.RightsBefore, right))
	}
	switch {
	case row.Before != row.After && fallsFar:
		return losing
	case row.Gains && row.BeforeVia != eks.NoRoute && slices.ContainsFunc(row.RightsAfter, isNewAndWide):
		return widening
	}
	return routine
}

// standing words one side of a row: by its rights where the level alone says too little.
func (s speech) standing(
	level eks.Level, via eks.Route, rights, others []eks.Right, showsRoute bool,
) (text, remark string) {
	if via != eks.NoRoute {
		remark = string(via)
	}
	switch {
	case level == eks.Admin:
		if i := slices.IndexFunc(rights, isAdminRight); i >= 0 && rights[i].Via != "group system:masters" &&
			s.via(rights[i]) != "" {
			remark += ", " + s.via(rights[i])
		}
		return string(level), remark
	case level == eks.Limited && len(rights) == 0 && len(others) > 0:
		return "no role in sight", remark
	case level == eks.Node || level == eks.UnknownLevel && !isAllDoubtful(rights) || len(rights) == 0:
		return string(level), remark
	case !showsRoute:
		remark = ""
	}
	return s.rights(rights, others), remark
}

// withUnbound adds the groups and usernames whose rights are out of sight. Alone, they say more than "limited".
func (s speech) withUnbound(text string, level eks.Level, rights []eks.Right, unbound []string) string {
	const shown = 5
	if len(unbound) == 0 {
		return text
	}
	names := each(unbound[:min(len(unbound), shown)], func(name string) string { return s.via(eks.Right{Via: name}) })
	if len(unbound) > shown {
		names = append(names, "and "+counted(len(unbound)-shown, "other"))
	}
	held := "whatever is bound to " + strings.Join(names, ", ")
	if level == eks.Limited && len(rights) == 0 {
		return held
	}
	return text + "; " + held
}

func isAllDoubtful(rights []eks.Right) bool {
	return !slices.ContainsFunc(rights, func(right eks.Right) bool { return !right.Doubtful })
}

func isAdminRight(right eks.Right) bool {
	return right.ClusterWide && slices.Contains(right.Can, "everything")
}

// principalName shortens the ARN of a principal in its cluster's own account.
func principalName(row eks.AccessRow) string { return shortARN(row.Principal, row.ClusterARN) }

func shortARN(arn, clusterARN string) string {
	if account := iamarn.Parse(arn).Account; clusterARN != "" && account != iamarn.AnyAccount &&
		!strings.Contains(clusterARN, ":"+account+":") {
		return arn
	}
	return iamarn.Short(arn)
}
