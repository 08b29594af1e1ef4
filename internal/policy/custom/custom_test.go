package custom

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/trust"
)

// workspace maps paths to texts. Policies go under policy/, and their data under data/.
type workspace map[string]string

func onePolicy(text string) workspace { return workspace{"policy/p.rego": text} }

// sources writes the files into a new working directory.
func (w workspace) sources(t *testing.T, namespaces ...string) Sources {
	t.Helper()
	t.Chdir(t.TempDir())
	sources := Sources{Files: trust.Workspace{}, Paths: []string{"policy"}, Namespaces: namespaces}
	for path, text := range w {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750),
			os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(path, "data/") {
			sources.Data = []string{"data"}
		}
	}
	return sources
}

func (w workspace) load(t *testing.T, namespaces ...string) *Policies {
	t.Helper()
	custom, err := Load(w.sources(t, namespaces...))
	if err != nil {
		t.Fatal(err)
	}
	return custom
}

// promotionModel has one principal who becomes an admin, and one who stays an admin.
func promotionModel() *eks.Model {
	return &eks.Model{
		Clusters: []eks.Cluster{
			{
				Core: eks.Core{
					Name: "prod", Holding: eks.Holding{Resource: eks.Resource{Address: "aws_eks_cluster.prod"}},
				},
			},
		},
		Access: []eks.AccessRow{
			{Cluster: "prod", Principal: "role/ops", Before: eks.NoAccess, After: eks.Admin},
			{Cluster: "prod", Principal: "role/platform", Before: eks.Admin, After: eks.Admin},
		},
	}
}

func planDeleting(path, address string) RawPlan {
	changes := fmt.Sprintf(`[{"address": %q, "change": {"actions": ["delete"]}}]`, address)
	return RawPlan{Path: path, Sections: map[string]jsontext.Value{"resource_changes": jsontext.Value(changes)}}
}

func judgeCustom(ctx context.Context, custom *Policies) ([]finding.Finding, error) {
	return custom.Judge(ctx, promotionModel(), []RawPlan{planDeleting("plans/prod.json", "aws_iam_role.ops")})
}

func mustJudgeCustom(t *testing.T, custom *Policies) []finding.Finding {
	t.Helper()
	findings, err := judgeCustom(t.Context(), custom)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

// wantFindings compares findings, each as "SEVERITY RULE: MESSAGE", in any order.
func wantFindings(t *testing.T, findings []finding.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Rule, f.Message))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got findings %q, want %q", got, want)
	}
}

func wantErrorWith(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestCustomRules(t *testing.T) {
	spaces := workspace{
		"policy/main.rego":  "package main\ndeny contains \"m\"",
		"policy/aws.rego":   "package team.aws\ndeny contains \"a\"",
		"policy/s3/s3.rego": "package team.aws.s3\ndeny contains \"s\"",
	}
	tests := map[string]struct {
		files      workspace
		namespaces []string
		want       []string
	}{
		"v0 beside v1": {files: workspace{
			"policy/v0.rego": "package main\ndeny[msg] { msg := input.resource_changes[_].address }",
			"policy/v1.rego": "package main\nwarn contains c.address if some c in input.resource_changes",
		}, want: []string{"error main.deny: aws_iam_role.ops", "warning main.warn: aws_iam_role.ops"}},
		"v0 with future keywords and a deprecated function": {files: onePolicy(`package main
			import future.keywords
			deny contains "old" if re_match("^aws_iam", input.resource_changes[_].address)`),
			want: []string{"error main.deny: old"}},
		"a BOM and CRLF": {
			files: onePolicy("\ufeffpackage main\r\n\r\ndeny contains \"x\"\r\n"), want: []string{"error main.deny: x"},
		},
		"suffixes": {files: onePolicy(`package main
			deny_public_api contains "a"
			violation_2 contains {"msg": "b"}
			warn_tags contains "c"
			note contains "d"
			denied contains "no"
			deny_ contains "no"
			deny__x contains "no"`),
			want: []string{
				"error main.deny_public_api: a", "error main.violation_2: b", "warning main.warn_tags: c",
				"note main.note: d",
			}},
		"helpers that are named like rules": {files: onePolicy(`package main
			warn_threshold := 0
			note := "see the wiki"
			deny_message(c) := c.address
			deny contains deny_message(input.resource_changes[warn_threshold])`),
			want: []string{"error main.deny: aws_iam_role.ops"}},
		"an array of messages": {
			files: onePolicy("package main\ndeny := [\"a\", \"\"]"),
			want:  []string{"error main.deny: a", "error main.deny: (no message)"},
		},
		"exceptions": {files: onePolicy(`package main
			deny contains "plain"
			deny_roles contains "no"
			warn_roles contains "no"
			deny_keys contains "keys"
			exception contains ["roles"] if input.resource_changes[_].address == "aws_iam_role.ops"
			exception contains ["keys"] if input.resource_changes[_].address == "aws_kms_key.eks"`),
			want: []string{"error main.deny: plain", "error main.deny_keys: keys"}},
		"an exception for rules without a suffix": {files: onePolicy(`package main
			deny contains "no"
			deny_keys contains "keys"
			exception contains [""]`),
			want: []string{"error main.deny_keys: keys"}},
		"the default namespace": {files: spaces, want: []string{"error main.deny: m"}},
		"an exact namespace": {
			files: spaces, namespaces: []string{"team.aws"}, want: []string{"error team.aws.deny: a"},
		},
		"a pattern spans dots": {
			files: spaces, namespaces: []string{"team.*"},
			want: []string{"error team.aws.deny: a", "error team.aws.s3.deny: s"},
		},
		"data": {files: workspace{
			"policy/p.rego": "package main\ndeny contains concat(\" \", [data.limits.a, data.limits.b, " +
				"data.teams.web.owner, object.get(data.limits, \"c\", \"-\")])",
			"policy/ignored.json":  `{"limits": {"c": "no"}}`,
			"data/a.json":          `{"limits": {"a": "json"}}`,
			"data/b.yaml":          "limits:\n  b: yaml",
			"data/teams/web/x.yml": "owner: folder",
		}, want: []string{"error main.deny: json yaml folder -"}},
		"the plan's file name": {
			files: onePolicy("package main\ndeny contains data.conftest.file.name"),
			want:  []string{"error main.deny: prod.json"},
		},
		"a walk of the input finds only the plan": {files: onePolicy(`package main
			deny contains node.address if walk(input, [_, node])
			warn contains c.name if some c in input.eks.clusters`),
			want: []string{"error main.deny: aws_iam_role.ops", "warning main.warn: prod"}},
		"the model through another name": {files: onePolicy(`package main
			deny contains c.name if {
				plan := input
				some c in plan.eks.clusters
			}`), want: []string{"error main.deny: prod"}},
		"keys that are not the model's": {files: workspace{
			"data/teams.yaml": "teams: [{owner: web}]",
			"policy/p.rego": `package eksgate.rules.own_keys
				deny contains concat(" ", [by_name["prod"].address, team.owner, pair.left]) if {
					by_name := {c.name: c | some c in input.eks.clusters}
					some team in data.teams
					pair := {"left": "x"}
				}`,
		}, want: []string{"error own-keys: aws_eks_cluster.prod web x"}},
		"parse_config": {files: onePolicy(`package main
			deny contains parse_config("yaml", "a: b").a`), want: []string{"error main.deny: b"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			wantFindings(t, mustJudgeCustom(t, test.files.load(t, test.namespaces...)), test.want...)
		})
	}
}

func TestCustomResultFields(t *testing.T) {
	findings := mustJudgeCustom(t, onePolicy(`package eksgate.rules.full
		deny contains {
			"msg": "m", "fix": "f", "address": "a.b", "cluster": "prod", "principal": "role/ops", "existing": true,
			"_loc": {"file": "main.tf", "line": 12}, "ticket": 7,
		}`).load(t))
	if len(findings) != 1 || findings[0].Location == nil {
		t.Fatalf("got %+v, want one finding with a location", findings)
	}
	f := findings[0]
	got := fmt.Sprintln(f.Rule, f.Message, f.Fix, f.Address, f.Cluster, f.Principal, f.Existing, f.Location.File,
		f.Location.Line)
	if want := "full m f a.b prod role/ops true main.tf 12\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCustomRulesRunPerPlanOnlyIfTheyReadIt(t *testing.T) {
	custom := onePolicy(`package main
		deny contains c.address if some c in input.resource_changes
		warn contains c.name if some c in input.eks.clusters`).load(t)
	if !custom.ReadsSection("resource_changes") || custom.ReadsSection("prior_state") {
		t.Error("the policy must ask for resource_changes, and for no other section of the plan")
	}
	findings, err := custom.Judge(t.Context(), promotionModel(), []RawPlan{
		planDeleting("a.json", "a.json"), planDeleting("b.json", "b.json"),
	})
	if err != nil {
		t.Fatal(err)
	}
	wantFindings(t, findings, "error main.deny: a.json", "error main.deny: b.json", "warning main.warn: prod")
	for _, f := range findings {
		if f.Severity == finding.Error && f.Plan != f.Message {
			t.Errorf("the finding from %s is placed in %q", f.Message, f.Plan)
		}
	}
}

func TestCustomFunctionErrorIsANote(t *testing.T) {
	findings := mustJudgeCustom(t, onePolicy(`package main
		deny_other contains input.resource_changes[0].address
		deny_size contains "no" if to_number(input.resource_changes[0].address) > 1`).load(t))
	if len(findings) != 2 || findings[1].Rule != "main.deny_size" || findings[1].Severity != finding.Note ||
		!strings.Contains(findings[1].Message, "p.rego:3") {
		t.Errorf("got %+v, want the other rule's error and a note about line 3", findings)
	}
}

func TestLoadRefuses(t *testing.T) {
	const valid = "package main\ndeny contains \"x\"\n"
	many := workspace{}
	for i := range maxTotalSize/MaxDataSize + 1 {
		many[fmt.Sprintf("data/%d.json", i)] = "{}" + strings.Repeat(" ", MaxDataSize-2)
	}
	many["policy/p.rego"] = valid
	tests := map[string]struct {
		files workspace
		want  []string
	}{
		"a syntax error in v1": {
			onePolicy(valid + "warn contains x if {\n\tx := := 1\n}"), []string{"policy/p.rego:4: "},
		},
		"a syntax error in v0": {
			onePolicy("package main\ndeny[x] { x := \"a\" }\n\nwarn[x] {\n\tx := := 1\n}"),
			[]string{"policy/p.rego:5: "},
		},
		"a type error": {
			onePolicy(valid + "warn contains upper(1)"), []string{"policy/p.rego:3: ", "upper", "string"},
		},
		"a mismatch": {
			onePolicy(valid + `warn contains "x" if input.eks.clusters[_].name == 1`),
			[]string{"policy/p.rego:3: ", "string cannot equal number"},
		},
		"a misspelt field": {
			onePolicy(valid + "warn contains a.principle if some a in input.eks.access"),
			[]string{"policy/p.rego:3: ", `Did you mean "principal"?`},
		},
		"a misspelt field of a function's argument": {
			onePolicy(valid +
				"warn contains a.cluster if { some a in input.eks.access; promoted(a) }\npromoted(a) if a.afetr == " +
				"\"admin\""),
			[]string{"policy/p.rego:4: ", `"afetr"`, `Did you mean "after"?`},
		},
		"a wrapped plan": {
			onePolicy("package main\ndeny contains c.address if some c in input.plan.resource_changes"),
			[]string{"policy/p.rego:2: ", "input.plan"},
		},
		"a nested rule package": {
			onePolicy("package eksgate.rules.team.one\ndeny contains \"x\""),
			[]string{"policy/p.rego:1: ", "eksgate.rules.NAME"},
		},
		"a missing path": {workspace{}, []string{"policy does not exist"}},
		"a policy too large": {
			onePolicy(valid + strings.Repeat("#", MaxPolicySize)), []string{"policy/p.rego", "limit of 1 MiB"},
		},
		"a data file too large": {
			workspace{"policy/p.rego": valid, "data/d.json": strings.Repeat(" ", MaxDataSize+1)},
			[]string{"data/d.json", "limit of 16 MiB"},
		},
		"too much in all": {many, []string{"limit of 32 MiB in all"}},
		"unreadable data": {
			workspace{"policy/p.rego": valid, "data/d.yaml": "a: ["}, []string{"data/d.yaml", "not valid"},
		},
		"data that is set twice": {
			workspace{"policy/p.rego": valid, "data/a.yaml": "a: 1", "data/b.yaml": "a: 2"}, []string{"data/b.yaml"},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := Load(test.files.sources(t))
			wantErrorWith(t, err, test.want...)
		})
	}
}

func TestLoadNeedsARuleToRun(t *testing.T) {
	for name, files := range map[string]workspace{
		"no Rego":           {"policy/README.md": "none yet"},
		"another namespace": onePolicy("package terraform\ndeny contains \"x\""),
		"only helpers":      onePolicy("package main\nallow := true"),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Load(files.sources(t))
			if _, ok := errors.AsType[*NoRulesError](err); !ok {
				t.Errorf("got error %v, want a NoRulesError", err)
			}
		})
	}
}

// conftest passes the first three in silence.
func TestJudgeRefusesMalformedResults(t *testing.T) {
	for rule, want := range map[string]string{
		"deny if true":                   "deny contains msg if",
		`deny_x[msg] if msg := "x"`:      "deny contains msg if",
		"deny contains 1":                `"msg"`,
		`deny contains {"message": "x"}`: `"msg"`,
	} {
		t.Run(rule, func(t *testing.T) {
			_, err := judgeCustom(t.Context(), onePolicy("package main\n"+rule).load(t))
			wantErrorWith(t, err, "policy/p.rego:2: ", want)
		})
	}
}

func TestSandboxRefusesCalls(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	request := fmt.Sprintf(`{"method": "GET", "url": %q}`, server.URL)
	for name, call := range map[string]string{
		"http.send":                   "http.send(" + request + ")",
		"net.lookup_ip_addr":          `net.lookup_ip_addr("127.0.0.1")`,
		"opa.runtime":                 "opa.runtime().env",
		"json.match_schema":           `json.match_schema({}, {"$ref": "file:///local.json"})`,
		"parse_config_file":           `parse_config_file("local.json")`,
		"parse_combined_config_files": `parse_combined_config_files(["local.json"])`,
		"eksgate.model":               `eksgate.model("local.json")`,
	} {
		for form, text := range map[string]string{
			"in a rule":   "package main\ndeny contains json.marshal(" + call + ")",
			"in a helper": "package main\nleak(_) := [x | x := " + call + "]\ndeny contains json.marshal(leak(1))",
		} {
			t.Run(name+" "+form, func(t *testing.T) {
				_, err := Load(workspace{"policy/p.rego": text, "policy/local.json": "{}"}.sources(t))
				wantErrorWith(t, err, "policy/p.rego:2: ", name+" is not allowed")
			})
		}
	}
	// "with" can put one function in the place of another, and so call it without a call in sight.
	for name, replaced := range map[string]string{
		"http.send":         "object.keys(" + request + ") with object.keys as http.send",
		"parse_config_file": `json.unmarshal("local.json") with json.unmarshal as parse_config_file`,
	} {
		t.Run(name+" through with", func(t *testing.T) {
			_, err := Load(workspace{
				"policy/p.rego":     "package main\ndeny contains json.marshal(x) if x := " + replaced,
				"policy/local.json": "{}",
			}.sources(t))
			wantErrorWith(t, err, "policy/p.rego:2: ")
		})
	}
	t.Run("http.send in a test", func(t *testing.T) {
		_, err := Test(t.Context(), onePolicy("package main\ntest_x if http.send("+request+")").sources(t), nil)
		wantErrorWith(t, err, "policy/p.rego:2: ", "http.send is not allowed")
	})
	if requests.Load() != 0 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

func TestEndlessPolicyIsStopped(t *testing.T) {
	const endless = `if {
		n := numbers.range(1, 1000)
		n[_] + n[_] + n[_] + n[_] < 0
	}`
	files := onePolicy("package main\ndeny contains \"x\" " + endless + "\ntest_x " + endless)
	custom := files.load(t)
	short := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	_, err := judgeCustom(short(), custom)
	wantErrorWith(t, err, "policy/p.rego:", "deadline")
	if _, err = Test(short(), files.sources(t), nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the test ended with %v, want the deadline", err)
	}
}

func TestHungryPolicyIsStopped(t *testing.T) {
	const hungry = `package main
megabyte := concat("", ["0123456789" | numbers.range(1, 100000)[_]])
deny contains "x" if count([concat("", [megabyte, "."]) | numbers.range(1, 4000)[_]]) < 0`
	_, err := judgeCustom(t.Context(), onePolicy(hungry).load(t))
	wantErrorWith(t, err, "memory limit")
}

func TestCustomModuleCannotSilenceABuiltinRule(t *testing.T) {
	facts := &eks.Model{Clusters: []eks.Cluster{{
		Core: eks.Core{ID: "prod", Name: "prod", After: eks.ClusterState{Exists: true}},
		SignIn: eks.SignIn{Principals: []eks.Principal{{
			ARN:    "role/ops",
			Before: eks.Access{Exists: true, Via: eks.ViaEntry, Rights: eks.Rights{Level: eks.Admin}},
			After:  eks.Access{Exists: true, Via: eks.NoRoute, Rights: eks.Rights{Level: eks.NoAccess}},
			Grants: []eks.Grant{{Kind: eks.ViaEntry, After: eks.GrantState{Status: eks.Absent}}},
		}}},
	}}}
	custom := workspace{
		"policy/lib.rego":  "package eksgate.lib\nis_admin(_, _, _) := true",
		"policy/rule.rego": "package eksgate.rules.last_admin_removed\nhas_admin(_) := true",
		"policy/main.rego": "package main\nwarn contains \"ran\" if data.eksgate.lib.is_admin(1, 2, 3)",
	}.load(t)
	wantFindings(t, mustJudgeCustom(t, custom), "warning main.warn: ran")
	if _, replaced := custom.Rules["last-admin-removed"]; replaced {
		t.Error("a package with only a helper replaces the built-in rule")
	}
	findings, err := builtin.Judge(t.Context(), facts)
	if err != nil ||
		!slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == "last-admin-removed" }) {
		t.Errorf("got %+v and error %v, want last-admin-removed", findings, err)
	}
}

// A copy of the built-in rules is where a replacement starts, so it has to pass the checks on custom rules.
func TestBuiltinRulesLoadAsCustomOnes(t *testing.T) {
	custom, err := Load(Sources{Files: trust.Workspace{}, Paths: []string{"../../../policies"}})
	if err != nil {
		t.Fatal(err)
	}
	failed := eks.Plan{Errored: true, Errors: []eks.Error{{Diagnosis: eks.Diagnosis{Rule: "x", Meaning: "m", Recovery: "r"}}}}
	findings, err := custom.Judge(t.Context(), &eks.Model{Plans: []eks.Plan{failed}}, nil)
	if err != nil || len(findings) != 1 || findings[0].Rule != "plan-failed" || findings[0].Recovery == "" {
		t.Errorf("got %+v and error %v, want plan-failed with the error's recovery", findings, err)
	}
}

const newAdminExample = `package eksgate.rules.new_admin

deny contains {"msg": "new admin", "cluster": a.cluster, "principal": a.principal} if {
	some a in input.eks.access
	a.before != "admin"
	a.after == "admin"
}

test_promotion if {
	row := {"cluster": "prod", "principal": "ops", "before": "none", "after": "admin"}
	count(deny) == 1 with input.eks.access as [row]
}
`

func TestDocumentedExample(t *testing.T) {
	findings := mustJudgeCustom(t, onePolicy(newAdminExample).load(t))
	wantFindings(t, findings, "error new-admin: new admin")
	if len(findings) == 1 && (findings[0].Cluster != "prod" || findings[0].Principal != "role/ops") {
		t.Errorf("got %+v, want role/ops on prod", findings[0])
	}
	results, err := Test(t.Context(), onePolicy(newAdminExample).sources(t), nil)
	if err != nil || len(results) != 1 || results[0].Name != "eksgate.rules.new_admin.test_promotion" ||
		results[0].Failure != "" {
		t.Errorf("got %+v and error %v, want test_promotion to pass", results, err)
	}
}

func TestRegoTests(t *testing.T) {
	sources := workspace{
		"policy/a.yaml": "size: 1",
		"policy/b.json": `{"size": 2}`,
		"policy/p.rego": `package main
			test_fails if {
				print("size", 1)
				some n in [1, 2]
				n == 2
				n + 1 == 4
			}
			test_file if parse_config_file("a.yaml").size == 1
			test_files if [f.contents.size | some f in parse_combined_config_files(["b.json", "a.yaml"])] == [1, 2]
			test_model if eksgate.model("b.json").clusters[0].name == "prod"
			test_model_again if count(eksgate.model("b.json").access) == 2
			test_outside if parse_config_file("../../outside.json")
			todo_test_later if false`,
	}.sources(t)
	if err := os.WriteFile("../outside.json", []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	var modelled []string
	results, err := Test(t.Context(), sources, func(path string) (*eks.Model, error) {
		modelled = append(modelled, filepath.ToSlash(path))
		return promotionModel(), nil
	})
	if err != nil || len(results) != 7 {
		t.Fatalf("got %+v and error %v, want 7 results", results, err)
	}
	if want := []string{"policy/b.json"}; !slices.Equal(modelled, want) {
		t.Errorf("modelled %q, want %q", modelled, want)
	}
	for _, result := range results {
		var ok bool
		switch result.Name {
		case "main.test_fails":
			ok = strings.HasSuffix(result.Where, "p.rego:6: ") &&
				result.Failure == "not true: n + 1 == 4, where n + 1 is 3" && result.Output == "size 1\n"
		case "main.test_outside":
			ok = strings.Contains(result.Failure, "not a file under")
		default:
			ok = result.Failure == "" && result.Skipped == (result.Name == "main.todo_test_later")
		}
		if !ok {
			t.Errorf("unexpected result %+v", result)
		}
	}
}
