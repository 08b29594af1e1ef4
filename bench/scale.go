//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	principals = 2000
	plans      = 1000
	members    = 2000
)

type object = map[string]any

// writeScaled writes, for each way to grow, a large input and one a tenth of its size.
func writeScaled(dir string, original []byte, copies int) {
	for name, divisor := range map[string]int{"small": 10, "large": 1} {
		write(filepath.Join(dir, "size-"+name+".json"), nested(original, copies/divisor))
		write(filepath.Join(dir, "principals-"+name+".json"), crowded(original, principals/divisor))
		write(filepath.Join(dir, "workloads-"+name+".json"), repeated("irsa-trust-moves-to-another-namespace", "invoicer", members/divisor))
		write(filepath.Join(dir, "bindings-"+name+".json"), repeated("role-renamed-under-a-literal-binding", "ledger", members/divisor))
		for n := range plans / divisor {
			write(filepath.Join(dir, "plans-"+name, fmt.Sprintf("unit-%d.json", n)), inAccount(original, n))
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
	moved := bytes.ReplaceAll(original, accountInARN.FindSubmatch(original)[1], fmt.Appendf(nil, "%012d", 1e11+n))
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
	call := object{"source": "./copy", "count_expression": object{"constant_value": copies}, "module": dig(whole, "configuration", "root_module")}
	whole["resource_changes"], whole["planned_values"] = changes, object{"root_module": object{"child_modules": planned}}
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
		if kind := change.(object)["type"].(string); strings.HasPrefix(kind, "aws_eks_access_") && dig(change, "change", "before") != nil {
			models[kind] = dig(change, "change", "before")
		}
	}
	for n := range count {
		for _, kind := range []string{"aws_eks_access_entry", "aws_eks_access_policy_association"} {
			values := maps.Clone(models[kind])
			values["principal_arn"] = fmt.Sprintf("arn:aws:iam::%s:role/member-%d", accountInARN.FindSubmatch(original)[1], n)
			change := object{"actions": []string{"no-op"}, "before": values, "after": values}
			if n%10 == 0 {
				change["actions"], change["after"] = []string{"delete"}, nil
			}
			changes = append(changes, object{"address": fmt.Sprintf("%s.member[%d]", kind, n), "mode": "managed", "type": kind, "name": "member", "change": change})
		}
	}
	plan["resource_changes"] = changes
	return inTerraformsOrder(plan)
}

// repeated copies each change of a test plan that has a word in it, with the word numbered. Every copy has the plan's fault.
func repeated(name, word string, count int) []byte {
	plan := decode(must(os.ReadFile(filepath.Join("testdata/plans", name, "plan.json"))))
	changes := plan["resource_changes"].([]any)
	for _, change := range changes {
		text := must(json.Marshal(change))
		for n := 1; n < count && bytes.Contains(text, []byte(word)); n++ {
			another := decode(bytes.ReplaceAll(text, []byte(word), fmt.Append(nil, word, n)))
			another["address"], another["index"] = fmt.Sprintf("%s.%s[%d]", another["type"], change.(object)["name"], n), n
			another["name"], changes = change.(object)["name"], append(changes, another)
		}
	}
	plan["resource_changes"] = changes
	return inTerraformsOrder(plan)
}
