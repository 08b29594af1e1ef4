package custom

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/policy"
	"github.com/eksgate/eksgate/internal/support/wildcard"
)

// A policy that never runs looks like one that passes. This file finds those.

func (c *Policies) idleModules(modules map[string]*ast.Module) (notes []string) {
	running := map[string]bool{}
	for _, e := range c.entries {
		for _, rule := range e.rules {
			running[rule.Module.Package.Path.String()] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		module, name := modules[path], namespaceOf(modules[path])
		switch {
		case running[module.Package.Path.String()] || slices.ContainsFunc(module.Rules, isTest):
		case slices.ContainsFunc(module.Rules, isEntry):
			notes = append(notes,
				fmt.Sprintf("%s never runs: its package %s is not under eksgate.rules, and not in policy.namespaces",
					filepath.ToSlash(path), name))
		case policy.RuleID(module.Package.Path) != "":
			notes = append(notes,
				fmt.Sprintf("%s never runs: its package %s has no rule called deny, violation, warn or note",
					filepath.ToSlash(path), name))
		}
	}
	return notes
}

func namespaceOf(module *ast.Module) string {
	return strings.TrimPrefix(module.Package.Path.String(), "data.")
}

func isTest(rule *ast.Rule) bool { return strings.HasPrefix(rule.Head.Ref()[0].String(), "test_") }

func idleNamespaces(namespaces []string, modules map[string]*ast.Module) (notes []string) {
	all := slices.Collect(maps.Values(modules))
	for _, pattern := range namespaces {
		holdsRules := func(module *ast.Module) bool {
			return wildcard.Match(pattern, namespaceOf(module)) && slices.ContainsFunc(module.Rules, isEntry)
		}
		if !slices.ContainsFunc(all, holdsRules) {
			notes = append(notes, "policy.namespaces lists "+pattern+", and no package of that name has a rule to run")
		}
	}
	return notes
}

// linkedFolders names the links to folders among the policies. As in OPA, they are not followed.
func (s Sources) linkedFolders() (notes []string) {
	for _, root := range s.Paths {
		paths, _ := s.Files.List(root) // the modules were loaded from this list
		for _, path := range paths {
			if isRego(path) {
				continue
			}
			if behind, _ := s.Files.List(path); slices.ContainsFunc(behind, isRego) {
				notes = append(notes, filepath.ToSlash(path)+
					" is a link to a folder, whose policies never run. Give it as a policy path of its own")
			}
		}
	}
	return notes
}

func isRego(path string) bool { return strings.EqualFold(filepath.Ext(path), ".rego") }
