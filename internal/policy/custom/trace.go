package custom

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// failureLog notes each expression that has failed. A full trace keeps every step with its variables,
// which is slow, and fills the memory when a test loops.
type failureLog struct {
	mu sync.Mutex
	// seen holds what the operands of each came to.
	seen map[*ast.Location]string
}

func (*failureLog) Enabled() bool { return true }

func (*failureLog) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (l *failureLog) TraceEvent(event topdown.Event) {
	if event.Op == topdown.FailOp && event.Location != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.seen[event.Location] = operandsOf(event)
	}
}

// furthestIn finds the furthest expression of a test's own body that failed.
func (l *failureLog) furthestIn(test *ast.Location) (where *ast.Location, operands string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	inside := slices.DeleteFunc(slices.Collect(maps.Keys(l.seen)), func(where *ast.Location) bool {
		return where.File != test.File || where.Offset < test.Offset || where.Offset >= test.Offset+len(test.Text)
	})
	if len(inside) == 0 {
		return nil, ""
	}
	where = slices.MaxFunc(inside, func(a, b *ast.Location) int {
		return cmp.Or(a.Row-b.Row, len(a.Text)-len(b.Text), a.Col-b.Col)
	})
	return where, l.seen[where]
}

// exposeOperands spells each "a == b" of a test as "a in [b]". The compiler then gives both sides to variables,
// whose values a trace shows.
func exposeOperands(modules map[string]*ast.Module) {
	for _, module := range modules {
		for _, rule := range slices.DeleteFunc(slices.Clone(module.Rules), func(rule *ast.Rule) bool {
			return !isTest(rule)
		}) {
			for _, expr := range rule.Body {
				if expr.IsCall() && expr.Operator().Equal(ast.Equal.Ref()) && len(expr.Operands()) == 2 {
					right := ast.ArrayTerm(expr.Operand(1)).SetLocation(expr.Operand(1).Location)
					expr.Terms = []*ast.Term{ast.NewTerm(ast.Member.Ref()), expr.Operand(0), right}
				}
			}
		}
	}
}

// operandsOf says what the computed operands of a call came to.
func operandsOf(event topdown.Event) string {
	expr, ok := event.Node.(*ast.Expr)
	if !ok || !expr.IsCall() {
		return ""
	}
	var described strings.Builder
	for _, operand := range expr.Operands() {
		ast.WalkTerms(operand, func(term *ast.Term) bool {
			if _, isVariable := term.Value.(ast.Var); isVariable && term.Location != nil &&
				ast.IsConstant(event.Plug(term).Value) {
				fmt.Fprintf(&described, ", where %s is %.500s", term.Location.Text, event.Plug(term))
			}
			return false
		})
	}
	return described.String()
}
