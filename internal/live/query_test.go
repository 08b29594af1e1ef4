package live_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/query"
	"github.com/eksgate/eksgate/internal/report"
)

const issuer = "oidc.eks.us-east-1.amazonaws.com/id/PROD"

func bindingOf(namespace, clusterRole, group string) fields {
	return fields{
		"metadata": fields{"name": group, "namespace": namespace},
		"roleRef":  fields{"kind": "ClusterRole", "name": clusterRole},
		"subjects": []fields{{"kind": "Group", "name": group}},
	}
}

func annotated(name, roleName string) fields {
	return fields{
		"metadata": fields{
			"name": name, "namespace": "web", "annotations": fields{"eks.amazonaws.com/role-arn": role(roleName)},
		},
	}
}

// troubled has a stale entry, a misspelt group, a scope on no namespace, and pods of which only one gets its role.
func troubled() *livetest.Cloud {
	cloud := healthy()
	prod := &cloud.Clusters[0]
	prod.Entries = append(prod.Entries,
		livetest.Entry{Principal: role("stale"), Policies: admin}, livetest.Entry{
			Principal: role("typo"), Groups: []string{"webb"},
		},
		livetest.Entry{Principal: role("web"), Groups: []string{"web"}},
		livetest.Entry{
			Principal: role("scoped"), Policies: []string{"AmazonEKSEditPolicy"}, Namespaces: []string{"gone"},
		})
	prod.Objects["namespaces"] = []fields{{"metadata": fields{"name": "web"}}}
	prod.Objects["rolebindings"] = []fields{
		bindingOf("web", "view", "a"), bindingOf("web", "view", "b"), bindingOf("web", "edit", "web"),
	}
	prod.Objects["serviceaccounts"] = []fields{
		annotated("api", "api"), annotated("worker", "api"), annotated("cron", "deleted"),
	}
	cloud.Add(role("stale"), role("typo"), role("web"), role("scoped"), role("api"))
	cloud.Created[role("stale")] = livetest.EntriesMade.Add(time.Hour)
	cloud.Audiences = map[string][]string{issuer: {"sts.amazonaws.com"}}
	cloud.Trust = map[string]string{role(
		"api"): fmt.Sprintf(`{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
		"Principal": {"Federated": "arn:aws:iam::%s:oidc-provider/%s"}, "Condition": {"StringEquals": {"%[2]s:sub": "system:serviceaccount:web:api"}}}}`, livetest.Account, issuer)}
	return cloud
}

func why(t *testing.T, name string) string {
	t.Helper()
	result, problems := gate.Why(t.Context(), gate.Options{Live: true}, name)
	var out strings.Builder
	if len(problems) > 0 || report.WriteAnswers(&out, result, report.AnswerStyle{Chains: true}) != nil {
		t.Fatal(problems)
	}
	return out.String()
}

func whoReadsSecrets(t *testing.T, options gate.Options) (map[string]string, []string) {
	t.Helper()
	question, _ := query.ParseQuestion("get", "secret", "web")
	result, problems := gate.WhoCan(t.Context(), options, question)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	answers := map[string]string{}
	for _, answer := range result.Answers {
		answers[answer.Principal] = answer.After
	}
	return answers, result.Notes
}

func TestWhyMarksTheBrokenLink(t *testing.T) {
	troubled().Start(t)
	contains(t, why(t, "arn:aws:sts::"+livetest.Account+":assumed-role/stale/me"), "prod: no",
		"BROKEN its access entry is stale")
	contains(t, why(t, "TYPO"), "prod: no", "BROKEN no binding in sight names its group webb",
		"nearest bound group is web")
	contains(t, why(t, "role/scoped"), "prod: no",
		"BROKEN it has AmazonEKSEditPolicy on namespace gone, but there is no such namespace")
	contains(t, why(t, role("stranger")), "prod: no", "BROKEN no access entry or row")
	contains(t, why(t, "web"), "prod: yes", "group web has edit on namespace web")
	contains(t, why(t, "web/worker"), "prod: no", "BROKEN the role trusts system:serviceaccount:web:api",
		"fix: have the role trust")
}

func TestWhoCanReadsEveryPageOfBindings(t *testing.T) {
	troubled().Start(t)
	answers, _ := whoReadsSecrets(t, gate.Options{Live: true})
	equal(t, "answers", answers, map[string]string{role("oncall"): "yes", role("teams/ops"): "yes", role("web"): "yes"})
}

func TestWithRBACSkippedTheAnswerIsUnknown(t *testing.T) {
	troubled().Start(t)
	options := skipping(t, "rbac")
	answers, notes := whoReadsSecrets(t, options)
	equal(t, "answers", []string{answers[role("web")], answers[role("oncall")], answers[role("stale")]},
		[]string{"unknown", "yes", ""})
	contains(t, strings.Join(notes, "\n"), "live.skip leaves out the roles, bindings and namespaces on cluster prod")
	result, _ := gate.Why(t.Context(), options, "typo")
	equal(t, "why", result.Answers[0].After, "unknown")
}

func TestAnAuditFindsThePodsThatHaveNoRole(t *testing.T) {
	troubled().Start(t)
	result, roles := gate.Audit(t.Context(), gate.Options{}), map[string]string{}
	for _, row := range result.Workloads {
		roles[row.ServiceAccount] = row.After
	}
	equal(t, "roles", roles, map[string]string{
		"api": role("api"), "worker": "none", "cron": "none", "uploader": role("pods"),
	})
	contains(t, said(result), "error: pods of web/cron cannot get role/deleted",
		"error: pods of web/worker cannot get role/api")
}

func TestAnIssuerWithoutItsProviderGivesNoRole(t *testing.T) {
	cloud := troubled()
	cloud.Audiences = nil
	cloud.Start(t)
	contains(t, why(t, "web/api"), "BROKEN IAM has no OIDC provider")
}
