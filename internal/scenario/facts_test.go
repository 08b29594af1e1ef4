package scenario

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// modelOf returns the model of a case, once every resource of a type has been passed to edit, wherever it is listed.
func modelOf(t *testing.T, name, resourceType string, edit func(resource object)) *eks.Model {
	t.Helper()
	return modelAfter(t, name, func(node object) {
		if node["type"] == resourceType && node["mode"] != nil {
			edit(node)
		}
	})
}

// modelAfter returns the model of a case, once every object in its plan has been passed to edit.
func modelAfter(t *testing.T, name string, edit func(node object)) *eks.Model {
	t.Helper()
	var plan object
	readJSON(t, filepath.Join(plansDir, name, "plan.json"), &plan)
	visit(plan, edit)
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

func TestAScopeWhoseNamespaceIsInThePlanIsNotVacant(t *testing.T) {
	var scopes []string
	for _, row := range modelAfter(t, "scope-mistyped-beside-its-namespace", func(object) {}).Access {
		for _, right := range row.RightsAfter {
			if !right.Vacant {
				scopes = append(scopes, right.Scope)
			}
		}
	}
	if !slices.Contains(scopes, "search") {
		t.Errorf("only %q hold a namespace", scopes)
	}
}

func TestAProvidersOwnHostOverrulesWhatItsObjectsDependOn(t *testing.T) {
	facts := modelAfter(t, "aws-auth-data-resource-deleted", func(node object) {
		if node["name"] == "kubernetes" && node["full_name"] != nil {
			node["expressions"] = object{"host": object{"constant_value": "https://other.eks.amazonaws.com"}}
		}
	})
	i := slices.IndexFunc(facts.Clusters, func(c eks.Cluster) bool { return c.Address != "" })
	if facts.Providers[0].Cluster == facts.Clusters[i].ID {
		t.Errorf("it reaches %s", facts.Providers[0].Cluster)
	}
}

func TestAGroupHasNoOrderToAClusterThatIsOnlyRead(t *testing.T) {
	facts := modelOf(t, "upgrade-leaves-nodes-four-minors-behind", "aws_eks_cluster", func(resource object) {
		resource["mode"], resource["address"] = "data", "data."+resource["address"].(string)
		if change, ok := resource["change"].(object); ok {
			change["actions"], change["before"] = []any{"read"}, nil
		}
	})
	if got := facts.Clusters[0].NodeGroups[0].ToCluster; got != eks.NoTiming {
		t.Errorf("got %q", got)
	}
}

func TestEKSAddsItsRowToAnAWSAuthThatWasCreatedFirst(t *testing.T) {
	facts := modelAfter(t, "ok-first-apply-aws-auth-before-node-group", func(node object) {
		change, isChange := node["change"].(object)
		if isChange && strings.HasPrefix(node["type"].(string), "kubernetes_config_map") {
			change["after"].(object)["data"], change["after_unknown"] = object{"mapRoles": "[]"}, object{}
		}
	})
	if !slices.ContainsFunc(facts.Access, func(row eks.AccessRow) bool { return row.After == eks.Node }) {
		t.Errorf("got %s", asJSON(facts.Access))
	}
}

func TestAPrefixListWhoseEntriesChangeElsewhereIsNotKnown(t *testing.T) {
	doing := func(action, resourceType string, values object) object {
		return object{
			"address": resourceType + ".nodes", "mode": "managed", "type": resourceType, "name": "nodes",
			"change": object{"actions": []any{action}, "before": values, "after": values},
		}
	}
	list := object{"id": "pl-0a1b2c3d", "entry": []any{object{"cidr": "192.0.2.0/24"}}}
	for action, isClosed := range map[string]bool{"no-op": true, "update": false} {
		facts := modelAfter(t, "api-rule-narrowed-to-one-subnet", func(node object) {
			if changes, ok := node["resource_changes"].([]any); ok {
				node["resource_changes"] = append(changes, doing("no-op", "aws_ec2_managed_prefix_list", list),
					doing(action, "aws_ec2_managed_prefix_list_entry", object{}))
			}
			actions, _ := node["actions"].([]any)
			after, _ := node["after"].(object)
			switch {
			case slices.Contains(actions, any("no-op")):
			case after["cidr_blocks"] != nil:
				after["cidr_blocks"], after["prefix_list_ids"] = nil, []any{list["id"]}
			case after["cidr_ipv4"] != nil:
				after["cidr_ipv4"], after["prefix_list_id"] = nil, list["id"]
			}
		})
		closes := func(flow eks.Flow) bool { return flow.Before != eks.Closed && flow.After == eks.Closed }
		if slices.ContainsFunc(facts.Clusters[0].Flows, closes) != isClosed {
			t.Errorf("%s: got %s", action, asJSON(facts.Clusters[0].Flows))
		}
	}
}
