package network_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

const (
	silent       = "open to unknown"
	doubtedBy    = "open to unknown, in doubt, by "
	associations = "aws_route_table_association."
)

func TestASubnetLosesItsRouteTable(t *testing.T) {
	const own, table = associations + "private[1]", "aws_route_table.private"
	for name, c := range map[string]struct {
		change func(*variant)
		want   string
	}{
		"for the main one": {func(*variant) {}, doubtedBy + own},
		"for one in another state": {func(v *variant) {
			v.add(associations+"shared", op.Create, object{
				"subnet_id": v.id("aws_subnet.private[1]"), "route_table_id": "rtb-shared",
			})
		}, silent},
		"for a new main one": {func(v *variant) {
			v.add("aws_main_route_table_association.main", op.Create, object{
				"vpc_id": v.id("aws_vpc."), "route_table_id": "rtb-shared",
			})
		}, silent},
		"which becomes the main one": {func(v *variant) {
			v.add("aws_main_route_table_association.main", op.Create, object{
				"vpc_id": v.id("aws_vpc."), "route_table_id": v.id(table),
			})
		}, "open to open"},
		"that led to a transit gateway": {func(v *variant) {
			v.set(table, object{"route": []any{object{"cidr_block": "0.0.0.0/0", "transit_gateway_id": "tgw-1"}}})
		}, "unknown to unknown, in doubt, by " + own},
	} {
		v := vary(t, "private-route-associations-destroyed")
		c.change(v)
		subjecttest.Equal(t, name, fate(v.flow(eks.NodesToAWS)), c.want)
	}
}

// connected is a cluster whose nodes all leave through a NAT gateway, in a plan that changes nothing.
func connected(t *testing.T) *variant {
	t.Helper()
	v := vary(t, "default-route-lost-in-one-zone")
	v.keep(lostRoute)
	return v
}

func TestTheWayOutPassesOutOfSight(t *testing.T) {
	const public = associations + "public"
	toGateway := func(v *variant) {
		v.update(lostRoute, object{"nat_gateway_id": "", "gateway_id": v.id("aws_internet_gateway")})
	}
	withTemplate := func(v *variant, asks string) {
		v.add("aws_launch_template.nodes", op.None, object{
			"id": "lt-1", "network_interfaces": []any{object{"associate_public_ip_address": asks}},
		})
		v.set("aws_eks_node_group", object{"launch_template": []any{object{"id": "lt-1", "version": "$Latest"}}})
	}
	for name, c := range map[string]struct {
		change func(*variant)
		want   string
	}{
		"nothing changes": {func(*variant) {}, "open to open"},
		"a route of a table in another state goes": {func(v *variant) {
			v.find(lostRoute).Action = op.Delete
			v.drop(table)
		}, doubtedBy + lostRoute},
		"the gateway's subnet loses its table": {func(v *variant) {
			v.find(public).Action = op.Delete
		}, doubtedBy + connected(t).find(public).Address},
		"the gateway's table was never in sight": {func(v *variant) { v.drop(public) }, "open to open"},
		"straight out, with no address in sight": {func(v *variant) {
			toGateway(v)
			withTemplate(v, "")
		}, doubtedBy + lostRoute},
		"straight out, with an address": {func(v *variant) {
			toGateway(v)
			withTemplate(v, "true")
		}, "open to open"},
	} {
		v := connected(t)
		c.change(v)
		subjecttest.Equal(t, name, fate(v.flow(eks.NodesToAWS)), c.want)
	}
}

func TestAnEndpointLosesItsName(t *testing.T) {
	for zone, want := range map[string]string{
		"internal.example.com": doubtedBy + endpoint("ecr.api"), "api.ecr.us-east-1.amazonaws.com": silent,
	} {
		v := isolated(t, "sts")
		v.update(endpoint("ecr.api"), object{"private_dns_enabled": false})
		v.add("aws_route53_zone.own", op.Create, object{"name": zone})
		subjecttest.Equal(t, zone, fate(v.flow(eks.NodesToAWS)), want)
	}
}

func TestARuleGoesFromAGroupInAnotherState(t *testing.T) {
	const lost = ingressRuleType + ".dns"
	byRange := func(action op.Action) func(*variant) {
		return func(v *variant) {
			v.add(ingressRuleType+".range", action, object{
				"security_group_id": v.find(lost).Before.Get("security_group_id").Text(), "prefix_list_id": "pl-1",
				"ip_protocol": "udp", "from_port": 53.0, "to_port": 53.0,
			})
		}
	}
	for name, c := range map[string]struct {
		change func(*variant)
		want   string
	}{
		"alone":                             {func(*variant) {}, doubtedBy + lost},
		"beside an old one of unseen reach": {byRange(op.None), doubtedBy + lost},
		"for a new one of unseen reach":     {byRange(op.Create), silent},
		"while the nodes get another group": {func(v *variant) {
			groups := v.find("aws_launch_template").Before.Get("vpc_security_group_ids").Data.([]any)
			v.update("aws_launch_template", object{"vpc_security_group_ids": append([]any{"sg-1"}, groups...)})
			v.update("aws_eks_node_group", object{"launch_template": []any{
				object{"id": v.id("aws_launch_template"), "version": "$Latest"},
			}})
		}, silent},
	} {
		v := vary(t, "dns-udp-rule-deleted")
		v.drop("aws_security_group.nodes")
		c.change(v)
		subjecttest.Equal(t, name, fate(v.flow(eks.DNS)), c.want)
	}
}
