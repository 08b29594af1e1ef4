package migrate_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/migrate"
)

func TestRefersToWhatTheRootModuleCanReach(t *testing.T) {
	r := run(t, recorded("two-clusters-nested-aws-auth"), false)
	r.has(
		"cluster_name = module.juniper.name principal_arn = aws_iam_role.fleet_admin.arn",
		"cluster_name = module.larch.name principal_arn = module.larch.deployer_role_arn",
		"principal_arn = aws_iam_user.backup.arn",
		// No output gives this role.
		`principal_arn = "`+account+
			`role/larch-support"`, "give the arn of module.larch.module.support.aws_iam_role.main an output",
	)
}

func TestNamesStayText(t *testing.T) {
	const odd = "${file(\"x\")} %{ if true }\"\\\nresource \"a\" \"b\" {}"
	for _, forModule := range []bool{false, true} {
		r := run(t,
			withRows(t, strandsRows, row("role/x", odd, odd), row("role/refused", "x", "system:"+odd)), forModule)
		arguments := map[string]string{}
		if forModule {
			entries, diags := r.body.Attributes["access_entries"].Expr.Value(nil)
			if diags.HasErrors() || len(r.body.Blocks) > 0 {
				t.Fatalf("%v\n%s", diags, r.code)
			}
			arguments["user_name"] = entries.GetAttr("x").GetAttr("user_name").AsString()
			arguments["group"] = entries.GetAttr("x").GetAttr("kubernetes_groups").AsValueSlice()[0].AsString()
		} else {
			name, nameDiags := r.body.Blocks[0].Body.Attributes["user_name"].Expr.Value(nil)
			groups, groupDiags := r.body.Blocks[0].Body.Attributes["kubernetes_groups"].Expr.Value(nil)
			if nameDiags.HasErrors() || groupDiags.HasErrors() || len(r.body.Blocks) != 1 {
				t.Fatalf("%v %v\n%s", nameDiags, groupDiags, r.code)
			}
			arguments["user_name"], arguments["group"] = name.AsString(), groups.AsValueSlice()[0].AsString()
		}
		for argument, got := range arguments {
			if got != odd {
				t.Errorf("%s is %q", argument, got)
			}
		}
	}
}

func TestLabelsNeverCollide(t *testing.T) {
	rows := setKey("mapRoles",
		encode([]object{row("role/a-b", "x", "g"), row("role/a.b", "x", "g"), row("role/a_b", "x", "g")}))
	taken := merged("address", "aws_eks_access_entry.ops", object{
		"address": "aws_eks_access_entry.prod_a_b", "name": "prod_a_b",
	})
	r := run(t, edited(t, strandsRows, func(o object) { rows(o); taken(o) }), false)
	r.has(`"prod_a_b_2"`, `"prod_a_b_3"`, `"prod_a_b_4"`)
	r.lacks(`"prod_a_b"`)

	run(t, withRows(t, strandsRows, row("role/1st", "x", "g")), true).has("entry_1st = {")
}

func TestEntriesFollowTheProviderAndRegionOfTheirCluster(t *testing.T) {
	r := run(t, edited(t, strandsRows, func(o object) {
		if providers, isConfig := o["provider_config"].(object); isConfig {
			providers["aws.east"] = object{
				"name": "aws", "alias": "east", "full_name": "registry.terraform.io/hashicorp/aws",
			}
		}
		if expressions, isBlock := o["expressions"].(object); isBlock && o["type"] == "aws_eks_cluster" {
			o["provider_config_key"], expressions["region"] = "aws.east", object{"constant_value": "us-east-1"}
		}
	}), false)
	r.has(`"prod_developers" { provider = aws.east region = "us-east-1" cluster_name`)
	run(t, recorded(strandsRows), false).lacks("provider =", "region =")
}

func TestSaysWhichRootModuleTheCodeIsFor(t *testing.T) {
	r := run(t, gate.Options{
		Inputs: []string{filepath.Join(plans, "units-api-mode-strands-rows-of-another-state", "plans")},
	}, false)
	r.has("eks/tfplan.json.", "cluster_name = aws_eks_cluster.main.name")
}

func TestModuleArgument(t *testing.T) {
	options := recorded("two-clusters-nested-aws-auth")
	migrations, roots, _ := gate.Migrate(t.Context(), options)
	if _, err := migrate.Write(migrations, roots, true); !errors.Is(err, migrate.ErrSeveralClusters) {
		t.Errorf("two clusters in one argument: %v", err)
	}
	run(t, recorded("config-map-cluster-unchanged"), true).has(
		"Put this in module.k8s",
		`alder_workers = { principal_arn = module.workers.role_arn type = "EC2_LINUX" }`,
		`policy_associations = { clusteradmin = { policy_arn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy" access_scope = { type = "cluster" }`,
	)
}

func TestEveryRecordedPlanGivesCleanCode(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(plans, "*", "plan.json"))
	if len(files) == 0 {
		t.Fatal("no plans")
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file))
		t.Run(name, func(t *testing.T) { run(t, recorded(name), false).lacks(`"(sensitive`, `(new)"`, `"unknown"`) })
	}
}
