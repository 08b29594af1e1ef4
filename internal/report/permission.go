package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/eks"
)

// permissionChange says what a workload loses and gains, or is empty.
func (s speech) permissionChange(row eks.WorkloadRow) string {
	var parts []string
	if len(row.PermissionsLost) > 0 {
		parts = append(parts, "loses "+s.permissions(row.PermissionsLost))
	}
	if len(row.PermissionsGained) > 0 {
		parts = append(parts, "gains "+s.permissions(row.PermissionsGained))
	}
	if row.Emptied {
		parts = append(parts, s.strong("which leaves nothing"))
	}
	return strings.Join(parts, ", ")
}

// clause is some actions on the same resources.
type clause struct {
	actions, resources []string
	remark             string
}

// permissions words a list in a few clauses, and counts the rest.
func (s speech) permissions(list []eks.Permission) string {
	const shownClauses, shownActions, shownResources = 3, 4, 2
	clauses := s.clauses(list)
	words := each(clauses[:min(len(clauses), shownClauses)], func(c clause) string {
		text := s.names(c.actions, shownActions)
		if len(c.resources) > 0 && !slices.Contains(c.resources, "*") {
			text += " on " + s.names(each(c.resources, shortResource), shownResources)
		}
		return text + c.remark
	})
	if rest := len(clauses) - shownClauses; rest > 0 {
		words = append(words, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(words, "; ")
}

// clauses takes permissions in the order of their actions.
func (s speech) clauses(list []eks.Permission) []clause {
	var byAction []clause
	for _, p := range list {
		next := clause{[]string{p.Action}, []string{p.Resource}, s.remarkOn(p)}
		if p.Policy != "" {
			next = clause{actions: []string{"policy/" + p.Policy}, remark: " (out of sight)"}
		}
		if last := len(byAction) - 1; last >= 0 && byAction[last].actions[0] == p.Action &&
			byAction[last].remark == next.remark {
			byAction[last].resources = append(byAction[last].resources, p.Resource)
		} else {
			byAction = append(byAction, next)
		}
	}
	var merged []clause
	position := map[string]int{}
	for _, c := range byAction {
		key := strings.Join(c.resources, "\x00") + "\x00" + c.remark
		if i, isThere := position[key]; isThere {
			merged[i].actions = append(merged[i].actions, c.actions...)
		} else {
			position[key], merged = len(merged), append(merged, c)
		}
	}
	return merged
}

func (s speech) remarkOn(p eks.Permission) string {
	if p.Conditional {
		return " (for some requests)"
	}
	var kept []string
	for _, scope := range p.Except {
		switch {
		case scope.Resource == p.Resource:
			kept = append(kept, scope.Action)
		case scope.Action == p.Action:
			kept = append(kept, shortResource(scope.Resource))
		default:
			kept = append(kept, scope.Action+" on "+shortResource(scope.Resource))
		}
	}
	if len(kept) == 0 {
		return ""
	}
	const shown = 2
	return " (except " + s.names(kept, shown) + ")"
}

// shortResource leaves of an ARN what tells it from the others of its service.
func shortResource(resource string) string {
	if parsed, err := arn.Parse(resource); err == nil && parsed.Resource != "*" {
		return parsed.Resource
	}
	return resource
}
