package live_test

import (
	"os"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/query"
)

const (
	ownPolicy = "arn:aws:iam::" + livetest.Account + ":policy/own"
	limit     = "arn:aws:iam::" + livetest.Account + ":policy/limit"
	// readOnly is in the built-in table, with another text than the account has here.
	readOnly = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"
)

func allowing(actions ...string) string {
	return `{"Statement": {"Effect": "Allow", "Resource": "*", "Action": ["` + strings.Join(actions, `", "`) + `"]}}`
}

func withPolicies(cloud *livetest.Cloud) *livetest.Cloud {
	cloud.Attached = map[string][]string{ownPolicy: {"node", "api"}, readOnly: {"api"}}
	cloud.Policies = map[string]string{
		ownPolicy: allowing("sqs:*", "sns:Publish"), readOnly: allowing("s3:NewAction"), limit: allowing("s3:*", "sqs:*", "ssm:*"),
	}
	cloud.Inline = map[string]map[string]string{
		"node": {"a": allowing("ec2:Describe*")}, "api": {"a": allowing("ec2:Describe*"), "b": allowing("ssm:GetParameter")},
	}
	cloud.Boundaries = map[string]string{role("api"): limit}
	return cloud
}

func TestCanReadsTheRealDocumentsOfOneRole(t *testing.T) {
	cloud := withPolicies(troubled())
	cloud.Start(t)
	for action, want := range map[string]string{
		"sqs:SendMessage": "yes", "ssm:GetParameter": "yes", "s3:NewAction": "yes", "s3:GetObject": "no", "sns:Publish": "no",
	} {
		for _, who := range []string{"web/api", role("api")} {
			result, problems := gate.Can(t.Context(), gate.Options{Live: true}, query.Call{Who: who, Action: action})
			if len(problems) > 0 {
				t.Fatal(problems)
			}
			equal(t, who+" can "+action, result.Answers[0].After, want)
		}
	}
	for _, call := range cloud.Calls("iam:ListRolePolicies") {
		equal(t, "the role whose policies were read", call.Resource, role("api"))
	}
}

func TestCanHasNoAnswerWithoutThePolicies(t *testing.T) {
	cloud := withPolicies(troubled())
	cloud.Faults = map[string]livetest.Fault{"iam:GetPolicyVersion": livetest.Deny}
	cloud.Start(t)
	result, problems := gate.Can(t.Context(), gate.Options{Live: true}, query.Call{Who: "web/api", Action: "s3:GetObject"})
	if result != nil || !strings.Contains(strings.Join(problems, "\n"), "list policies under live.skip") {
		t.Errorf("got %v and %q", result, problems)
	}
}

func TestAnAuditReadsNoPolicy(t *testing.T) {
	cloud := withPolicies(troubled())
	cloud.Start(t)
	gate.Audit(t.Context(), gate.Options{Live: true})
	if len(cloud.Calls("iam:GetRole")) == 0 || len(cloud.Calls("iam:ListAttachedRolePolicies")) > 0 {
		t.Errorf("calls: %v", cloud.Calls(""))
	}
}

// The plan detaches the nodes' ECR policy, and their role has another whose text no plan holds.
func TestTheAccountSettlesAPolicyOfAnotherState(t *testing.T) {
	const worker = `"arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"`
	text, err := os.ReadFile("../../testdata/plans/exclusive-attachments-omit-the-registry-policy/plan.json")
	if err != nil {
		t.Fatal(err)
	}
	plan := writeFile(t, "plan.json", strings.ReplaceAll(string(text), worker, `"`+ownPolicy+`"`))
	level := func(options gate.Options) (severity finding.Severity) {
		options.Inputs = []string{plan}
		result := gate.Check(t.Context(), options)
		equal(t, "problems", result.Problems, nil)
		for _, f := range result.Findings {
			if f.Rule == "role-policy-detached" {
				severity = f.Severity
			}
		}
		return severity
	}
	equal(t, "by the plan alone", level(gate.Options{}), finding.Warning)
	for text, want := range map[string]finding.Severity{allowing("*"): "", allowing("ec2:*", "eks-auth:*"): finding.Error} {
		cloud := &livetest.Cloud{
			Clusters: []livetest.Cluster{{Name: "larch", Mode: eks.APIMode, Role: role("larch-cluster")}},
			Policies: map[string]string{ownPolicy: text},
		}
		cloud.Add(role("larch-cluster"), role("larch-node"))
		cloud.Start(t)
		equal(t, "with "+text, level(gate.Options{Live: true}), want)
	}
}
