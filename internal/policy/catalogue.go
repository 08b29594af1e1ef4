// Package policy compiles and evaluates Rego: the built-in rules and, apart from them, the user's own.
package policy

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/policies"
)

// Rule describes a built-in rule.
type Rule struct {
	ID          string          `json:"id"`
	Family      string          `json:"family"`
	Level       report.Severity `json:"level"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	// Supersedes lists the rules, and the families of rules, whose findings of the same cause it stands for.
	Supersedes []string `json:"supersedes"`
}

var rulesRoot = ast.MustParseRef("data.eksgate.rules")

// builtinModules parses the embedded rules, once.
var builtinModules = sync.OnceValues(func() (map[string]*ast.Module, error) { return parseModules(policies.FS) })

func parseModules(files fs.FS) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	for _, path := range modulePaths(files) {
		text, err := fs.ReadFile(files, path)
		if err == nil {
			modules[path], err = ast.ParseModuleWithOpts(path, string(text), ast.ParserOptions{ProcessAnnotation: true})
		}
		if err != nil {
			return nil, err
		}
	}
	return modules, nil
}

// ruleID returns the ID of the rule that a package under eksgate.rules holds, or "".
func ruleID(pkg ast.Ref) string {
	if len(pkg) != len(rulesRoot)+1 || !pkg.HasPrefix(rulesRoot) {
		return ""
	}
	name, _ := pkg[len(pkg)-1].Value.(ast.String)
	return strings.ReplaceAll(string(name), "_", "-")
}

// Catalogue returns the built-in rules, by family and then by ID.
func Catalogue() ([]Rule, error) {
	if rules, _ := precompiled(); rules != nil {
		return sorted(rules), nil
	}
	modules, err := builtinModules()
	if err != nil {
		return nil, err
	}
	var rules []Rule
	for _, module := range modules {
		if id := ruleID(module.Package.Path); id != "" {
			rules = append(rules, describe(id, module))
		}
	}
	return sorted(rules), nil
}

func sorted(rules []Rule) []Rule {
	return slices.SortedFunc(slices.Values(rules), func(a, b Rule) int {
		return cmp.Or(strings.Compare(a.Family, b.Family), strings.Compare(a.ID, b.ID))
	})
}

// describe reads a rule's metadata, which a custom rule may lack.
func describe(id string, module *ast.Module) Rule {
	rule := Rule{ID: id}
	for _, annotations := range module.Annotations {
		if annotations.Scope != "package" {
			continue
		}
		level, _ := annotations.Custom["level"].(string)
		rule.Family, _ = annotations.Custom["family"].(string)
		rule.Level, rule.Title, rule.Description = report.Severity(level), annotations.Title, annotations.Description
		superseded, _ := annotations.Custom["supersedes"].([]any)
		for _, name := range superseded {
			rule.Supersedes = append(rule.Supersedes, fmt.Sprint(name))
		}
	}
	return rule
}

// Page returns a built-in rule's page, in Markdown.
func Page(id string) ([]byte, error) {
	rules, err := Catalogue()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == id })
	if i < 0 {
		return nil, fs.ErrNotExist
	}
	return fs.ReadFile(policies.FS, path.Join(rules[i].Family, id, "README.md"))
}
