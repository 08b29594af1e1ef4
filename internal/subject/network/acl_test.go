package network_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// troubles lists the kinds of flow that are closed or in doubt, each with its cause.
func troubles(v *variant) string {
	var found []string
	for _, flow := range v.cluster().Flows {
		switch {
		case flow.InDoubt:
			found = append(found, fmt.Sprint(flow.Kind, "? ", flow.Cause.Address))
		case flow.After == eks.Closed && flow.Before != eks.Closed:
			found = append(found, fmt.Sprint(flow.Kind, " ", flow.Cause.Address))
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(found))), "; ")
}

// guardedBy is a cluster whose private and public subnets have had a tight ACL each for some time.
func guardedBy(t testing.TB) *variant {
	t.Helper()
	v := vary(t, "ok-tight-network-acls-added")
	for _, r := range v.Resources {
		if r.Action != op.Create {
			continue
		}
		acl := "acl-" + r.Name
		r.After.Unknown = nil
		r.After = with(r.After, object{"id": acl, "network_acl_id": acl})
		r.Action, r.Before = op.None, r.After
	}
	v.set("aws_default_network_acl", object{"vpc_id": v.id("aws_vpc.")})
	return v
}

func aclRule(acl, name string) string { return fmt.Sprintf("aws_network_acl_rule.%s[%q]", acl, name) }

func denying(number float64, cidr string, port float64) object {
	return object{
		"network_acl_id": "acl-private", "rule_number": number, "rule_action": "deny", "protocol": "tcp",
		"cidr_block": cidr, "from_port": port, "to_port": port,
	}
}

func TestWhatANetworkACLShuts(t *testing.T) {
	const added = "aws_network_acl_rule.added"
	remove := func(address string) func(*variant) {
		return func(v *variant) { v.find(address).Action = op.Delete }
	}
	add := func(rule object) func(*variant) { return func(v *variant) { v.add(added, op.Create, rule) } }
	toAWS := func(cause string) string { return "nodes-to-aws " + cause }
	for name, c := range map[string]struct {
		change func(*variant)
		want   string
	}{
		"nothing":                    {func(*variant) {}, ""},
		"HTTPS out":                  {remove(aclRule("private", "out_https")), toAWS(aclRule("private", "out_https"))},
		"replies in":                 {remove(aclRule("private", "in_replies")), toAWS(aclRule("private", "in_replies"))},
		"the way to the gateway":     {remove(aclRule("public", "in_vpc")), toAWS(aclRule("public", "in_vpc"))},
		"the way back from it":       {remove(aclRule("public", "out_vpc")), toAWS(aclRule("public", "out_vpc"))},
		"a denial goes":              {remove(aclRule("private", "in_no_rdp")), ""},
		"a denial that comes first":  {add(denying(50, "0.0.0.0/0", 10250)), "api-to-kubelet " + added},
		"a denial that comes second": {add(denying(150, "0.0.0.0/0", 10250)), ""},
		"a denial of half a subnet":  {add(denying(50, "10.40.0.0/21", 10250)), "api-to-kubelet? " + added},
		"a denial of one host":       {add(denying(50, "10.40.0.7/32", 10250)), ""},
		"only Linux's ports for the gateway": {func(v *variant) {
			v.update(aclRule("public", "in_replies"), object{"from_port": 32768.0})
		}, toAWS(aclRule("public", "in_replies"))},
		"only Linux's ports for the nodes": {func(v *variant) {
			v.update(aclRule("private", "in_replies"), object{"from_port": 32768.0})
		}, ""},
		"back to a default ACL with no rules": {
			remove("aws_network_acl_association.public[0]"), "nodes-to-aws? aws_network_acl_association.public[0]",
		},
		"back to one that is out of sight": {func(v *variant) {
			v.drop("aws_default_network_acl")
			v.find("aws_network_acl_association.public[0]").Action = op.Delete
		}, ""},
		"what seems shut today hides no other loss": {func(v *variant) {
			v.drop(aclRule("private", "out_https"))
			v.find("aws_nat_gateway").Action = op.Delete
		}, toAWS("aws_nat_gateway.main")},
		"new nodes meet an old fault": {func(v *variant) {
			v.drop(aclRule("private", "out_https"))
			v.find("aws_eks_node_group").Action = op.Create
		}, toAWS("aws_eks_node_group.general")},
	} {
		v := guardedBy(t)
		c.change(v)
		subjecttest.Equal(t, name, troubles(v), c.want)
	}
}

func TestAdoptingTheDefaultACLEmptiesIt(t *testing.T) {
	v := vary(t, "ok-tight-network-acls-added")
	v.Resources = slices.DeleteFunc(v.Resources, func(r *planparse.Resource) bool {
		return strings.HasPrefix(r.Type, "aws_network_acl")
	})
	subjecttest.Equal(t, "in doubt", strings.Contains(troubles(v), "nodes-to-api? aws_default_network_acl.closed"), true)
}

func BenchmarkACLRules(b *testing.B) {
	for _, rules := range []int{1000, 10000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) {
			v := guardedBy(b)
			for i := range rules {
				v.add(fmt.Sprint("aws_network_acl_rule.r", i), op.Create,
					denying(50, fmt.Sprintf("198.18.%d.%d/32", i/256, i%256), 443))
			}
			for b.Loop() {
				v.cluster()
			}
		})
	}
}
