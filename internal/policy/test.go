package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/eksgate/eksgate/internal/model"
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
func Test(ctx context.Context, sources Sources, modelOf func(path string) (*model.EKS, error)) ([]TestResult, error) {
	modules, err := sources.modules()
	if err != nil {
		return nil, err
	}
	data, err := sources.data()
	if err != nil {
		return nil, err
	}
	if _, taken := data["failures"]; !taken {
		if data["failures"], err = knownFailures(); err != nil { // for a copy of plan-failed
			return nil, err
		}
	}
	compiler, err := newCompiler(modules)
	if err != nil {
		return nil, err
	}
	readModel := func(path string) (*ast.Term, error) {
		eks, err := modelOf(path)
		if err != nil {
			return nil, err
		}
		return termOf(eks)
	}
	outcomes, err := tester.NewRunner().SetCompiler(compiler.WithEnablePrintStatements(true)).SetStore(inmem.NewFromObject(data)).
		SetModules(modules).SetTimeout(Deadline).CapturePrintOutput(true).EnableTracing(true).RaiseBuiltinErrors(true).
		AddCustomBuiltins([]*tester.Builtin{
			{Decl: declaration(parseConfig), Func: parseConfigOption},
			{Decl: declaration(parseConfigFile), Func: fileFunction(parseConfigFile, readDocument)},
			{Decl: declaration(modelOfPlan), Func: fileFunction(modelOfPlan, readModel)},
		}).RunTests(ctx, nil)
	if err != nil {
		return nil, explain(err)
	}
	var results []TestResult
	for outcome := range outcomes {
		results = append(results, testResult(outcome))
	}
	slices.SortFunc(results, func(a, b TestResult) int { return strings.Compare(a.Name, b.Name) })
	return results, ctx.Err()
}

func testResult(outcome *tester.Result) TestResult {
	result := TestResult{
		Name: strings.TrimPrefix(outcome.Package, "data.") + "." + outcome.Name, Where: at(outcome.Location),
		Skipped: outcome.Skip, Output: string(outcome.Output),
	}
	switch {
	case outcome.Error != nil:
		result.Failure = outcome.Error.Error()
	case outcome.Fail:
		result.Failure = "the test is not true"
		if failed := lastFailure(outcome); failed != nil {
			result.Where, result.Failure = at(failed), fmt.Sprintf("not true: %s", failed.Text)
		}
		for _, name := range slices.Sorted(maps.Keys(outcome.SubResults)) {
			if outcome.SubResults[name].Fail {
				result.Failure += fmt.Sprintf(" (case %s)", name)
			}
		}
	}
	return result
}

// lastFailure finds the furthest expression of the test's own body that failed.
func lastFailure(outcome *tester.Result) *ast.Location {
	var furthest *ast.Location
	test := outcome.Location
	for _, event := range outcome.Trace {
		where := event.Location
		if event.Op != topdown.FailOp || where == nil || where.File != test.File || where.Offset < test.Offset || where.Offset >= test.Offset+len(test.Text) {
			continue
		}
		if furthest == nil || where.Row > furthest.Row || where.Row == furthest.Row && len(where.Text) > len(furthest.Text) {
			furthest = where
		}
	}
	return furthest
}
