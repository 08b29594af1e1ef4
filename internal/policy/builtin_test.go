package policy

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/policy/compiled"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/policies"
)

var update = flag.Bool("update", false, "rewrite policies/compiled.jsonl")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRulesFitTheSchema(t *testing.T) {
	modules := must(builtinModules())
	compiler := must(newCompiler(modules)).WithStrict(true)
	if compiler.Compile(modules); compiler.Failed() {
		t.Fatal(compiler.Errors)
	}
	var rules []*ast.Rule
	for _, module := range compiler.Modules {
		rules = append(rules, module.Rules...)
	}
	if err := checkFieldNames(rules, modules, map[string]any{"failures": must(knownFailures())}); err != nil {
		t.Error(err)
	}
}

func TestCompiledFormIsCurrentAndFaithful(t *testing.T) {
	compiler := ast.NewCompiler().WithCapabilities(capabilities())
	if compiler.Compile(must(builtinModules())); compiler.Failed() {
		t.Fatal(compiler.Errors)
	}
	encoded := must(compiled.Encode(compiler.Modules))
	decoded := must(compiled.Decode(encoded))
	for _, file := range slices.Sorted(maps.Keys(compiler.Modules)) {
		want, got := compiler.Modules[file].Rules, decoded[file].Rules
		if !slices.EqualFunc(want, got, sameRule) {
			t.Errorf("%s does not come back as it was compiled", file)
		}
	}
	first := must(json.Marshal(header{Digest: must(sourceDigest()), Rules: must(catalogueFromSource())}))
	want := slices.Concat(first, []byte("\n"), encoded)
	if *update {
		must(0, os.WriteFile("../../policies/compiled.jsonl", want, 0o644))
	} else if !bytes.Equal(policies.Compiled, want) {
		t.Error("policies/compiled.jsonl is out of date; run go generate ./policies")
	}
}

func sameRule(a, b *ast.Rule) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Head.Ref().Equal(b.Head.Ref()) && a.Head.Key.Equal(b.Head.Key) && a.Head.Value.Equal(b.Head.Value) &&
		a.Head.Args.String() == b.Head.Args.String() && a.Default == b.Default && a.Body.String() == b.Body.String() && sameRule(a.Else, b.Else)
}

func TestEveryRuleIsComplete(t *testing.T) {
	rules := must(Catalogue())
	names := slices.Clone(Families)
	for _, rule := range rules {
		names = append(names, rule.ID)
	}
	for _, rule := range rules {
		if rule.Title == "" || rule.Description == "" || rule.Level.Rank() < 0 || !slices.Contains(Families, rule.Family) {
			t.Errorf("%s lacks metadata: %+v", rule.ID, rule)
		}
		for _, name := range rule.Supersedes {
			if !slices.Contains(names, name) {
				t.Errorf("%s supersedes %s, which is no rule or family", rule.ID, name)
			}
		}
		page, _ := Page(rule.ID)
		for _, heading := range []string{"# " + rule.ID, "## What happens", "## Bad", "## Good", "## Fix", "## Recovery"} {
			if !strings.Contains(string(page), heading+"\n") {
				t.Errorf("the page of %s lacks %q", rule.ID, heading)
			}
		}
		if _, err := os.Stat("../../policies/" + rule.ID + "/rule_test.rego"); err != nil {
			t.Errorf("%s has no tests", rule.ID)
		}
	}
	for _, failure := range (val.Value{Data: must(knownFailures())}).Items() {
		pattern := regexp.MustCompile(failure.Get("pattern").Text())
		complete := failure.Get("meaning").Text() != "" && failure.Get("fix").Text() != "" && failure.Get("recovery").Text() != ""
		if !complete || !slices.Contains(names[len(Families):], failure.Get("rule").Text()) {
			t.Errorf("the known failure %s lacks a field, or names no rule", pattern)
		}
	}
}
