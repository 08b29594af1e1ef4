package rbac_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/domain/domaintest"
	"github.com/eksgate/eksgate/internal/domain/rbac"
	"github.com/eksgate/eksgate/internal/eks"
)

func ledgerIn(t *testing.T, name string, replace ...string) eks.AccessRow {
	t.Helper()
	rows := domaintest.Case{Name: name, Replace: replace}.Model(t).Access
	return domaintest.Find(t, rows, func(row eks.AccessRow) bool { return strings.HasSuffix(row.Principal, "/ledger") })
}

func TestWhatIsOutOfSightIsUnknown(t *testing.T) {
	secrets := rbac.Request{Verb: "get", Resource: "secrets", Namespace: "ledger"}
	for what, c := range map[string]struct {
		row  eks.AccessRow
		want rbac.Answer
	}{
		"a policy on file":       {ledgerIn(t, "scope-pattern-takes-in-kube-system"), rbac.Yes},
		"a policy that is new":   {ledgerIn(t, "scope-pattern-takes-in-kube-system", "AmazonEKSEditPolicy", "AmazonEKSLaterPolicy"), rbac.Maybe},
		"a role in sight":        {ledgerIn(t, "ok-role-loses-a-verb"), rbac.No},
		"a role from elsewhere":  {ledgerIn(t, "ok-role-loses-a-verb", `"kind":"Role"`, `"kind":"ClusterRole"`), rbac.Maybe},
		"a role that is deleted": {ledgerIn(t, "role-renamed-under-a-literal-binding"), rbac.No},
	} {
		got, _ := rbac.Best(secrets, c.row.RightsAfter, c.row.UnlistedAfter)
		domaintest.Equal(t, what, got, c.want)
	}
}

func TestAPolicyThatIsKnownInPartNeverSaysNo(t *testing.T) {
	for policy, want := range map[string]string{
		"AmazonEKSSecretReaderPolicy":         "yes unknown unknown",
		"AmazonEKSSecretAdminPolicy":          "yes yes unknown",
		"AWSBackupFullAccessPolicyForBackup":  "yes unknown unknown",
		"AWSBackupFullAccessPolicyForRestore": "yes unknown yes",
	} {
		row := ledgerIn(t, "scope-pattern-takes-in-kube-system", "AmazonEKSEditPolicy", policy)
		answer := func(verb, group, resource string) rbac.Answer {
			request := rbac.Request{Verb: verb, Group: group, Resource: resource, Namespace: "ledger"}
			got, _ := rbac.Best(request, row.RightsAfter)
			return got
		}
		escalate := answer("escalate", "rbac.authorization.k8s.io", "roles")
		got := fmt.Sprint(answer("get", "", "secrets"), answer("delete", "", "secrets"), escalate)
		domaintest.Equal(t, policy, got, want)
	}
}

func TestAnEditedRoleSaysWhatItLoses(t *testing.T) {
	row := ledgerIn(t, "ok-role-loses-a-verb")
	domaintest.Equal(t, "directions", fmt.Sprint(row.Gains, row.Loses), "false true")
	domaintest.Equal(t, "lost", row.RightsAfter[0].Loses, []string{"patch deployments.apps", "patch deployments.apps/scale"})
}

func TestABindingToOneSessionIsInDoubt(t *testing.T) {
	bound := bindingOf("b", "", "ClusterRole", "cluster-admin", object{"kind": "User", "name": "dev:on-call"})
	rows := rowsOf([]object{bound}, []person{{username: "dev:{{SessionName}}"}, {username: "ops:{{SessionName}}"}, {username: "dev:on-call"}})
	for i, want := range []rbac.Answer{rbac.Maybe, rbac.No, rbac.Yes} {
		got, _ := rbac.Best(rbac.Request{Verb: "list", Resource: "nodes"}, rows[i].RightsAfter)
		domaintest.Equal(t, rows[i].Principal, fmt.Sprint(got, rows[i].After == eks.Admin), fmt.Sprint(want, want == rbac.Yes))
	}
}
