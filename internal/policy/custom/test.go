package custom

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/eksgate/eksgate/internal/model"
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
func Test(ctx context.Context, sources Sources, modelOf func(path string) (*model.EKS, error)) ([]TestResult, error) {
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
	readModel := cached(func(path string) (*ast.Term, error) {
		eks, err := modelOf(path)
		if err != nil {
			return nil, err
		}
		return policy.TermOf(eks)
	})
	failures := &failureLog{seen: map[*ast.Location]bool{}}
	outcomes, err := tester.NewRunner().SetCompiler(compiler.WithEnablePrintStatements(true)).SetStore(inmem.NewFromObject(data)).
		SetModules(modules).SetTimeout(Deadline).CapturePrintOutput(true).SetCoverageQueryTracer(failures).RaiseBuiltinErrors(true).
		AddCustomBuiltins([]*tester.Builtin{
			{Decl: declaration(parseConfig), Func: parseConfigOption},
			{Decl: declaration(parseConfigFile), Func: fileFunction(parseConfigFile, readDocument)},
			{Decl: declaration(parseCombined), Func: parseCombinedOption},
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
	return results, ctx.Err()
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
		if failed := failures.furthestIn(outcome.Location); failed != nil {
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

// failureLog notes each expression that has failed. A full trace keeps every step with its variables,
// which is slow, and fills the memory when a test loops.
type failureLog struct {
	mu   sync.Mutex
	seen map[*ast.Location]bool
}

func (*failureLog) Enabled() bool { return true }

func (*failureLog) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (l *failureLog) TraceEvent(event topdown.Event) {
	if event.Op == topdown.FailOp && event.Location != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.seen[event.Location] = true
	}
}

// furthestIn finds the furthest expression of a test's own body that failed.
func (l *failureLog) furthestIn(test *ast.Location) *ast.Location {
	l.mu.Lock()
	defer l.mu.Unlock()
	inside := slices.DeleteFunc(slices.Collect(maps.Keys(l.seen)), func(where *ast.Location) bool {
		return where.File != test.File || where.Offset < test.Offset || where.Offset >= test.Offset+len(test.Text)
	})
	if len(inside) == 0 {
		return nil
	}
	return slices.MaxFunc(inside, func(a, b *ast.Location) int {
		return cmp.Or(a.Row-b.Row, len(a.Text)-len(b.Text), a.Col-b.Col)
	})
}
