package live_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/subject/teardown"
)

const orderlyTeardown = "teardown-service-goes-before-route"

// retiring serves the cluster of that case, with one network interface in a subnet that it destroys.
func retiring(t *testing.T, eni string, faults map[string]livetest.Fault) {
	t.Helper()
	subnet := fact.Gathered[teardown.Doomed](subjecttest.Case{Name: orderlyTeardown}.Run(t))[0].ID
	cloud := &livetest.Cloud{
		Clusters: []livetest.Cluster{{Name: "quay", Role: role("quay-plane")}}, Faults: faults,
		EC2: map[string]string{"DescribeNetworkInterfaces": fmt.Sprintf(
			"<item><networkInterfaceId>eni-1</networkInterfaceId><subnetId>%s</subnetId>%s</item>", subnet, eni)},
	}
	cloud.Add(role("quay-plane"), role("quay-nodes"))
	cloud.Start(t)
}

func obstacles(r *report.Report) (found []string) {
	for _, f := range r.Findings {
		if _, held, ok := strings.Cut(f.Message, "while it holds "); ok {
			found = append(found, string(f.Severity)+" "+held)
		}
	}
	return found
}

func TestWhatNoPlanRemovesFromASubnetIsNamed(t *testing.T) {
	const attached = "<attachment><instanceId>i-1</instanceId></attachment>"
	for eni, want := range map[string][]string{
		// The plan also removes a release, which may hold the first two.
		"<description>ELB app/k8s-argo-1f/50dc</description>": {"warning load balancer k8s-argo-1f"},
		attached + "<tagSet><item><key>karpenter.sh/nodepool</key><value>spot</value></item></tagSet>": {
			"warning Karpenter node i-1",
		},
		"<description>aws-K8S-i-1</description><status>available</status>": {"warning detached interface eni-1"},
		"<description>RDSNetworkInterface</description>":                   {"error database interface eni-1"},
		"<description>Amazon EKS quay</description>":                       nil,
		"<interfaceType>nat_gateway</interfaceType>":                       nil,
		attached: nil,
	} {
		t.Run("", func(t *testing.T) {
			retiring(t, eni, nil)
			r := check(t, orderlyTeardown, gate.Options{Live: true})
			equal(t, "problems", r.Problems, nil)
			equal(t, eni, obstacles(r), want)
		})
	}
}

func TestADestroyedSubnetIsNotPassedWithItsInterfacesUnread(t *testing.T) {
	retiring(t, "", map[string]livetest.Fault{"ec2:DescribeNetworkInterfaces": livetest.Deny})
	problems := strings.Join(check(t, orderlyTeardown, gate.Options{Live: true}).Problems, "\n")
	contains(t, problems, "list interfaces under live.skip")
	equal(t, "problems when skipped", check(t, orderlyTeardown, skipping(t, "interfaces")).Problems, nil)
}
