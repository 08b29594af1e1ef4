//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type object = map[string]any

// The test cases that are scaled up.
const (
	entriesCase   = "testdata/plans/stale-entry-module-for-each"
	workloadsCase = "testdata/plans/irsa-trust-moves-to-another-namespace"
	bindingsCase  = "testdata/plans/role-renamed-under-a-literal-binding"
	rulesCase     = "testdata/plans/only-api-rule-replaced"
	rollCase      = "testdata/plans/ok-routine-roll"
	aclCase       = "testdata/plans/ok-tight-network-acls-added"
	rolesCase     = "testdata/plans/permissions-narrowed-too-far"
)

// growth is one way for an input to grow. write makes a folder with the plans and their source.
type growth struct {
	what  string
	count int
	write func(dir string, count int)
}

var growths = []growth{
	{"copies of a configuration in one plan", 300, func(dir string, count int) {
		write(filepath.Join(dir, "plan.json"), nested(planOf(entriesCase), count))
		write(filepath.Join(dir, "main.tf"),
			fmt.Appendf(nil, "module \"copy\" {\n  source = \"./copy\"\n  count  = %d\n}\n", count))
		must(0, os.CopyFS(filepath.Join(dir, "copy"), sourceOf(entriesCase)))
	}},
	{"plans", 1000, func(dir string, count int) {
		plan, source := planOf(entriesCase), sourceOf(entriesCase)
		for n := range count {
			unit := filepath.Join(dir, fmt.Sprint("unit-", n))
			write(filepath.Join(unit, "plan.json"), inAccount(plan, n))
			must(0, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					write(filepath.Join(unit, path), inAccount(must(fs.ReadFile(source, path)), n))
				}
				return err
			}))
		}
	}},
	{"principals on one cluster", 2000, grown(entriesCase, crowded)},
	{"workloads", 2000, grown(workloadsCase, repeated("invoicer", nil))},
	{"principals with a binding each", 2000, grown(bindingsCase, repeated("ledger", nil))},
	{"security group rules", 2000, grown(rulesCase, repeated("nodes_to_api", func(rule object, n int) {
		rule["from_port"], rule["to_port"] = 1000+n, 1000+n
	}))},
	{"network ACL rules", 2000, grown(aclCase, repeated("in_no_rdp", func(rule object, n int) {
		if rule != nil {
			rule["rule_number"], rule["from_port"], rule["to_port"] = 200+n, 200+n, 200+n
		}
	}))},
	{"node groups", 1000, grown(rollCase, repeated("general", nil))},
	{"roles that lose their permissions", 1000, grown(rolesCase, repeated("export", nil))},
	{"statements in a policy", 2000, grown(rolesCase, verbose)},
}

func planOf(testCase string) []byte { return must(os.ReadFile(filepath.Join(testCase, "plan.json"))) }

func sourceOf(testCase string) fs.FS { return os.DirFS(filepath.Join(testCase, "config")) }

func grown(testCase string, grow func(plan []byte, count int) []byte) func(string, int) {
	return func(dir string, count int) {
		write(filepath.Join(dir, "plan.json"), grow(planOf(testCase), count))
		must(0, os.CopyFS(dir, sourceOf(testCase)))
	}
}

func (g growth) folder(dir string, count int) string {
	return filepath.Join(dir, fmt.Sprint(g.what, count))
}

// writeScaled writes the large plan and, for each way to grow, a large input and one a tenth of its size.
func writeScaled(dir string, original []byte, copies int) {
	write(filepath.Join(dir, "large.json"), nested(original, copies))
	for _, g := range growths {
		for _, count := range []int{g.count / 10, g.count} {
			g.write(g.folder(dir, count), count)
		}
	}
}

func write(path string, text []byte) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, text, 0o644))
}

func decode(text []byte) (plan object) {
	must(0, json.Unmarshal(text, &plan))
	return plan
}

var accountInARN = regexp.MustCompile(`:iam::(\d{12}):`)

// inAccount moves a plan to the nth account, which makes its clusters and roles other ones.
func inAccount(original []byte, n int) []byte {
	moved := original
	if account := accountInARN.FindSubmatch(original); account != nil {
		moved = bytes.ReplaceAll(original, account[1], fmt.Appendf(nil, "%012d", 1e11+n))
	}
	return bytes.ReplaceAll(moved, []byte(".eks.amazonaws.com"), fmt.Appendf(nil, "-%d.eks.amazonaws.com", n))
}

func dig(node any, path ...string) object {
	for _, key := range path {
		parent, _ := node.(object)
		node = parent[key]
	}
	found, _ := node.(object)
	return found
}

// nested makes one plan of many copies, each an instance of a module that holds the whole configuration.
func nested(original []byte, copies int) []byte {
	var changes, planned, prior []any
	for n := range copies {
		instance := fmt.Sprintf("module.copy[%d]", n)
		plan := decode(inAccount(original, n))
		planned = append(planned, under(instance, dig(plan, "planned_values", "root_module")))
		prior = append(prior, under(instance, dig(plan, "prior_state", "values", "root_module")))
		for _, change := range plan["resource_changes"].([]any) {
			changes = append(changes, under(instance, change.(object)))
		}
	}
	whole := decode(original)
	call := object{
		"source": "./copy", "count_expression": object{"constant_value": copies},
		"module": dig(whole, "configuration", "root_module"),
	}
	whole["resource_changes"], whole["planned_values"] = changes, object{
		"root_module": object{"child_modules": planned},
	}
	whole["prior_state"] = object{"values": object{"root_module": object{"child_modules": prior}}}
	dig(whole, "configuration")["root_module"] = object{"module_calls": object{"copy": call}}
	delete(whole, "resource_drift")
	return inTerraformsOrder(whole)
}

// under moves a change, or a module's values, into a module instance.
func under(instance string, node object) object {
	if node == nil {
		return object{}
	}
	address, _ := node["address"].(string)
	node["address"] = strings.TrimSuffix(instance+"."+address, ".")
	for _, key := range []string{"resources", "child_modules"} {
		children, _ := node[key].([]any)
		for _, child := range children {
			under(instance, child.(object))
		}
	}
	return node
}

// inTerraformsOrder writes the changes before the prior state, where sorting the keys would put them after it.
func inTerraformsOrder(plan object) []byte {
	prior := must(json.Marshal(plan["prior_state"]))
	delete(plan, "prior_state")
	return fmt.Appendf(bytes.TrimSuffix(must(json.Marshal(plan)), []byte("}")), `,"prior_state":%s}`, prior)
}

// crowded gives the cluster more principals, by copying an access entry and its policy. Every tenth one is removed.
func crowded(original []byte, count int) []byte {
	plan := decode(original)
	changes, models := plan["resource_changes"].([]any), map[string]object{}
	for _, change := range changes {
		if kind := change.(object)["type"].(string); strings.HasPrefix(kind, "aws_eks_access_") &&
			dig(change, "change", "before") != nil {
			models[kind] = dig(change, "change", "before")
		}
	}
	for n := range count {
		for _, kind := range []string{"aws_eks_access_entry", "aws_eks_access_policy_association"} {
			values := maps.Clone(models[kind])
			values["principal_arn"] = fmt.Sprintf("arn:aws:iam::%s:role/member-%d",
				accountInARN.FindSubmatch(original)[1], n)
			change := object{"actions": []string{"no-op"}, "before": values, "after": values}
			if n%10 == 0 {
				change["actions"], change["after"] = []string{"delete"}, nil
			}
			changes = append(changes, object{
				"address": fmt.Sprintf("%s.member[%d]", kind, n), "mode": "managed", "type": kind, "name": "member",
				"change": change,
			})
		}
	}
	plan["resource_changes"] = changes
	return inTerraformsOrder(plan)
}

// verbose gives each policy that is updated more statements, of which every tenth is then lost.
func verbose(original []byte, count int) []byte {
	plan := decode(original)
	for _, change := range plan["resource_changes"].([]any) {
		sides := dig(change, "change")
		was, _ := dig(sides, "before")["policy"].(string)
		if is, _ := dig(sides, "after")["policy"].(string); was == "" || is == "" || was == is {
			continue
		}
		for _, side := range []string{"before", "after"} {
			policy := decode([]byte(dig(sides, side)["policy"].(string)))
			for n := range count {
				if side == "before" || n%10 != 0 {
					policy["Statement"] = append(policy["Statement"].([]any), object{
						"Effect": "Allow", "Action": "s3:GetObject", "Resource": fmt.Sprintf("arn:aws:s3:::b%d/*", n),
					})
				}
			}
			dig(sides, side)["policy"] = string(must(json.Marshal(policy)))
		}
	}
	return inTerraformsOrder(plan)
}

// repeated copies each change that has a word in it, with the word numbered. Every copy has the plan's fault.
// vary, if given, sets the copies further apart.
func repeated(word string, vary func(values object, n int)) func([]byte, int) []byte {
	return func(original []byte, count int) []byte {
		plan := decode(original)
		changes := plan["resource_changes"].([]any)
		for _, change := range changes {
			text := must(json.Marshal(change))
			for n := 1; n < count && bytes.Contains(text, []byte(word)); n++ {
				another := decode(bytes.ReplaceAll(text, []byte(word), fmt.Append(nil, word, n)))
				another["address"], another["index"] = fmt.Sprintf("%s.%s[%d]", another["type"],
					change.(object)["name"], n), n
				another["name"], changes = change.(object)["name"], append(changes, another)
				if vary != nil {
					vary(dig(another, "change", "before"), n)
					vary(dig(another, "change", "after"), n)
				}
			}
		}
		plan["resource_changes"] = changes
		return inTerraformsOrder(plan)
	}
}
