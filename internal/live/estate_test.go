package live_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// estateData is what lab/split records of lab/estates/plain.
const estateData = "testdata/estate/"

var estateUnits = []string{"network", "iam", "cluster", "contents"}

// estateObjects returns the managed objects of the four states, by their type.
func estateObjects(t *testing.T) map[string][]val.Value {
	t.Helper()
	objects := map[string][]val.Value{}
	for _, unit := range estateUnits {
		var state tfjson.State
		text, err := os.ReadFile(estateData + "states/" + unit + ".json")
		if err == nil {
			err = json.Unmarshal(text, &state)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range state.Values.RootModule.Resources {
			if r.Mode == tfjson.ManagedResourceMode {
				objects[r.Type] = append(objects[r.Type], val.Value{Data: r.AttributeValues})
			}
		}
	}
	return objects
}

// estate is the account that those states describe. Beside its cluster prod is one that shares nothing with it.
func estate(t *testing.T) *livetest.Cloud {
	t.Helper()
	objects := estateObjects(t)
	cluster, group := objects["aws_eks_cluster"][0], objects["aws_eks_node_group"][0]
	network, issuer := cluster.Get("vpc_config").Items()[0], objects["aws_iam_openid_connect_provider"][0]
	cloud := &livetest.Cloud{
		Clusters: []livetest.Cluster{{
			Name: "prod", Mode: eks.APIMode, Role: cluster.Get("role_arn").Text(),
			Entries: []livetest.Entry{
				{Principal: role(livetest.Caller), Policies: admin},
				{Principal: group.Get("node_role_arn").Text(), Type: "EC2_LINUX"},
			},
			NodeGroups:  map[string]string{"general": group.Get("node_role_arn").Text()},
			GroupFields: map[string]fields{"general": {"subnets": group.Get("subnet_ids").Data}},
			Objects: map[string][]fields{"serviceaccounts": {{
				"metadata": objects["kubernetes_service_account_v1"][0].Get("metadata").Items()[0].Data,
			}}},
			Fields: fields{
				"version":  cluster.Get("version").Data,
				"identity": fields{"oidc": fields{"issuer": "https://" + issuer.Get("url").Text()}},
				"encryptionConfig": []fields{
					{"provider": fields{"keyArn": objects["aws_kms_key"][0].Get("arn").Data}},
				},
				"resourcesVpcConfig": fields{
					"endpointPublicAccess": true, "vpcId": network.Get("vpc_id").Data,
					"subnetIds":              network.Get("subnet_ids").Data,
					"clusterSecurityGroupId": network.Get("cluster_security_group_id").Data,
				},
			},
		}, {Name: "other", Mode: eks.APIMode, Role: role("other-cluster")}},
		Audiences: map[string][]string{issuer.Get("url").Text(): {"sts.amazonaws.com"}},
		Trust:     map[string]string{}, EC2: estateNetwork(objects),
	}
	cloud.Add(role(livetest.Caller), role("other-cluster"))
	for _, r := range objects["aws_iam_role"] {
		cloud.Add(r.Get("arn").Text())
		cloud.Trust[r.Get("arn").Text()] = r.Get("assume_role_policy").Text()
	}
	return cloud
}

func estateNetwork(objects map[string][]val.Value) map[string]string {
	// item spells attributes as the elements that are given before each.
	item := func(object val.Value, inner string, pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if text := object.Get(pairs[i+1]).Text(); text != "" {
				inner += fmt.Sprintf("<%[1]s>%[2]s</%[1]s>", pairs[i], text)
			}
		}
		return "<item>" + inner + "</item>"
	}
	answers := map[string]string{}
	for _, subnet := range objects["aws_subnet"] {
		answers["DescribeSubnets"] += item(subnet, "", "subnetId", "id", "vpcId", "vpc_id", "cidrBlock", "cidr_block",
			"availabilityZone", "availability_zone")
	}
	for _, nat := range objects["aws_nat_gateway"] {
		answers["DescribeNatGateways"] += item(nat, "", "natGatewayId", "id", "subnetId", "subnet_id")
	}
	for _, table := range objects["aws_route_table"] {
		var routes, subnets strings.Builder
		for _, route := range append(table.Get("route").Items(), objects["aws_route"]...) {
			if owner := route.Get("route_table_id").Text(); owner == "" || owner == table.Get("id").Text() {
				routes.WriteString(item(route, "<destinationCidrBlock>0.0.0.0/0</destinationCidrBlock>",
					"gatewayId", "gateway_id", "natGatewayId", "nat_gateway_id"))
			}
		}
		for _, association := range objects["aws_route_table_association"] {
			if association.Get("route_table_id").Text() == table.Get("id").Text() {
				subnets.WriteString(item(association, "", "subnetId", "subnet_id"))
			}
		}
		answers["DescribeRouteTables"] += item(table,
			"<routeSet>"+routes.String()+"</routeSet><associationSet>"+subnets.String()+"</associationSet>",
			"routeTableId", "id", "vpcId", "vpc_id")
	}
	return answers
}

func checkEstate(t *testing.T, change string, options gate.Options) *report.Report {
	t.Helper()
	if options.Inputs == nil {
		options.Inputs = []string{estateData + "plans/" + change + ".json"}
	}
	return gate.Check(t.Context(), options)
}

func TestAChangeToOneStateIsJudgedWithTheAccountOrTheOtherStates(t *testing.T) {
	for change, want := range map[string][]string{
		"nat-gateway-removed":     {"error network-path-closed"},
		"key-disabled":            {"error kms-key-lost"},
		"node-policies-detached":  {"error role-policy-detached role/prod-node"},
		"cluster-trust-broken":    {"error role-trust-lost role/prod-cluster"},
		"node-trust-broken":       {"error role-trust-lost role/prod-node"},
		"irsa-trust-broken":       {"error workload-access-lost role/payments-api"},
		"ok-spare-subnet-removed": nil, "ok-other-role-retrusted": nil, "ok-node-group-may-grow": nil,
		"ok-namespace-relabelled": nil,
	} {
		t.Run(change, func(t *testing.T) {
			cloud, states := estate(t), []string{estateData + "states"}
			cloud.Start(t)
			for way, options := range map[string]gate.Options{
				"live": {Live: true}, "states": {States: states},
			} {
				equal(t, way, verdicts(checkEstate(t, change, options)), want)
			}
			equal(t, "clusters read in full", clustersReadInFull(cloud),
				map[bool][]string{true: {"prod"}}[change != "ok-other-role-retrusted"])
		})
	}
}
