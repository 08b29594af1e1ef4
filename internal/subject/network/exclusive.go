package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
)

const (
	exclusiveType   = "aws_vpc_security_group_rules_exclusive"
	ruleIDAttribute = "security_group_rule_id"
)

// exclusiveList names, by their IDs, the only rules that a group may have in one direction.
type exclusiveList struct {
	owner string
	ids   fact.IDs
}

// namedRule is a standalone rule that holds one permission, and so has an ID.
type namedRule struct {
	owner, id string
	Permission
}

func readExclusiveLists(rd *reading.Reader, rules map[reading.Side]*Listing[Permission]) {
	for _, direction := range []eks.Part{eks.Ingress, eks.Egress} {
		reading.Record(rd, rd.Managed(exclusiveType), func(s reading.Side) *exclusiveList {
			group := s.ID(cluster.GroupTypes, "security_group_id")
			if group == "" {
				return nil
			}
			return &exclusiveList{RulesOf(group, direction), s.IDs(ruleTypes, string(direction)+"_rule_ids")}
		})
	}
	reading.Record(rd, rd.Managed(ruleTypes...), func(s reading.Side) *namedRule {
		rule, id := rules[s], s.Text(ruleIDAttribute)
		if id == "" || len(rule.Items) != 1 {
			return nil
		}
		return &namedRule{rule.Owner, id, rule.Items[0]}
	})
}

// enforceExclusiveLists enters what those lists revoke. Destroying one revokes nothing.
func (t *topology) enforceExclusiveLists(run fact.Run) {
	lists := fact.Everywhere[exclusiveList](run)
	if len(lists) == 0 {
		return
	}
	named := map[string][]*namedRule{}
	for _, change := range fact.Everywhere[namedRule](run) {
		if rule := change.After; rule != nil {
			named[rule.owner] = append(named[rule.owner], rule)
		}
	}
	for _, change := range lists {
		if change.After == nil || change.Action == op.Forget {
			continue
		}
		rules := t.rules.list(change.After.owner)
		rules.exclusive = &change.Resource
		if !change.After.ids.Partial {
			enforce(change, rules, named[change.After.owner])
		}
	}
}

// enforce spares a rule whose ID is not known, unless every ID on the list is seen to be another rule's.
func enforce(change fact.Change[exclusiveList], rules *list[Permission], named []*namedRule) {
	ids := change.After.ids.List
	isListed, strangers := map[Permission]bool{}, slices.Clone(ids)
	for _, rule := range named {
		isListed[rule.Permission] = isListed[rule.Permission] || slices.Contains(ids, rule.id)
		strangers = slices.DeleteFunc(strangers, func(id string) bool { return id == rule.id })
	}
	for _, e := range rules.entries {
		listed, hasID := isListed[e.item]
		e.isUnlisted = !listed && (hasID || len(strangers) == 0)
		if e.isUnlisted && change.Action != op.None && e.isThere(before) && len(e.revokers) == 0 {
			e.revokers = append(e.revokers, claim{change.Resource, true})
		}
	}
}
