package scenario

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

// changed returns the plan of a new cluster, with changes to its first resource of a type.
func changed(t *testing.T, resourceType string, changes constraint.Example) example {
	t.Helper()
	return exampleOf(t, constraint.Entry{Types: []string{resourceType}}, changes)
}

// only returns the plan with just the resources whose address passes.
func (e example) only(passes func(address string) bool) (plan object) {
	readJSON(e.t, writeFile(e.t, filepath.Join(e.t.TempDir(), "plan.json"), asJSON(e.plan)), &plan)
	visit(plan, func(node object) {
		for _, key := range []string{"resource_changes", "resources"} {
			if list, ok := node[key].([]any); ok {
				node[key] = slices.DeleteFunc(list, func(r any) bool {
					resource, _ := r.(object)
					address, isResource := resource["address"].(string)
					return isResource && !passes(address)
				})
			}
		}
	})
	return plan
}

func under(rule string, result *report.Report) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Rule != rule })
}

func refusedIn(t *testing.T, plan object) []finding.Finding {
	t.Helper()
	return under(constraint.DefaultRule, checkValue(t, gate.Options{}, plan))
}

func TestAllTheFaultsOfAResourceAreToldAtOnce(t *testing.T) {
	e := changed(t, "aws_eks_node_group", constraint.Example{
		"disk_size": 50, "scaling_config.min_size": 3, "node_group_name": "a.b", "labels": object{"k8s.io/a": "b"},
	})
	result := checkValue(t, gate.Options{}, e.plan)
	released, fresh := under("node-group-invalid", result), under(constraint.DefaultRule, result)
	if len(released) != 1 || len(released[0].Chain) != 2 || released[0].Fingerprint != released[0].Site() {
		t.Errorf("want both faults of the released rule under its one fingerprint, got %s", asJSON(released))
	}
	if len(fresh) != 2 || fresh[0].Fingerprint == fresh[1].Fingerprint {
		t.Errorf("want a fingerprint for each other fault, got %s", asJSON(fresh))
	}
}

func TestAConstraintFollowsALinkIntoAnotherPlan(t *testing.T) {
	isNetwork := func(address string) bool { return strings.HasPrefix(address, "aws_subnet.") }
	e, dir := changed(t, "aws_eks_node_group", constraint.Example{"aws_subnet.nodes.vpc_id": "vpc-0a1b2c3d"}), t.TempDir()
	cluster := writeFile(t, filepath.Join(dir, "cluster.json"), asJSON(e.only(func(a string) bool { return !isNetwork(a) })))
	network := writeFile(t, filepath.Join(dir, "network.json"), asJSON(e.only(isNetwork)))
	if found := under(constraint.DefaultRule, check(t, gate.Options{}, cluster)); len(found) > 0 {
		t.Errorf("with the subnets out of sight: %s", asJSON(found))
	}
	found := under(constraint.DefaultRule, check(t, gate.Options{}, cluster, network))
	if len(found) == 0 || !strings.Contains(asJSON(found[0]), "aws_subnet.nodes of vpc-0a1b2c3d") {
		t.Errorf("with their plan: %s", asJSON(found))
	}
}

func TestAPolicyWithNoClusterInSightIsJudgedOnlyIfItSpeaksOfEKS(t *testing.T) {
	for tag, want := range map[string]int{"karpenter.sh/nodepool": 1, "team": 0} {
		e := changed(t, "aws_iam_policy", constraint.Example{
			"policy.Statement.0.Sid":       object{"text_of": 6144.0},
			"policy.Statement.0.Condition": object{"StringLike": object{"aws:ResourceTag/" + tag: "*"}},
		})
		if found := refusedIn(t, e.only(func(a string) bool { return a == e.subject })); len(found) != want {
			t.Errorf("with the tag %s: %s", tag, asJSON(found))
		}
	}
}

// The source builds the policy around the ARN of a new key, which the plan does not know.
func TestAPolicyWithAnUnknownPartIsMeasuredByTheRest(t *testing.T) {
	const known = len(`{"Statement":[{"Action":"s3:GetObject","Effect":"Allow","Resource":"","Sid":""}],"Version":"2012-10-17"}`)
	for size, want := range map[int][]finding.Severity{6145: {finding.Error}, 6144: {finding.Warning}, 6000: nil} {
		c := checkoutOf(t, named("ok-one-of-everything-added"))
		main := filepath.Join(c.dir, "main.tf")
		writeFile(t, main, strings.Replace(string(readFile(t, main)), `Resource = "arn:aws:s3:::orders/*"`,
			`Resource = aws_kms_key.secrets.arn, Sid = "`+strings.Repeat("x", size-known)+`"`, 1))
		e := changed(t, "aws_iam_policy", nil)
		e.hide("policy")
		visit(e.plan["configuration"], func(node object) {
			if expressions, ok := node["expressions"].(object); ok && node["address"] == e.subject {
				expressions["policy"] = object{"references": []any{"aws_kms_key.secrets.arn", "aws_kms_key.secrets"}}
			}
		})
		var got []finding.Severity
		for _, f := range under(constraint.DefaultRule, checkValue(t, gate.Options{Source: c.dir}, e.plan)) {
			got = append(got, f.Severity)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %d known characters: got %v, want %v", size, got, want)
		}
	}
}

func TestWhiteSpaceDoesNotCountAndARolesInlinePoliciesCountTogether(t *testing.T) {
	spaced := changed(t, "aws_iam_policy", nil)
	_, change, _ := spaced.change("policy")
	change["after"].(object)["policy"] = change["after"].(object)["policy"].(string) + strings.Repeat(" \n", 6144)
	if found := refusedIn(t, spaced.plan); len(found) > 0 {
		t.Error(asJSON(found))
	}
	e := changed(t, "aws_iam_role_policy", constraint.Example{"policy.Statement.0.Sid": object{"text_of": 6000.0}})
	second := e.only(func(a string) bool { return a == e.subject })["resource_changes"].([]any)[0].(object)
	second["address"], second["change"].(object)["after"].(object)["name"] = "aws_iam_role_policy.second", "second"
	e.plan["resource_changes"] = append(e.plan["resource_changes"].([]any), second)
	if found := refusedIn(t, e.plan); len(found) != 2 || !strings.Contains(found[0].Message, "10,240") {
		t.Error(asJSON(found))
	}
}

func TestAVersionIsJudgedByThePlansOwnDate(t *testing.T) {
	for timestamp, want := range map[any]int{"2025-06-01T00:00:00Z": 0, "2026-12-01T00:00:00Z": 1, nil: 1} {
		e := changed(t, "aws_eks_cluster", constraint.Example{"version": "1.28"})
		e.plan["timestamp"] = timestamp
		if found := refusedIn(t, e.plan); len(found) != want {
			t.Errorf("planned at %v: %s", timestamp, asJSON(found))
		}
	}
}

func TestATemplateIsJudgedInTheVersionThatTheGroupNames(t *testing.T) {
	for version, want := range map[string]int{"2": 1, "$Latest": 1, "1": 0, "$Default": 0} {
		e := changed(t, "aws_eks_node_group", constraint.Example{
			"before.launch_template.version": "0", "launch_template.version": version,
			"aws_launch_template.apps.latest_version": 2, "aws_launch_template.apps.iam_instance_profile.name": "nodes",
		})
		if found := under("node-group-invalid", checkValue(t, gate.Options{}, e.plan)); len(found) != want {
			t.Errorf("at version %s: %s", version, asJSON(found))
		}
	}
}

// What AWS accepts can still do harm.
func TestAnAttributeThatOnlyAConstraintReadsIsNotJudged(t *testing.T) {
	e := changed(t, "aws_eks_cluster", constraint.Example{
		"before.version": "1.34", "remote_network_config.remote_node_networks.cidrs": []any{"10.9.0.0/16"},
	})
	if result := checkValue(t, gate.Options{}, e.plan); !strings.Contains(asJSON(result.Coverage), "remote_network_config") {
		t.Error(asJSON(result.Coverage))
	}
}

func TestTheRefusalsOfTheReleasedRulesKeepTheirWayOut(t *testing.T) {
	for name, wanted := range map[string][]string{
		"entry-with-system-masters": {
			"kubernetes_groups = []", "principal_arn = aws_eks_access_entry.oncall.principal_arn",
		},
		"entry-for-session-arn":                {"aws_iam_session_context.runner.issuer_arn"},
		"node-group-min-above-ignored-desired": {"aws eks update-nodegroup-config", "--scaling-config desiredSize="},
		"release-version-of-previous-minor":    {"belongs to 1.32", "has moved to 1.33"},
		"disk-size-beside-launch-template":     {"block_device_mappings"},
	} {
		said := asJSON(check(t, gate.Options{}, named(name).input()).Findings)
		for _, words := range wanted {
			if !strings.Contains(said, words) {
				t.Errorf("%s does not say %q: %s", name, words, said)
			}
		}
	}
	session := changed(t, "aws_eks_access_entry", constraint.Example{
		"principal_arn": "arn:aws:sts::123456789012:assumed-role/deployer/me",
	})
	if said := asJSON(checkValue(t, gate.Options{}, session.plan).Findings); !strings.Contains(said,
		"principal_arn = data.aws_iam_role.deployer.arn") {
		t.Error(said)
	}
}
