package scenario

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// modelOf returns the model of a case, once every resource of a type has been passed to edit, wherever it is listed.
func modelOf(t *testing.T, name, resourceType string, edit func(resource object)) *eks.Model {
	t.Helper()
	var plan object
	readJSON(t, filepath.Join(plansDir, name, "plan.json"), &plan)
	visit(plan, func(resource object) {
		if resource["type"] == resourceType && resource["mode"] != nil {
			edit(resource)
		}
	})
	text, err := json.Marshal(plan)
	if err != nil {
		t.Fatal(err)
	}
	facts, problems := gate.Model(t.Context(), gate.Options{Inputs: []string{"-"}, Stdin: bytes.NewReader(text)})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return facts
}

func TestAnUnknownAllowListIsToldOfAndTakenToStay(t *testing.T) {
	facts := modelOf(t, "ok-public-cidrs-widened", "aws_eks_cluster", func(resource object) {
		delete(resource, "expressions")
		if change, ok := resource["change"].(object); ok {
			delete(change["after"].(object)["vpc_config"].([]any)[0].(object), "public_access_cidrs")
			change["after_unknown"] = object{"vpc_config": []any{object{"public_access_cidrs": true}}}
		}
	})
	before, after := facts.Clusters[0].Before.PublicCIDRs, facts.Clusters[0].After.PublicCIDRs
	if len(facts.Unknowns) != 1 || len(after) == 0 || !slices.Equal(after, before) {
		t.Errorf("allows %q, with the unknowns %+v", after, facts.Unknowns)
	}
}

func TestNothingIsQuotedOfASensitiveTrustPolicy(t *testing.T) {
	for _, isSensitive := range []bool{false, true} {
		facts := modelOf(t, "pod-identity-trust-limited-to-another-namespace", "aws_iam_role", func(resource object) {
			if change, ok := resource["change"].(object); ok {
				change["after_sensitive"] = object{"assume_role_policy": isSensitive}
			}
		})
		workloads := facts.Clusters[0].Workloads
		i := slices.IndexFunc(workloads, func(w eks.Workload) bool { return w.After.Link == eks.TrustLink })
		if i < 0 || (workloads[i].After.WrongSubject+workloads[i].After.FailedKey == "") != isSensitive {
			t.Errorf("sensitive %v: got %s", isSensitive, asJSON(workloads))
		}
	}
}

func TestAnAddonWithARoleOfItsOwnDoesNotBorrowTheNodes(t *testing.T) {
	for role, borrowers := range map[string]int{"": 1, "arn:aws:iam::123456789012:role/ebs": 0} {
		facts := modelOf(t, "al2023-group-cuts-ebs-driver-from-node-role", "aws_eks_addon", func(resource object) {
			visit(resource, func(values object) {
				if values["addon_name"] == "aws-ebs-csi-driver" {
					values["service_account_role_arn"] = role
				}
			})
		})
		if got := facts.Clusters[0].NodeRoleUsers; len(got) != borrowers {
			t.Errorf("with the role %q: got %s", role, asJSON(got))
		}
	}
}

func TestARightThatIsLostWithItsRoleIsLaidAtThatRole(t *testing.T) {
	var culprits []op.Action
	for _, p := range modelOf(t, "role-renamed-under-a-literal-binding", "", func(object) {}).Clusters[0].Principals {
		for _, lost := range p.LostRights {
			culprits = append(culprits, lost.Culprit.Action)
		}
	}
	if len(culprits) == 0 || slices.Contains(culprits, op.None) {
		t.Errorf("the culprits do %v", culprits)
	}
}

func TestAFailedRunBlocksThoughTheRuleThatExplainsItIsOff(t *testing.T) {
	log := filepath.Join(plansDir, "provider-data-source-version-bump", "plan.log")
	for rule, errors := range map[string]int{"provider-config-unknown": 1, finding.RunFailed: 0} {
		found := check(t, configured(t, "rules: {"+rule+": off}"), log).Findings
		if len(rulesOf(found, finding.Error)) != errors {
			t.Errorf("without %s: got %s", rule, asJSON(found))
		}
	}
}

func TestOnlyAFolderWithoutRulesPassesForALibrary(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "main.rego"), "package main\ndeny contains input.plan.name\ntest_it if true\n")
	if _, problems := gate.Test(t.Context(), gate.Options{Policies: []string{dir}}); len(problems) == 0 {
		t.Error("a policy that cannot be loaded passed its tests")
	}
}
