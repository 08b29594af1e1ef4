// Package policy holds what the built-in rules and the user's own have in common: their metadata, their input
// and their sandbox. Packages builtin and custom evaluate them, each apart from the other.
package policy

import (
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/finding"
)

// Rule describes a rule.
type Rule struct {
	ID          string           `json:"id"`
	Family      string           `json:"family"`
	Level       finding.Severity `json:"level"`
	Title       string           `json:"title"`
	Description string           `json:"description"`
	// Supersedes lists the rules, and the families of rules, whose findings of the same cause it stands for.
	Supersedes []string `json:"supersedes"`
}

// RulesRoot is the package under which each rule has its own.
var RulesRoot = ast.MustParseRef("data.eksgate.rules")

// RuleID returns the ID of the rule that a package under eksgate.rules holds, or "".
func RuleID(pkg ast.Ref) string {
	if len(pkg) != len(RulesRoot)+1 || !pkg.HasPrefix(RulesRoot) {
		return ""
	}
	name, _ := pkg[len(pkg)-1].Value.(ast.String)
	return strings.ReplaceAll(string(name), "_", "-")
}

// Describe reads a rule's metadata, which a custom rule may lack.
func Describe(id string, module *ast.Module) Rule {
	rule := Rule{ID: id}
	for _, annotations := range module.Annotations {
		if annotations.Scope != "package" {
			continue
		}
		level, _ := annotations.Custom["level"].(string)
		rule.Family, _ = annotations.Custom["family"].(string)
		rule.Level, rule.Title, rule.Description = finding.Severity(level), annotations.Title, annotations.Description
		superseded, _ := annotations.Custom["supersedes"].([]any)
		for _, name := range superseded {
			rule.Supersedes = append(rule.Supersedes, fmt.Sprint(name))
		}
	}
	return rule
}
