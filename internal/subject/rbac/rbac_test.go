package rbac_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/rbac"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func ledgerIn(t *testing.T, name string, replace ...string) eks.AccessRow {
	t.Helper()
	rows := subjecttest.Case{Name: name, Replace: replace}.Model(t).Access
	return subjecttest.Find(t, rows, func(row eks.AccessRow) bool {
		return strings.HasSuffix(row.Principal, "/ledger")
	})
}

func TestWhatIsOutOfSightIsUnknown(t *testing.T) {
	secrets := rbac.Request{Verb: "get", Resource: "secrets", Namespace: "ledger"}
	for what, c := range map[string]struct {
		row  eks.AccessRow
		want fact.Answer
	}{
		"a policy on file": {ledgerIn(t, "scope-pattern-takes-in-kube-system"), fact.Yes},
		"a policy that is new": {
			ledgerIn(t, "scope-pattern-takes-in-kube-system", "AmazonEKSEditPolicy", "AmazonEKSLaterPolicy"),
			fact.Maybe,
		},
		"a role in sight": {ledgerIn(t, "ok-role-loses-a-verb"), fact.No},
		"a role from elsewhere": {
			ledgerIn(t, "ok-role-loses-a-verb", `"kind":"Role"`, `"kind":"ClusterRole"`), fact.Maybe,
		},
		"a role that is deleted": {ledgerIn(t, "role-renamed-under-a-literal-binding"), fact.No},
	} {
		got, _ := rbac.Best(secrets, c.row.RightsAfter, c.row.UnlistedAfter)
		subjecttest.Equal(t, what, got, c.want)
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
		answer := func(verb, group, resource string) fact.Answer {
			request := rbac.Request{Verb: verb, Group: group, Resource: resource, Namespace: "ledger"}
			got, _ := rbac.Best(request, row.RightsAfter)
			return got
		}
		escalate := answer("escalate", "rbac.authorization.k8s.io", "roles")
		got := fmt.Sprint(answer("get", "", "secrets"), answer("delete", "", "secrets"), escalate)
		subjecttest.Equal(t, policy, got, want)
	}
}

func TestAnEditedRoleSaysWhatItLoses(t *testing.T) {
	row := ledgerIn(t, "ok-role-loses-a-verb")
	subjecttest.Equal(t, "directions", fmt.Sprint(row.Gains, row.Loses), "false true")
	subjecttest.Equal(t, "lost", row.RightsAfter[0].Loses, []string{
		"patch deployments.apps", "patch deployments.apps/scale",
	})
}

func TestABindingToOneSessionIsInDoubt(t *testing.T) {
	bound := bindingOf("b", "", "ClusterRole", "cluster-admin", object{"kind": "User", "name": "dev:on-call"})
	rows := rowsOf([]object{bound}, []person{
		{username: "dev:{{SessionName}}"}, {username: "ops:{{SessionName}}"}, {username: "dev:on-call"},
	})
	for i, want := range []fact.Answer{fact.Maybe, fact.No, fact.Yes} {
		got, _ := rbac.Best(rbac.Request{Verb: "list", Resource: "nodes"}, rows[i].RightsAfter)
		subjecttest.Equal(t, rows[i].Principal, fmt.Sprint(got, rows[i].After == eks.Admin),
			fmt.Sprint(want, want == fact.Yes))
	}
}

func TestAnAssociationAloneGrantsNothingForCertain(t *testing.T) {
	rows := subjecttest.Case{Name: "policy-association-without-entry"}.Model(t).Access
	row := subjecttest.Find(t, rows, func(row eks.AccessRow) bool { return strings.HasSuffix(row.Principal, "/support") })
	answer, _ := rbac.Best(rbac.Request{Verb: "list", Resource: "pods", Namespace: "web"}, row.RightsAfter)
	subjecttest.Equal(t, "access", fmt.Sprint(row.BeforeVia, " ", row.After, " ", answer), "none unknown unknown")
}
