package custom

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/tester"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/policy"
)

// TestResult is the outcome of one Rego test.
type TestResult struct {
	Name string
	// Where is the place that failed, or else the test's own, as "FILE:LINE: ".
	Where string
	// Failure says why the test failed, and is empty if it did not.
	Failure string
	Skipped bool
	// Output is what the test printed.
	Output string
}

// Test runs the test_ rules of the user's policies. modelOf gives eksgate.model the model of a plan.
func Test(ctx context.Context, sources Sources, modelOf func(path string) (*eks.Model, error)) ([]TestResult, error) {
	modules, err := sources.modules()
	if err != nil {
		return nil, err
	}
	data, err := sources.data(modules)
	if err != nil {
		return nil, err
	}
	compiler, err := newCompiler(modules)
	if err != nil {
		return nil, err
	}
	exposeOperands(modules)
	ctx, cancel := limitMemory(ctx, 0)
	defer cancel()
	readModel := cached(func(path string) (*ast.Term, error) {
		facts, err := modelOf(path)
		if err != nil {
			return nil, err
		}
		return policy.ModelTerm(facts), nil
	})
	failures := &failureLog{seen: map[*ast.Location]string{}}
	outcomes, err := tester.NewRunner().SetCompiler(compiler.WithEnablePrintStatements(true)).SetStore(
		inmem.NewFromObject(data)).
		SetModules(modules).SetTimeout(Deadline).CapturePrintOutput(true).SetCoverageQueryTracer(
		failures).RaiseBuiltinErrors(true).
		AddCustomBuiltins([]*tester.Builtin{
			{Decl: declaration(parseConfig), Func: parseConfigOption},
			{Decl: declaration(parseConfigFile), Func: fileFunction(parseConfigFile, readDocument)},
			{Decl: declaration(parseCombined), Func: parseCombinedOption},
			{Decl: declaration(hclOfEdits), Func: hclOption},
			{Decl: declaration(modelOfPlan), Func: fileFunction(modelOfPlan, readModel)},
		}).RunTests(ctx, nil)
	if err != nil {
		return nil, explain(err)
	}
	var results []TestResult
	for outcome := range outcomes {
		results = append(results, testResult(outcome, failures))
	}
	slices.SortFunc(results, func(a, b TestResult) int { return strings.Compare(a.Name, b.Name) })
	return results, context.Cause(ctx)
}

// cached reads each file once, however many tests ask for it.
func cached(read func(path string) (*ast.Term, error)) func(path string) (*ast.Term, error) {
	var mu sync.Mutex
	terms := map[string]*ast.Term{}
	return func(path string) (term *ast.Term, err error) {
		mu.Lock()
		defer mu.Unlock()
		if terms[path] == nil {
			terms[path], err = read(path)
		}
		return terms[path], err
	}
}

func testResult(outcome *tester.Result, failures *failureLog) TestResult {
	result := TestResult{
		Name: strings.TrimPrefix(outcome.Package, "data.") + "." + outcome.Name, Where: at(outcome.Location),
		Skipped: outcome.Skip, Output: string(outcome.Output),
	}
	switch {
	case outcome.Error != nil:
		result.Failure = outcome.Error.Error()
	case outcome.Fail:
		result.Failure = "the test is not true"
		if failed, operands := failures.furthestIn(outcome.Location); failed != nil {
			result.Where, result.Failure = at(failed), fmt.Sprintf("not true: %s%s", failed.Text, operands)
		}
		for _, name := range slices.Sorted(maps.Keys(outcome.SubResults)) {
			if outcome.SubResults[name].Fail {
				result.Failure += fmt.Sprintf(" (case %s)", name)
			}
		}
	}
	return result
}
