package teardown_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	st "github.com/eksgate/eksgate/internal/subject/subjecttest"
)

// destroys returns when the lab saw each destroy of a case start and end.
func destroys(t *testing.T, name string) map[string][2]int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(st.Case{Name: name}.Dir(), "order.txt"))
	if err != nil {
		t.Fatal(err)
	}
	spans := map[string][2]int{}
	for line := range strings.Lines(string(text)) {
		var span [2]int
		var address string
		if _, err := fmt.Sscanf(line, "%d %d destroy %s", &span[0], &span[1], &address); err != nil {
			t.Fatalf("%s: %q: %v", name, line, err)
		}
		spans[address] = span
	}
	return spans
}

func observed(t *testing.T, name, dependent, prerequisite string) eks.Timing {
	t.Helper()
	spans := destroys(t, name)
	switch a, b := spans[dependent], spans[prerequisite]; {
	case a[0] == 0 || b[0] == 0:
		t.Fatalf("%s did not destroy both %s and %s", name, dependent, prerequisite)
	case a[1] < b[0]:
		return eks.Earlier
	case b[1] < a[0]:
		return eks.Later
	}
	return eks.Racing
}

// In each hazard Terraform did start on the prerequisite before the dependent had gone, and in its twin it waited.
func TestTheOrderThatIsClaimedIsTheOneThatTerraformTook(t *testing.T) {
	for _, test := range []struct {
		hazard, twin            string
		kind                    eks.PrerequisiteKind
		dependent, prerequisite string
		claim                   eks.Timing
	}{
		{
			"teardown-controller-goes-before-ingress", "teardown-ingress-goes-before-controller", eks.NeedsController,
			"kubernetes_ingress_v1.shop", "helm_release.load_balancers", eks.Later,
		},
		{
			"karpenter-removal-races-its-pool", "ok-karpenter-removed-after-its-pool", eks.NeedsController,
			"kubernetes_manifest.pool", "helm_release.karpenter", eks.Racing,
		},
		{
			"teardown-controller-policy-races-ingress", "teardown-ingress-goes-before-controller-policy",
			eks.NeedsPermissions, "kubernetes_ingress_v1.shop", "aws_iam_role_policy.load_balancers", eks.Racing,
		},
		{
			"teardown-nodes-race-release", "teardown-release-goes-before-nodes", eks.NeedsNodes,
			"helm_release.monitoring", "aws_eks_node_group.system", eks.Racing,
		},
		{
			"teardown-route-races-service", "teardown-service-goes-before-route", eks.NeedsWayOut,
			"kubernetes_service_v1.gateway", "aws_route.out", eks.Racing,
		},
		{
			"teardown-own-access-races-objects", "teardown-objects-go-before-own-access", eks.NeedsAccess,
			"kubernetes_config_map_v1.settings", "aws_eks_access_policy_association.ci", eks.Racing,
		},
	} {
		for _, source := range []bool{false, true} {
			found := st.Case{Name: test.hazard, Source: source}.Cluster(t).Prerequisites
			if len(found) != 1 || len(found[0].Dependents) != 1 {
				t.Fatalf("%s: got %+v", test.hazard, found)
			}
			p, dependent := found[0], found[0].Dependents[0]
			isNamed := slices.ContainsFunc(p.Resources, func(r eks.Resource) bool { return r.Address == test.prerequisite })
			if p.Kind != test.kind || !isNamed || dependent.Address != test.dependent || dependent.Timing != test.claim {
				t.Errorf("%s: got %+v", test.hazard, p)
			}
			st.Equal(t, test.twin, st.Case{Name: test.twin, Source: source}.Cluster(t).Prerequisites, nil)
		}
		took := observed(t, test.hazard, test.dependent, test.prerequisite)
		if took == eks.Earlier || test.claim == eks.Later && took != eks.Later {
			t.Errorf("%s: claimed %s, and Terraform took %s", test.hazard, test.claim, took)
		}
		st.Equal(t, test.twin, observed(t, test.twin, test.dependent, test.prerequisite), eks.Earlier)
	}
}

func TestWhatDoesNotNeedTheControllerOrANodeIsLeftOut(t *testing.T) {
	for name, c := range map[string]st.Case{
		"an Ingress of another class": {Name: "teardown-controller-goes-before-ingress", Replace: []string{`"alb"`, `"nginx"`}},
		"a Service that Kubernetes itself serves": {
			Name: "teardown-route-races-service", Replace: []string{`"external"`, `"nlb"`, "aws-load-balancer-controller", "x"},
		},
		"a release without hooks": {
			Name: "teardown-nodes-race-release", Replace: []string{`"disable_webhooks":false`, `"disable_webhooks":true`},
		},
	} {
		st.Equal(t, name, c.Cluster(t).Prerequisites, nil)
	}
}

func TestAReleaseHasALoadBalancerByItsValues(t *testing.T) {
	for values, want := range map[string]string{
		`grafana: {ingress: {enabled: true, ingressClassName: alb}}`:           "load balancer",
		`ingress: {annotations: {alb.ingress.kubernetes.io/scheme: internal}}`: "load balancer",
		`grafana: {ingress: {enabled: false, ingressClassName: alb}}`:          "",
		`grafana: {enabled: false, ingress: {ingressClassName: alb}}`:          "",
	} {
		c := st.Case{Name: "teardown-nodes-race-release", Replace: []string{`"values":null`, `"values":["` + values + `"]`}}
		st.Equal(t, values, c.Cluster(t).Prerequisites[0].Dependents[0].Makes, want)
	}
}

func TestWithNoKnownRunnerEveryAdminIsTakenForIt(t *testing.T) {
	unknown := []string{"aws_caller_identity", "aws_other_identity"}
	found := st.Case{Name: "teardown-own-access-races-objects", Replace: unknown}.Cluster(t).Prerequisites
	if len(found) != 1 || !found[0].Presumed {
		t.Errorf("got %+v", found)
	}
	const creator = `"bootstrap_cluster_creator_admin_permissions":`
	withCreator := st.Case{Name: "teardown-own-access-races-objects", Replace: append(unknown, creator+"false", creator+"true")}
	st.Equal(t, "where the creator is an admin", withCreator.Cluster(t).Prerequisites, nil)
}
