package migrate_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
)

const (
	nodeName     = "system:node:{{EC2PrivateDNSName}}"
	clusterAdmin = `policy_arn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy" access_scope { type = "cluster" }`
)

func TestEachRowGetsAnEqualEntry(t *testing.T) {
	for name, test := range map[string]struct {
		row  object
		want string
	}{
		"admin": {row("role/sre", "sre", "system:masters"), `prod_sre.principal_arn ` + clusterAdmin},
		"groups": {
			row("role/dev", "dev:{{SessionName}}", "a", "b"),
			`user_name = "dev:{{SessionName}}" kubernetes_groups = ["a", "b"] }`,
		},
		"linux": {row("role/n", nodeName, "system:bootstrappers", "system:nodes"), `role/n" type = "EC2_LINUX" }`},
		"windows": {
			row("role/n", nodeName, "system:nodes", "eks:kube-proxy-windows"), `role/n" type = "EC2_WINDOWS" }`,
		},
		"hybrid": {
			row("role/n", "system:node:{{SessionName}}", "system:bootstrappers", "system:nodes"),
			`role/n" type = "HYBRID_LINUX" }`,
		},
		"user":    {row("user/y", "y", "a"), `user/y" user_name = "y"`},
		"command": {row("role/x", "x", "a##[error]b"), `["a##\u005berror]b"]`},
		"fargate": {
			row("role/n", "system:node:{{SessionName}}", "system:nodes", "system:node-proxier"),
			`role/n" type = "FARGATE_LINUX" }`,
		},

		"a session name without a colon": {
			row("role/dev", "dev-{{SessionName}}", "a"), `role/dev" kubernetes_groups = ["a"] }`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, withRows(t, strandsRows, test.row), false)
			r.has(test.want, `Set authentication_mode = "API",`, "This ARN is a literal")
		})
	}
}

func TestWhatCannotBecomeAnEntry(t *testing.T) {
	foreignNode := row("", nodeName, "system:nodes")
	foreignNode["rolearn"] = "arn:aws:iam::210987654321:role/x"
	for name, test := range map[string]struct {
		row  object
		want string
	}{
		"service-linked role": {row("role/AWSServiceRoleForAmazonEMRContainers", "emr", "emr"), "service-linked"},
		"system group": {
			row("role/x", "x", "system:monitoring"), "system:monitoring. Bind a group of your own",
		},
		"reserved username": {row("role/x", "eks:x", "viewers"), "reserved username eks:x. Change it"},
		"SSO role without a path": {
			row("role/AWSReservedSSO_Admin_0123456789abcdef", "x", "system:masters"), "Run with --live",
		},
		"node with other groups":  {row("role/x", nodeName, "system:nodes", "viewers"), "takes no groups"},
		"node of another account": {foreignNode, "own account"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, withRows(t, strandsRows, test.row, row("role/fine", "fine", "viewers")), false)
			r.stops("role/", test.want)
			if len(r.body.Blocks) != 1 || r.body.Blocks[0].Labels[1] != "prod_fine" {
				t.Errorf("want the entry of role/fine alone:\n%s", r.code)
			}
		})
	}
}

func TestWhatElseStopsTheSwitch(t *testing.T) {
	const configMap = "config-map-cluster-unchanged"
	addsRow := func(o object) {
		if after, _ := o["after"].(object); after != nil && after["id"] == "kube-system/aws-auth" {
			o["actions"] = []string{"update"}
			after["data"] = object{"mapRoles": encode([]object{row("role/new", "new", "viewers")})}
		}
	}
	for name, test := range map[string]struct {
		options gate.Options
		want    string
	}{
		"mapAccounts": {
			edited(t, strandsRows, setKey("mapAccounts", `["210987654321"]`)), "account 210987654321 in mapAccounts",
		},
		"unreadable YAML":   {edited(t, strandsRows, setKey("mapUsers", "- [")), "mapUsers: it is not valid YAML"},
		"no rows in sight":  {recorded("auth-mode-api-strands-hand-added-row"), "run with --live"},
		"a row to be added": {edited(t, strandsRows, addsRow), "role/new: the plan adds its row"},
		"a node group's role with more rights": {
			withRows(t, configMap, row("role/alder-apps", nodeName, "system:nodes", "viewers")),
			"role/alder-apps: EKS will make its entry",
		},
		"an entry of the wrong type": {recorded("windows-nodes-given-linux-entry"), "amounts to EC2_WINDOWS"},
		"an admin policy's namespace": {
			recorded("namespaced-entry-overrides-map-users-admin"), "Give that the scope cluster",
		},
		"an entry that lacks a group": {
			withRows(t, "view-entry-overrides-admin-row", row("role/sre", "sre", "oncall")),
			"Add to its kubernetes_groups: oncall",
		},
	} {
		t.Run(name, func(t *testing.T) { run(t, test.options, false).stops(test.want) })
	}
}

func TestABoundUsernameIsNotLost(t *testing.T) {
	rows := setKey("mapRoles", encode([]object{row("role/sre", "pager")}))
	options := edited(t, "view-entry-overrides-admin-row", func(o object) {
		rows(o)
		if changes, isPlan := o["resource_changes"].([]any); isPlan {
			binding := object{
				"role_ref": []any{object{"name": "edit"}}, "subject": []any{object{"kind": "User", "name": "pager"}},
			}
			o["resource_changes"] = append(changes, object{
				"address": "kubernetes_cluster_role_binding_v1.pager", "mode": "managed",
				"type": "kubernetes_cluster_role_binding_v1", "name": "pager",
				"provider_name": "registry.terraform.io/hashicorp/kubernetes",
				"change":        object{"actions": []string{"no-op"}, "before": binding, "after": binding},
			})
		}
	})
	run(t, options, false).stops("role/sre: a binding names the user pager")
}

func TestSensitiveRowsAreNotPrinted(t *testing.T) {
	r := run(t, recorded("sensitive-aws-auth-drops-gpu-row"), false)
	r.has("its row is sensitive", "Stay in this mode")
	r.lacks(account)
}

func TestRowsThatNeedNoEntryAreListed(t *testing.T) {
	run(t, recorded(strandsRows), false).has("role/ops: it has an equal entry", "role/prod-node: EKS keeps the entry")
	r := run(t, withRows(t, strandsRows, row("role/teams/x", "x", "a"), row("instance-profile/z", "z", "a")), false)
	r.has("x: its row has a path", "instance-profile/z: it names no role or user")
	r.lacks("resource \"")
}

func TestARowThatThePlanDropsIsPointedOut(t *testing.T) {
	run(t, recorded("ok-aws-auth-leaver-row-removed"), false).has("The plan drops its row")
}

func TestAWeakerEntryGetsOnlyWhatItLacks(t *testing.T) {
	r := run(t, recorded("auth-mode-api-entry-weaker-than-row"), false)
	r.has("principal_arn = aws_eks_access_entry.sre.principal_arn " + clusterAdmin)
	if len(r.body.Blocks) != 1 {
		t.Errorf("want one association:\n%s", r.code)
	}
	run(t, recorded("view-entry-overrides-admin-row"), false).has(`aws_eks_access_entry.viewer["sre"].principal_arn ` +
		clusterAdmin)
}

func TestSaysWhereEachClusterStands(t *testing.T) {
	for name, want := range map[string]string{
		"config-map-cluster-unchanged":       "CONFIG_MAP mode, at step 1 of 5",
		strandsRows:                          "at step 2 of 5",
		"ok-auth-mode-api-every-row-covered": "at step 4 of 5",
		"ok-aws-auth-deleted-in-api-mode":    "at step 5 of 5",
		"stale-entry-literal-arn":            "has nothing to migrate",
		"ok-new-cluster":                     "there is nothing to migrate",
	} {
		if r := run(t, recorded(name), false); !strings.Contains(r.guide, want) || len(r.obstacles) > 0 {
			t.Errorf("%s: want %q and no obstacle, got:\n%s", name, want, r.guide)
		}
	}
	ops := row("role/ops", "ops", "system:masters")
	run(t, withRows(t, strandsRows, ops), false).has("at step 4 of 5", "there is nothing to migrate")
	// This plan has yet to add the entry.
	run(t, withRows(t, "auth-mode-api-entry-weaker-than-row", ops), false).has("at step 2 of 5")
	run(t, recorded("config-map-cluster-unchanged"), false).has("a new pod starts in: jobs",
		"replace kubernetes_config_map_v1_data.auth by a removed block")
}

func TestLiveAddsRowsRestoresPathsAndImports(t *testing.T) {
	cloud := &livetest.Cloud{Clusters: []livetest.Cluster{{
		Name: "prod", Mode: eks.MixedMode, Role: livetest.Role("prod-cluster"),
		Entries: []livetest.Entry{
			{
				Principal: livetest.Role("oncall"), Groups: []string{"readers"},
				Policies: []string{"AmazonEKSViewPolicy"},
			},
			{Principal: livetest.Role("creator"), Policies: []string{"AmazonEKSClusterAdminPolicy"}},
		},
		AWSAuth: map[string]string{
			"mapRoles": encode([]object{
				row("role/oncall", "oncall", "system:masters"), row("role/analysts", "analyst", "analysts"),
			}),
		},
	}}}
	for _, name := range []string{"prod-cluster", "ops", "oncall", "creator", "teams/analysts"} {
		cloud.Add(livetest.Role(name))
	}
	cloud.Start(t)
	options := recorded("auth-mode-api-strands-hand-added-row")
	options.Live = true
	r := run(t, options, false)
	r.has(
		`principal_arn = "`+account+`role/teams/analysts"`,
		`role/oncall" kubernetes_groups = ["readers"] } import { to = aws_eks_access_entry.prod_oncall id = "prod:`+
			account+`role/oncall" }`,
		`id = "prod#`+account+`role/oncall#arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"`,
		"prod_oncall.principal_arn "+clusterAdmin,
		`import { to = aws_eks_access_entry.prod_creator id = "prod:`+account+`role/creator" }`,
	)
	r.lacks("Cannot become an entry", "show only with --live")
}

func TestStepsPrintOnce(t *testing.T) {
	if r := run(t, recorded(strandsRows), false); strings.Contains(r.code, "authentication_mode") ||
		!strings.Contains(r.guide, "authentication_mode") {
		t.Errorf("want the steps in the guide alone:\n%s", r.code)
	}
}

func TestPicksOneCluster(t *testing.T) {
	options := recorded("two-clusters-nested-aws-auth")
	options.Clusters = []string{"larch"}
	r := run(t, options, false)
	r.has("Cluster larch")
	r.lacks("juniper")

	missing := options
	missing.Clusters = []string{"oak"}
	if _, _, said := gate.Migrate(t.Context(), missing); len(said.Problems) != 1 ||
		!strings.Contains(said.Problems[0], "They have: juniper, larch") {
		t.Errorf("got %q", said.Problems)
	}
}

// merged edits the objects that have a key with a value.
func merged(key, value string, changes object) func(object) {
	return func(o object) {
		if o[key] == value {
			maps.Copy(o, changes)
		}
	}
}
