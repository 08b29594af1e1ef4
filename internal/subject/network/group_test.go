package network_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func conflicts(v *variant) (found []string) {
	for _, c := range v.cluster().RuleConflicts {
		text := fmt.Sprint(c.Kind, " ", c.Address, " ", c.Other.Address, " ", c.Exclusive, " ", c.Presumed)
		found = append(found, text)
	}
	return found
}

func TestASourceGroupCountsBesideAPrefixList(t *testing.T) {
	const only = "aws_security_group_rule.nodes_to_api"
	v := vary(t, "only-api-rule-replaced")
	v.set(only, object{"prefix_list_ids": []any{"pl-1"}})
	v.find(only).Action = op.Delete
	subjecttest.Equal(t, "flow", fate(v.flow(eks.NodesToAPI)), "open to closed, by "+only)
}

func TestAnExclusiveListRevokesWhatItOmits(t *testing.T) {
	const rule, list = ingressRuleType + ".", exclusiveType + ".nodes"
	erased := []string{"erased " + list + " " + rule + "dns true false"}
	for name, c := range map[string]struct {
		action           op.Action
		hasDNS, stranger bool
		keepsResource    bool
		want             eks.FlowState
		conflicts        []string
	}{
		"all listed":                  {op.Create, true, false, true, eks.Open, nil},
		"one omitted":                 {op.Create, false, false, true, eks.Closed, erased},
		"omitted beside a strange ID": {op.Create, false, true, true, eks.Closed, erased},
		"made by hand":                {op.Create, false, false, false, eks.Closed, nil},
		"perhaps the strange ID":      {op.Create, false, true, false, eks.Open, nil},
		"the list is destroyed":       {op.Delete, false, false, true, eks.Open, nil},
	} {
		v := vary(t, "dns-udp-rule-deleted")
		ids := []any{v.id(rule + "kubelet"), v.id(rule + "tcp_between_nodes")}
		if c.hasDNS {
			ids = append(ids, v.id(rule+"dns"))
		}
		if c.stranger {
			ids = append(ids, "sgr-1")
		}
		v.find(rule + "dns").Action = op.None
		if !c.keepsResource {
			v.drop(rule + "dns")
		}
		v.add(list, c.action, object{
			"security_group_id": v.id("aws_security_group.nodes"),
			"ingress_rule_ids":  ids, "egress_rule_ids": []any{v.id(egressRuleType)},
		})
		subjecttest.Equal(t, name, v.flow(eks.DNS).After, c.want)
		subjecttest.Equal(t, name, conflicts(v), c.conflicts)
	}
}

func TestANewRuleThatAnExclusiveListOmits(t *testing.T) {
	const added, list = "aws_security_group_rule.kubelet_only", exclusiveType + ".nodes"
	v := vary(t, "ok-overlapping-rule-added")
	v.add(list, op.None, object{
		"security_group_id": v.find(added).After.Get("security_group_id").Text(), "ingress_rule_ids": []any{"sgr-1"},
	})
	subjecttest.Equal(t, "conflicts", conflicts(v), []string{"mixed " + added + " " + list + " true false"})
}

func TestTheOwnGroupMayHaveARuleOutToItself(t *testing.T) {
	v := vary(t, "default-route-lost-in-one-zone")
	own := v.find("aws_eks_cluster").Before.Get("vpc_config", "cluster_security_group_id").Text()
	v.add(egressRuleType+".efa", op.Create, object{
		"security_group_id": own, "referenced_security_group_id": own, "ip_protocol": "-1",
	})
	subjecttest.Equal(t, "unread", conflicts(v), []string{"duplicate " + egressRuleType + ".efa  false true"})

	for _, direction := range []eks.Part{eks.Ingress, eks.Egress} {
		read := &network.Listing[network.Permission]{Owner: network.RulesOf(own, direction), Whole: true}
		fact.Add(&v.live, fact.Change[network.Listing[network.Permission]]{Resource: byEKS, Before: read, After: read})
	}
	subjecttest.Equal(t, "seen to lack it", conflicts(v), nil)
}

// The new rule lets DNS out to one subnet only, so the nodes in the other must stay a target of their own.
func TestNodesThatARuleTellsApartAreEachFollowed(t *testing.T) {
	for _, kept := range []string{"aws_subnet.private[0]", "aws_subnet.private[1]"} {
		v := vary(t, "dns-udp-rule-deleted")
		v.find(ingressRuleType + ".dns").Action = op.None
		second := *v.find("aws_eks_node_group")
		second.Address += "2"
		second.Before = with(second.Before, object{
			"node_group_name": "second", "subnet_ids": []any{v.id("aws_subnet.private[1]")},
		})
		second.After = second.Before
		v.set("aws_eks_node_group", object{"subnet_ids": []any{v.id("aws_subnet.private[0]")}})
		v.Resources = append(v.Resources, &second)
		v.update(egressRuleType, object{"cidr_ipv4": v.find(kept).Before.Get("cidr_block").Text()})
		dns := slices.DeleteFunc(v.cluster().Flows, func(flow eks.Flow) bool {
			return flow.Kind != eks.DNS || flow.After != eks.Closed
		})
		subjecttest.Equal(t, "closed flows with "+kept, len(dns), 4)
	}
}
