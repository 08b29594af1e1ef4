package scenario

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

// quiet returns a case's plan as it would be with nothing to change.
func quiet(t *testing.T, name string) object {
	t.Helper()
	var plan object
	readJSON(t, filepath.Join(plansDir, name), &plan)
	return unchanged(plan)
}

// changing gives the first resource of a type an action, and edits its values after the apply.
func changing(t *testing.T, plan object, resourceType, action string, edit func(before, after object)) object {
	t.Helper()
	for _, item := range plan["resource_changes"].([]any) {
		if resource := item.(object); resource["type"] == resourceType && resource["mode"] == "managed" {
			change := resource["change"].(object)
			var after object
			readJSON(t, writeFile(t, filepath.Join(t.TempDir(), "copy"), asJSON(change["before"])), &after)
			edit(change["before"].(object), after)
			change["actions"], change["after"] = []any{action}, after
			return plan
		}
	}
	t.Fatalf("the plan has no %s", resourceType)
	return nil
}

// retyped turns the first resource of a type into one of another, which the plan deletes.
func retyped(t *testing.T, plan object, from, to string) object {
	t.Helper()
	var text string
	for _, item := range changing(t, plan, from, "delete", func(_, _ object) {})["resource_changes"].([]any) {
		if resource := item.(object); resource["type"] == from && text == "" {
			text = strings.ReplaceAll(asJSON(resource), from, to)
			resource["change"].(object)["actions"] = []any{"no-op"}
		}
	}
	var added object
	readJSON(t, writeFile(t, filepath.Join(t.TempDir(), "copy"), text), &added)
	plan["resource_changes"] = append(plan["resource_changes"].([]any), added)
	return plan
}

func first(blocks any) object { return blocks.([]any)[0].(object) }

func TestCoverageOfOneChange(t *testing.T) {
	const (
		whole     = "launch-template-displaces-cluster-group/plan.json"
		network   = "units-subnet-and-disk-key-go-under-nodes/plans/base/tfplan.json"
		roles     = "units-node-role-renamed-in-another-state/plans/iam/tfplan.json"
		judged    = "judged"
		unrelated = "unrelated"
	)
	set := func(name, resourceType, attribute string, value any) object {
		return changing(t, quiet(t, name), resourceType, "update", func(_, after object) { after[attribute] = value })
	}
	deleting := func(name, resourceType string) object {
		return changing(t, quiet(t, name), resourceType, "delete", func(_, _ object) {})
	}
	rules := func(before, after []any) object {
		return changing(t, quiet(t, network), "aws_security_group", "update", func(was, is object) {
			was["ingress"], is["ingress"] = before, after
		})
	}
	https, ssh := object{"from_port": 443, "protocol": "tcp"}, object{"from_port": 22, "protocol": "tcp"}
	trust := func(edit func(string) string) object {
		return changing(t, quiet(t, roles), "aws_iam_role", "update", func(_, after object) {
			after["assume_role_policy"] = edit(after["assume_role_policy"].(string))
		})
	}
	for name, c := range map[string]struct {
		plan object
		want string
	}{
		"an attribute that is read":    {set(whole, "aws_eks_cluster", "version", "1.34"), judged},
		"a harmless one":               {set(whole, "aws_iam_role", "description", "new"), judged},
		"tags":                         {set(whole, "aws_subnet", "tags", object{"team": "web"}), judged},
		"one of a later provider":      {set(whole, "aws_eks_cluster", "later", "on"), "later of aws_eks_cluster"},
		"a map, whose keys stay quiet": {set(whole, "aws_subnet", "later", object{"key": 1}), "read later of aws_subnet"},
		"one within a block that is partly read": {
			changing(t, quiet(t, whole), "aws_eks_cluster", "update", func(_, after object) {
				first(after["vpc_config"])["later"] = true
			}), "vpc_config.later of",
		},
		"an unknown type on the nodes' route table": {
			retyped(t, quiet(t, whole), "aws_route", "aws_later_route"), "does not read aws_later_route",
		},
		"a database that names the same table": {retyped(t, quiet(t, whole), "aws_route", "aws_db_route"), unrelated},
		"a subnet with no cluster in sight":    {deleting(network, "aws_subnet"), "no cluster is in sight"},
		"a key that is disabled there":         {set(network, "aws_kms_key", "is_enabled", false), "no cluster"},
		"a discovery tag that goes there":      {set(network, "aws_subnet", "tags", object{}), "no cluster"},
		"another tag there":                    {set(network, "aws_vpc", "tags", object{"team": "web"}), unrelated},
		"a rule that is added there":           {rules([]any{https}, []any{ssh, https}), unrelated},
		"a rule that goes there":               {rules([]any{ssh, https}, []any{https}), "no cluster"},
		"a trust policy that gains an action": {trust(func(policy string) string {
			return strings.Replace(policy, `"sts:AssumeRole"`, `["sts:TagSession","sts:AssumeRole"]`, 1)
		}), unrelated},
		"one that gains a condition": {trust(func(policy string) string {
			return strings.Replace(policy, `"Effect"`, `"Condition":{"Bool":{"aws:SecureTransport":"true"}},"Effect"`, 1)
		}), "no cluster"},
	} {
		got := checkValue(t, gate.Options{}, c.plan).Coverage
		outcome := map[bool]string{true: judged, false: unrelated}[got.Judged == 1]
		if len(got.NotJudged) > 0 {
			outcome = "not: " + got.NotJudged[0].Reason
		}
		isPlain := c.want == judged || c.want == unrelated
		if got.Changes != 1 || isPlain && outcome != c.want || !isPlain && !strings.Contains(outcome, c.want) {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}

func TestANodeRoleWhoseGroupIsOutOfSightIsNotUnrelated(t *testing.T) {
	plan := changing(t, quiet(t, "launch-template-displaces-cluster-group/plan.json"), "aws_eks_node_group", "no-op",
		func(_, _ object) {})
	delete(plan, "prior_state")
	plan["resource_changes"] = slices.DeleteFunc(plan["resource_changes"].([]any), func(item any) bool {
		resource := item.(object)
		if resource["address"] == "aws_iam_role.nodes" {
			resource["change"].(object)["actions"] = []any{"delete"}
		}
		return resource["type"] == "aws_eks_node_group"
	})
	got := checkValue(t, gate.Options{}, plan).Coverage.NotJudged
	if len(got) != 1 || !strings.Contains(got[0].Reason, "made for EKS") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatWasNotJudgedIsToldAndMakesNoComment(t *testing.T) {
	plans := filepath.Join(plansDir, "units-subnet-and-disk-key-go-under-nodes/plans")
	alone := check(t, gate.Options{}, filepath.Join(plans, "base"))
	if got := alone.Headline(); got != "passed (0 changes judged, 2 not judged)" || alone.Noteworthy() {
		t.Errorf("the headline is %q, and noteworthy is %t", got, alone.Noteworthy())
	}
	var text strings.Builder
	if err := report.WriteText(&text, alone, false); err != nil {
		t.Fatal(err)
	}
	for _, shown := range []string{text.String(), report.Markdown(alone, report.MarkdownOptions{})} {
		if strings.Count(shown, "no cluster is in sight") != 1 || !strings.Contains(shown, "aws_kms_key.disks") {
			t.Errorf("the changes are not listed under one reason:\n%s", shown)
		}
	}
	if diff := cmp.Diff(eks.Coverage{Changes: 2, Judged: 2}, check(t, gate.Options{}, plans).Coverage); diff != "" {
		t.Errorf("beside the cluster's plan: %s", diff)
	}
}
