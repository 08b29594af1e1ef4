package live_test

import (
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func TestARollIsHeldAgainstLiveBudgetsAndFreeAddresses(t *testing.T) {
	budget := func(name string, allowed, pods int) fields {
		return fields{
			"metadata": fields{"namespace": "shop", "name": name},
			"status": fields{
				"disruptionsAllowed": allowed, "expectedPods": pods, "desiredHealthy": pods, "currentHealthy": pods,
			},
		}
	}
	plan := subjecttest.Case{Name: "ok-routine-roll"}.Run(t)[0]
	id := fact.Objects[compute.Group](plan)[0].Before.Subnets.List[0]
	cloud := &livetest.Cloud{Clusters: []livetest.Cluster{{
		Name: "ledger", Role: role("ledger-cluster"), Mode: eks.APIMode,
		Fields: fields{"resourcesVpcConfig": fields{"endpointPublicAccess": true, "vpcId": "vpc-1"}},
		Objects: map[string][]fields{
			"poddisruptionbudgets": {budget("cart", 0, 1), budget("web", 1, 3), budget("retired", 0, 0)},
		},
	}}, EC2: map[string]string{"DescribeSubnets": "<item><subnetId>" + id + "</subnetId>" +
		"<cidrBlock>10.60.0.0/20</cidrBlock><availableIpAddressCount>7</availableIpAddressCount></item>"}}
	cloud.Add(role("ledger-cluster"))
	cloud.Add(role("ledger-nodes"))
	cloud.Start(t)
	got := said(check(t, "ok-routine-roll", gate.Options{Live: true}))
	contains(t, got, "stops at the first pod of disruption budget shop/cart")
	contains(t, got, id+" has 7 free, and about 50 are needed")
	if strings.Contains(got, "shop/web") || strings.Contains(got, "shop/retired") {
		t.Errorf("a budget that stops nothing is named:\n%s", got)
	}
}
