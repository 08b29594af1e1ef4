package custom

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"golang.org/x/sync/errgroup"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/policy"
)

// Deadline bounds the evaluation of the user's policies on one plan, and each of their tests.
const Deadline = 30 * time.Second

var errDeadline = fmt.Errorf("they ran past the deadline of %s", Deadline)

// RawPlan is the part of a plan that ReadsSection asked for.
type RawPlan struct {
	Path     string
	Sections map[string]jsontext.Value
}

// Judge evaluates the user's rules: once for each plan where they read it, and otherwise once for the run.
func (c *Policies) Judge(ctx context.Context, facts *eks.Model, plans []RawPlan) ([]finding.Finding, error) {
	shared := ast.InternedEmptyObject
	if slices.ContainsFunc(c.entries, func(e entry) bool { return e.sections["eks"] }) {
		shared = policy.ModelTerm(facts)
	}
	if len(plans) == 0 {
		plans = []RawPlan{{}} // an audit
	}
	perPlan, perRun := only(c.entries, entry.needsPlan, true), only(c.entries, entry.needsPlan, false)
	found := make([][]finding.Finding, len(plans)+1)
	ctx, cancel := limitMemory(ctx, sizeOf(plans))
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, plan := range append(slices.Clip(plans), RawPlan{}) {
		entries := perPlan
		if i == len(plans) {
			entries = perRun
		}
		group.Go(func() (err error) {
			found[i], err = c.evaluate(ctx, entries, shared, plan)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

func sizeOf(plans []RawPlan) (size int) {
	for _, plan := range plans {
		for _, section := range plan.Sections {
			size += len(section)
		}
	}
	return size
}

func (c *Policies) evaluate(
	ctx context.Context, entries []entry, facts *ast.Term, plan RawPlan,
) ([]finding.Finding, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	bare, extended := ast.NewObject(), ast.NewObject()
	for name, section := range plan.Sections {
		term, err := policy.ParseTerm(section)
		if err != nil {
			return nil, err
		}
		bare.Insert(ast.StringTerm(name), term)
		extended.Insert(ast.StringTerm(name), term)
	}
	extended.Insert(ast.StringTerm("eks"), facts)
	data := maps.Clone(c.data)
	dir, _ := filepath.Abs(filepath.Dir(plan.Path)) // informative only
	data["conftest"] = map[string]any{"file": map[string]any{"name": filepath.Base(plan.Path), "dir": dir}}

	ctx, cancel := context.WithTimeoutCause(ctx, Deadline, errDeadline)
	defer cancel()
	findings, err := c.query(ctx, only(entries, entry.needsBarePlan, true), bare, data)
	if err != nil {
		return nil, err
	}
	more, err := c.query(ctx, only(entries, entry.needsBarePlan, false), extended, data)
	if err != nil {
		return nil, err
	}
	findings = append(findings, more...)
	for i := range findings {
		if findings[i].Plan == "" {
			findings[i].Plan = plan.Path
		}
	}
	return findings, nil
}

// only returns the entries for which a test gives the answer.
func only(entries []entry, test func(entry) bool, answer bool) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return test(e) != answer })
}

func (c *Policies) query(
	ctx context.Context, entries []entry, input ast.Value, data map[string]any,
) ([]finding.Finding, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var slips []topdown.Error
	results, err := rego.New(
		rego.Compiler(c.compiler), rego.Capabilities(policy.Capabilities()), rego.Query(queryFor(entries)),
		rego.ParsedInput(input), parseConfigOption,
		rego.Store(inmem.NewFromObjectWithOpts(data, inmem.OptRoundTripOnWrite(false))), rego.BuiltinErrorList(&slips),
	).Eval(ctx)
	if cause := context.Cause(ctx); cause != nil {
		return nil, fmt.Errorf("%sthe policies were stopped: %w. Look for a loop over a large range",
			blame(err, entries), cause)
	}
	if err != nil {
		return nil, fmt.Errorf("a policy failed: %w", err)
	}
	var findings []finding.Finding
	values, _ := results[0].Bindings["results"].([]any)
	for i, e := range entries {
		pair, _ := values[i].([]any)
		found, err := e.findings(pair[0], pair[1])
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", at(e.location), e.id, err)
		}
		findings = append(findings, found...)
	}
	return append(findings, slipNotes(slips, entries)...), nil
}

// queryFor asks for every rule at once, so that they share the helpers that they evaluate.
func queryFor(entries []entry) string {
	var pairs []string
	for _, e := range entries {
		excepted := "[]"
		if e.hasExceptions {
			excepted = fmt.Sprintf("[x | x := %s.exception[_][_]; x == %q]", e.path[:len(e.path)-1], e.suffix)
		}
		pairs = append(pairs, fmt.Sprintf("[[x | x := %s], %s]", e.path, excepted))
	}
	return "results := [" + strings.Join(pairs, ", ") + "]"
}

func blame(err error, entries []entry) string {
	if stopped, ok := errors.AsType[*topdown.Error](err); ok && stopped.Location != nil && stopped.Location.File != "" {
		return at(stopped.Location)
	}
	return at(entries[0].location)
}

// findings reads a rule's value, which comes in a list that is empty when the rule is undefined.
func (e entry) findings(defined, excepted any) ([]finding.Finding, error) {
	values, _ := defined.([]any)
	if exceptions, _ := excepted.([]any); len(values) == 0 || len(exceptions) > 0 {
		return nil, nil
	}
	members, isSet := values[0].([]any)
	if !isSet && e.looksLikeVerdict(values[0]) {
		return nil, fmt.Errorf("the rule must be a set of messages: write %s contains msg if", e.kind)
	}
	var findings []finding.Finding
	for _, member := range members {
		f, err := finding.FromResult(e.id, e.kind, member)
		if err != nil {
			return nil, err
		}
		findings = append(findings, f)
	}
	return findings, nil
}

// looksLikeVerdict tells a rule that fired in the wrong form, which conftest passes in silence,
// from a setting that is merely named like a rule, such as warn_threshold.
func (e entry) looksLikeVerdict(value any) bool {
	object, isObject := value.(map[string]any)
	if e.suffix == "" {
		hasContent := !isObject || len(object) > 0
		return value != false && hasContent
	}
	return value == true || slices.Contains(slices.Collect(maps.Values(object)), any(true))
}

// slipNotes reports the errors of built-in functions, which make a rule undefined and which conftest ignores.
func slipNotes(slips []topdown.Error, entries []entry) []finding.Finding {
	var notes []finding.Finding
	seen := map[string]bool{}
	for _, slip := range slips {
		where := at(slip.Location)
		if seen[where] || slip.Location == nil {
			continue
		}
		seen[where] = true
		owner := max(0, slices.IndexFunc(entries, func(e entry) bool {
			return slices.ContainsFunc(e.rules, func(rule *ast.Rule) bool {
				first := rule.Location
				return first.File == slip.Location.File && first.Row <= slip.Location.Row &&
					slip.Location.Row <= first.Row+strings.Count(string(first.Text), "\n")
			})
		}))
		notes = append(notes, finding.Finding{
			Rule: entries[owner].id, Severity: finding.Note, Certainty: finding.Known,
			Message: where + "a function failed, so that case was not checked: " + slip.Message,
		})
	}
	return notes
}
