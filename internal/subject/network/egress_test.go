package network_test

import (
	"fmt"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

const (
	table     = "aws_route_table.private[1]"
	lostRoute = "aws_route.private_default[1]"
)

func fate(flow eks.Flow) string {
	text := fmt.Sprint(flow.Before, " to ", flow.After)
	if flow.SideRoutesOnly {
		text += ", side routes only"
	} else if flow.InDoubt {
		text += ", in doubt"
	}
	if flow.Carried {
		text += ", by " + flow.Cause.Address
	}
	return text
}

func TestWhatStandsInForALostDefaultRoute(t *testing.T) {
	route := func(action op.Action, destination, target string) func(*variant) {
		return func(v *variant) {
			v.add("aws_route.other", action, object{
				"route_table_id": v.id(table), "destination_cidr_block": destination, target: "x-1",
			})
		}
	}
	propagation := func(action op.Action) func(*variant) {
		return func(v *variant) {
			v.add("aws_vpn_gateway_route_propagation.vpn", action, object{
				"route_table_id": v.id(table), "vpn_gateway_id": "vgw-1",
			})
		}
	}
	const unseen, inDoubt = "open to unknown", "open to unknown, side routes only, by " + lostRoute
	for name, c := range map[string]struct {
		change func(*variant)
		want   string
	}{
		"nothing":                    {func(*variant) {}, "open to closed, by " + lostRoute},
		"a peer's range":             {route(op.None, "10.90.0.0/24", "vpc_peering_connection_id"), inDoubt},
		"everything to a peer":       {route(op.Create, "0.0.0.0/0", "vpc_peering_connection_id"), inDoubt},
		"a transit gateway's range":  {route(op.None, "10.0.0.0/8", "transit_gateway_id"), inDoubt},
		"everything through transit": {route(op.Create, "0.0.0.0/0", "transit_gateway_id"), unseen},
		"half through transit":       {route(op.Create, "0.0.0.0/1", "transit_gateway_id"), unseen},
		"an old prefix list":         {route(op.None, "pl-1", "transit_gateway_id"), doubtedBy + lostRoute},
		"an old half":                {route(op.None, "0.0.0.0/1", "transit_gateway_id"), unseen},
		"an old propagation":         {propagation(op.None), inDoubt},
		"a new propagation":          {propagation(op.Create), unseen},
		"a new inline propagation": {func(v *variant) {
			v.update(table, object{"propagating_vgws": []any{"vgw-1"}})
		}, unseen},
	} {
		v := vary(t, "default-route-lost-in-one-zone")
		c.change(v)
		subjecttest.Equal(t, name, fate(v.flow(eks.NodesToAWS)), c.want)
	}
}

func TestTheOnlyWayOutLedOutOfSight(t *testing.T) {
	v := vary(t, "default-route-lost-in-one-zone")
	v.set(table, object{"route": []any{}})
	v.set(lostRoute, object{"nat_gateway_id": "", "transit_gateway_id": "tgw-1"})
	subjecttest.Equal(t, "transit", fate(v.flow(eks.NodesToAWS)), "unknown to closed, by "+lostRoute)

	v.drop(lostRoute)
	v.set(table, object{"propagating_vgws": []any{"vgw-1"}})
	v.update(table, object{"propagating_vgws": []any{}})
	announced := &network.Listing[network.Route]{
		Owner: v.id(table), Whole: true, Items: []network.Route{{"0.0.0.0/0", network.Propagated, "vgw-1"}},
	}
	fact.Add(&v.live, fact.Change[network.Listing[network.Route]]{Resource: byEKS, Before: announced, After: announced})
	subjecttest.Equal(t, "propagation", fate(v.flow(eks.NodesToAWS)), "unknown to closed, by "+table)
}

func endpoint(service string) string { return fmt.Sprintf("aws_vpc_endpoint.interface[%q]", service) }

func associate(v *variant, action op.Action) {
	v.add("aws_eks_pod_identity_association.uploader", action, object{
		"cluster_name": "ingest", "namespace": "media", "service_account": "uploader",
		"role_arn": "arn:aws:iam::123456789012:role/uploader",
	})
}

func TestTheEndpointsThatNodesNeed(t *testing.T) {
	addProvider := func(v *variant) {
		issuer := v.find("aws_eks_cluster").Before.Get("identity", "oidc", "issuer").Text()
		v.add("aws_iam_openid_connect_provider.irsa", op.None, object{
			"url": issuer, "arn": "arn:aws:iam::123456789012:oidc-provider/x",
		})
	}
	for name, c := range map[string]struct {
		change func(*variant)
		want   []string
	}{
		"no roles for pods": {func(*variant) {}, []string{"ec2"}},
		"IRSA":              {addProvider, []string{"ec2", "sts"}},
		"Pod Identity":      {func(v *variant) { associate(v, op.None) }, []string{"ec2", "eks-auth"}},
		"Fargate": {func(v *variant) {
			associate(v, op.None)
			v.add("aws_eks_fargate_profile.all", op.None, object{
				"cluster_name": "ingest", "fargate_profile_name": "all",
				"pod_execution_role_arn": "arn:aws:iam::123456789012:role/pods",
				"subnet_ids":             []any{v.id("aws_subnet.private[1]")},
			})
			v.drop("aws_eks_node_group")
		}, nil},
	} {
		v := vary(t, "ok-nat-removed-endpoints-in-place")
		for _, service := range []string{"ec2", "sts", "eks-auth"} {
			v.drop(endpoint(service))
		}
		c.change(v)
		subjecttest.Equal(t, name, v.flow(eks.NodesToAWS).Lacks.Services, c.want)
	}
}

// isolated is a cluster that has had no way to the internet for some time, and lacks one endpoint.
func isolated(t *testing.T, lacking string) *variant {
	t.Helper()
	v := vary(t, "ok-nat-removed-endpoints-in-place")
	v.drop(lostRoute)
	v.set(table, object{"route": []any{}})
	v.drop(endpoint(lacking))
	return v
}

func TestOneMissingEndpointDoesNotHideTheLossOfAnother(t *testing.T) {
	v := isolated(t, "ec2")
	subjecttest.Equal(t, "as it is", fate(v.flow(eks.NodesToAWS)), "unknown to unknown")
	v.find(endpoint("ecr.api")).Action = op.Delete
	subjecttest.Equal(t, "without ECR", fate(v.flow(eks.NodesToAWS)), "open to closed, by "+endpoint("ecr.api"))
}

func TestTheFirstAssociationNeedsAnEndpoint(t *testing.T) {
	v := isolated(t, "eks-auth")
	associate(v, op.Create)
	flow := v.flow(eks.NodesToAWS)
	subjecttest.Equal(t, "flow", []string{fate(flow), flow.Cause.Address, flow.Lacks.NewNeed},
		[]string{"open to closed", "aws_eks_pod_identity_association.uploader", "eks-auth"})
}

func TestOnlyBuiltInPoolsLiveInTheClustersSubnets(t *testing.T) {
	for want, pools := range map[bool][]any{true: {"system"}, false: nil} {
		v := vary(t, "default-route-lost-in-one-zone")
		v.drop("aws_eks_node_group")
		v.set("aws_eks_cluster", object{"compute_config": []any{object{"enabled": true, "node_pools": pools}}})
		hasNodes := v.cluster().Flows[0].Kind != eks.OutsideToAPI
		subjecttest.Equal(t, fmt.Sprint("flows of nodes with ", pools), hasNodes, want)
	}
}

func TestEveryAddressOfANATGatewayIsAnExit(t *testing.T) {
	exits := func(v *variant) (found []string) {
		for _, exit := range v.cluster().Exits {
			found = append(found, fmt.Sprint(exit.PublicIP, " ", exit.New))
		}
		return found
	}
	v := vary(t, "new-cluster-allow-list-omits-nat")
	v.drop("aws_eip")
	v.set("aws_nat_gateway", object{"availability_mode": "regional"})
	v.find("aws_nat_gateway").After.Unknown = object{"id": true, "public_ip": true}
	subjecttest.Equal(t, "new and regional", exits(v), []string{" true"})

	v = vary(t, "ok-overlapping-rule-added")
	v.set("aws_nat_gateway", object{"availability_mode": "regional", "public_ip": ""})
	v.set("aws_nat_gateway", object{"regional_nat_gateway_address": []any{
		object{"public_ip": "198.51.100.1"}, object{"public_ip": "198.51.100.2"},
	}})
	subjecttest.Equal(t, "regional", exits(v), []string{"198.51.100.1 false", "198.51.100.2 false"})
	subjecttest.Equal(t, "addresses", v.cluster().NATAddresses, []string{"198.51.100.1", "198.51.100.2"})

	v = vary(t, "ok-overlapping-rule-added")
	v.set("aws_nat_gateway", object{"public_ip": "198.51.100.1"})
	v.add("aws_eip.second", op.None, object{"id": "eipalloc-2", "public_ip": "198.51.100.2"})
	v.update("aws_nat_gateway", object{"secondary_allocation_ids": []any{"eipalloc-2"}})
	subjecttest.Equal(t, "secondary", exits(v), []string{"198.51.100.1 false", "198.51.100.2 true"})
}

func TestTheDNSAttributesOfTheVPC(t *testing.T) {
	v := vary(t, "ok-nat-removed-endpoints-in-place")
	v.update("aws_vpc.", object{dnsSupport: false})
	var got []string
	for _, attribute := range v.cluster().VPCDNS {
		got = append(got, fmt.Sprint(attribute.Name, " ", attribute.Before, " ", attribute.After))
	}
	subjecttest.Equal(t, "attributes", got, []string{"enable_dns_support true false", "enable_dns_hostnames true true"})
}
