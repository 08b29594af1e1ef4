package network_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func TestAnEndpointWithPrivateDNSTakesTheTraffic(t *testing.T) {
	const api, dkr = `aws_vpc_endpoint.registry["ecr.api"]`, `aws_vpc_endpoint.registry["ecr.dkr"]`
	for name, c := range map[string]struct {
		fields object
		want   string
	}{
		"a group that admits nobody": {object{"security_group_ids": []any{"sg-1"}}, "nodes-to-aws " + api},
		"a group out of sight":       {object{"security_group_ids": []any{"sg-2"}}, ""},
		"the default group":          {object{}, "nodes-to-aws? " + api},
		"no private DNS":             {object{"security_group_ids": []any{"sg-1"}, "private_dns_enabled": false}, ""},
		"a service that nodes do not need": {
			object{"security_group_ids": []any{"sg-1"}, "service_name": "com.amazonaws.us-east-1.sqs"}, "",
		},
	} {
		v := vary(t, "ok-registry-endpoint-admits-vpc")
		fields := object{"id": "vpce-1"}
		for _, argument := range []string{"vpc_id", "service_name", "vpc_endpoint_type", "private_dns_enabled"} {
			fields[argument] = v.find(api).After.Get(argument).Data
		}
		v.drop(api)
		v.drop(dkr)
		v.add("aws_security_group.closed", op.None, object{"id": "sg-1", "ingress": []any{}, "egress": []any{}})
		v.add(api, op.Create, fields)
		v.set(api, c.fields)
		subjecttest.Equal(t, name, troubles(v), c.want)
	}
}

func TestTheRuleOfAnEndpointGoesWhileTheNATStays(t *testing.T) {
	const rule = ingressRuleType + ".endpoints"
	for action, want := range map[op.Action]string{op.None: "", op.Delete: "nodes-to-aws " + rule} {
		v := connected(t)
		v.add("aws_security_group.endpoints", op.None, object{"id": "sg-1", "ingress": []any{}, "egress": []any{}})
		v.add("aws_vpc_endpoint.ec2", op.None, object{
			"id": "vpce-1", "vpc_id": v.id("aws_vpc."), "service_name": "com.amazonaws.us-east-1.ec2",
			"vpc_endpoint_type": "Interface", "private_dns_enabled": true, "security_group_ids": []any{"sg-1"},
		})
		v.add(rule, action, object{"security_group_id": "sg-1", "cidr_ipv4": "10.0.0.0/8", "ip_protocol": "-1"})
		subjecttest.Equal(t, string(action), troubles(v), want)
	}
}
