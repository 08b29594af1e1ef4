// Package policy compiles and evaluates Rego: the built-in rules and, apart from them, the user's own.
package policy

import (
	"fmt"
	"io/fs"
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

// Families lists the families of rules, in the catalogue's order.
var Families = []string{"identity", "who-is-left", "access-entries", "aws-auth", "authentication-mode", "cluster", "providers", "plan"}

var rulesRoot = ast.MustParseRef("data.eksgate.rules")

// builtinModules parses the embedded rules, once.
var builtinModules = sync.OnceValues(func() (map[string]*ast.Module, error) {
	paths, err := fs.Glob(policies.FS, "*/*.rego")
	if err != nil {
		return nil, err
	}
	modules := map[string]*ast.Module{}
	for _, path := range paths {
		text, err := fs.ReadFile(policies.FS, path)
		if err == nil {
			modules[path], err = ast.ParseModuleWithOpts(path, string(text), ast.ParserOptions{ProcessAnnotation: true})
		}
		if err != nil {
			return nil, err
		}
	}
	return modules, nil
})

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
	if stored, _ := precompiled(); stored != nil {
		return stored.Rules, nil
	}
	return catalogueFromSource()
}

func catalogueFromSource() ([]Rule, error) {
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
	slices.SortFunc(rules, func(a, b Rule) int {
		if a.Family != b.Family {
			return slices.Index(Families, a.Family) - slices.Index(Families, b.Family)
		}
		return strings.Compare(a.ID, b.ID)
	})
	return rules, nil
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
func Page(id string) ([]byte, error) { return fs.ReadFile(policies.FS, id+"/README.md") }
