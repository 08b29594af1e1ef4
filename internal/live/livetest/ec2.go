package livetest

import (
	"fmt"
	"net/http"
	"strings"
)

var ec2Lists = map[string]string{
	"DescribeSecurityGroups": "securityGroupInfo", "DescribeSubnets": "subnetSet",
	"DescribeRouteTables": "routeTableSet",
	"DescribeNatGateways": "natGatewaySet", "DescribeVpcEndpoints": "vpcEndpointSet",
	"DescribeLaunchTemplateVersions": "launchTemplateVersionSet", "DescribeNetworkInterfaces": "networkInterfaceSet",
}

func isEC2(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Authorization"), "/ec2/aws4_request")
}

func (c *Cloud) serveEC2(w http.ResponseWriter, r *http.Request) {
	if action := r.FormValue("Action"); !c.intercept(w, r, "ec2:"+action, "*") {
		fmt.Fprintf(w, "<%[1]sResponse><%[2]s>%[3]s</%[2]s></%[1]sResponse>", action, ec2Lists[action], c.EC2[action])
	}
}
