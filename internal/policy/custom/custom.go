// Package custom loads, checks, evaluates and tests the user's own Rego.
package custom

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/policy"
	"github.com/eksgate/eksgate/internal/support/wildcard"
)

// Policies is the user's policies, compiled apart from the built-in rules so that they cannot alter one.
type Policies struct {
	compiler *ast.Compiler
	data     map[string]any
	entries  []entry
	// Rules describes each rule, by ID.
	Rules map[string]policy.Rule
	// Notes names what was given and will never run.
	Notes []string
}

// entry is one deny, violation, warn or note rule, with or without a suffix.
type entry struct {
	id, kind, suffix string
	path             ast.Ref
	location         *ast.Location
	hasExceptions    bool
	reach
}

// reach is what a rule, and every rule that it uses, reads.
type reach struct {
	rules []*ast.Rule
	// sections lists top-level keys of the input. "*" stands for any.
	sections map[string]bool
	// file is true when it reads data.conftest, which names the plan's file.
	file bool
}

func (r reach) needsPlan() bool {
	readsOneOther := len(r.sections) == 1 && !r.sections["eks"]
	return r.file || len(r.sections) > 1 || readsOneOther
}

// needsBarePlan is true for a rule such as one that walks the input, which must find there only what conftest gives.
func (r reach) needsBarePlan() bool { return r.sections["*"] && !r.sections["eks"] }

var (
	entryName    = regexp.MustCompile(`^(deny|violation|warn|note)((?:_[a-zA-Z0-9]+)*)$`)
	conftestData = ast.MustParseRef("data.conftest")
)

// Load compiles the user's policies. It fails if they hold no rule to run.
func Load(sources Sources) (*Policies, error) {
	modules, err := sources.modules()
	if err != nil {
		return nil, err
	}
	c := &Policies{Rules: map[string]policy.Rule{}}
	if c.data, err = sources.data(modules); err != nil {
		return nil, err
	}
	if c.compiler, err = compile(modules); err != nil {
		return nil, err
	}
	namespaces := sources.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{"main"}
	}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		if err := c.addEntries(c.compiler.Modules[path], namespaces); err != nil {
			return nil, err
		}
	}
	if len(c.entries) == 0 {
		return c, &NoRulesError{sources.Paths, namespaces}
	}
	c.Notes = slices.Concat(sources.linkedFolders(), c.idleModules(modules),
		idleNamespaces(sources.Namespaces, modules))
	return c, c.checkEntries(modules)
}

// NoRulesError says that policies were given, and none of them would run.
type NoRulesError struct{ paths, namespaces []string }

func (e *NoRulesError) Error() string {
	return fmt.Sprintf("%s holds no rule to run. Put a deny, violation, warn or note rule in a package under "+
		"eksgate.rules, or in %s, or list its package under policy.namespaces",
		strings.Join(e.paths, ", "), strings.Join(e.namespaces, " or "))
}

func (c *Policies) addEntries(module *ast.Module, namespaces []string) error {
	pkg := module.Package.Path
	id, namespace := policy.RuleID(pkg), namespaceOf(module)
	if id == "" && pkg.HasPrefix(policy.RulesRoot) && slices.ContainsFunc(module.Rules, isEntry) {
		return fmt.Errorf("%sthe package of a rule must be eksgate.rules.NAME, with no further part",
			at(module.Package.Location))
	}
	if id == "" &&
		!slices.ContainsFunc(namespaces, func(pattern string) bool { return wildcard.Match(pattern, namespace) }) {
		return nil
	}
	for _, rule := range module.Rules {
		name := rule.Head.Ref()[0].String()
		path := pkg.Append(ast.StringTerm(name))
		if !isEntry(rule) || slices.ContainsFunc(c.entries, func(e entry) bool { return e.path.Equal(path) }) {
			continue
		}
		match := entryName.FindStringSubmatch(name)
		e := entry{
			id: cmp.Or(id, namespace+"."+name), kind: match[1], suffix: strings.TrimPrefix(match[2], "_"), path: path,
			location: rule.Location,
		}
		exceptions := c.compiler.GetRulesWithPrefix(pkg.Append(ast.StringTerm("exception")))
		e.hasExceptions = len(exceptions) > 0
		e.reach = c.reachOf(append(c.compiler.GetRulesWithPrefix(path), exceptions...))
		c.entries = append(c.entries, e)
		c.Rules[e.id] = policy.Describe(e.id, module)
	}
	return nil
}

func isEntry(rule *ast.Rule) bool {
	name := rule.Head.Ref()[0].String()
	isSetIfNote := !strings.HasPrefix(name, "note") || rule.Head.RuleKind() == ast.MultiValue
	// conftest knows no notes, so a policy written for it may have a helper of that name.
	return entryName.MatchString(name) && len(rule.Head.Args) == 0 && isSetIfNote
}

func (c *Policies) reachOf(rules []*ast.Rule) reach {
	r := reach{rules: rules, sections: map[string]bool{}}
	for i := 0; i < len(r.rules); i++ {
		ast.WalkRefs(r.rules[i], func(ref ast.Ref) bool {
			if key, ok := inputKey(ref); ok {
				r.sections[key] = true
			} else if ref.HasPrefix(ast.InputRootRef) {
				r.sections["*"] = true
			}
			r.file = r.file || ref.HasPrefix(conftestData)
			return false
		})
		for rule := r.rules[i]; rule != nil; rule = rule.Else {
			for dependency := range c.compiler.Graph.Dependencies(rule) {
				if used, ok := dependency.(*ast.Rule); ok && !slices.Contains(r.rules, used) {
					r.rules = append(r.rules, used)
				}
			}
		}
	}
	// A rule that takes the input whole can still pick the model out of it, but not without naming it.
	if r.sections["*"] && slices.ContainsFunc(r.rules, namesEKS) {
		r.sections["eks"] = true
	}
	return r
}

func namesEKS(rule *ast.Rule) (named bool) {
	key := ast.StringTerm("eks")
	ast.WalkTerms(rule, func(term *ast.Term) bool {
		named = named || term.Equal(key)
		return named
	})
	return named
}

// checkEntries refuses rules that would pass for the wrong reason, or that read files.
func (c *Policies) checkEntries(modules map[string]*ast.Module) (err error) {
	for _, e := range c.entries {
		if e.sections["plan"] && !e.sections["*"] && !e.sections["resource_changes"] {
			return fmt.Errorf("%s%s reads input.plan, as in HCP Terraform, but here the input is the plan itself. "+
				"Drop \".plan\"", at(e.location), e.id)
		}
		parses := false
		for _, rule := range e.rules {
			ast.WalkExprs(rule, func(expr *ast.Expr) bool {
				for _, name := range functionsOf(expr) {
					if slices.Contains(testOnly, name) {
						err = fmt.Errorf("%s%s is not allowed outside tests: policies get no files",
							at(expr.Location), name)
					}
					parses = parses || makesObjects.MatchString(name)
				}
				return false
			})
		}
		if err == nil && !e.needsPlan() && !parses {
			err = checkFieldNames(e.rules, modules, c.data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// functionsOf names the function that an expression calls, and whatever "with" puts in the place of another.
func functionsOf(expr *ast.Expr) []string {
	var names []string
	if expr.IsCall() {
		names = append(names, expr.Operator().String())
	}
	for _, with := range expr.With {
		names = append(names, with.Value.String())
	}
	return names
}

// makesObjects fits the functions whose results have keys that no policy spells out.
var makesObjects = regexp.MustCompile(`^(json|yaml|rego|io|urlquery|crypto|graphql)\.|^parse_config$`)

// ReadsSection reports whether any rule reads a top-level section of the plan.
func (c *Policies) ReadsSection(name string) bool {
	return c != nil && slices.ContainsFunc(c.entries, func(e entry) bool { return e.sections[name] || e.sections["*"] })
}
