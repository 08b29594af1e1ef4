package place

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// A plan shows what an expression comes to in one use. This file says when an edit may take the expression away.

// variation is how an expression may come to something else in another use.
type variation struct {
	// chooses is true if it picks one of several values.
	chooses bool
	// inputs lists the variables that it reads, and the workspace. perKey is true if it reads each or count.
	inputs []string
	perKey bool
}

var choosingFunctions = []string{"try", "coalesce", "coalescelist", "lookup", "element"}

// variationOf looks at an expression, and at the locals that it reads.
func (s *Source) variationOf(expr hcl.Expression, module []addr.Call) (v variation) {
	queue, seen := []hcl.Expression{expr}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		v.chooses = v.chooses || chooses(queue[0])
		for _, traversal := range namingVariables(queue[0]) {
			reference := code.Spell(traversal)
			named := addr.ParseReference(reference)
			switch local := s.Block(code.Spot{Module: module, Block: named.Block}); {
			case seen[reference]:
			case named.Kind == addr.Local && local != nil:
				queue = append(queue, local.Find(append([]string{"value"}, named.Path...)).Expr)
			case named.Kind == addr.Variable || named.Kind == addr.Context && named.Name == "workspace":
				v.inputs = append(v.inputs, named.Block)
			case isKey(traversal):
				v.perKey = true
			}
			seen[reference] = true
		}
	}
	return v
}

func isKey(name hcl.Traversal) bool { return name.RootName() == "each" || name.RootName() == "count" }

func chooses(expr hcl.Expression) (found bool) {
	node, isNative := expr.(hclsyntax.Node)
	if !isNative {
		return true // JSON syntax hides its parts
	}
	visit(node, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.ConditionalExpr:
			found = true
		case *hclsyntax.IndexExpr:
			found = found || len(slices.DeleteFunc(node.Key.Variables(), isKey)) > 0
		case *hclsyntax.FunctionCallExpr:
			found = found || slices.Contains(choosingFunctions, node.Name)
		}
	})
	return found
}

var startsName = regexp.MustCompile(`:(role|user)/`)

// namingVariables leaves out those that give the partition and account of an assembled ARN. They pick no principal.
func namingVariables(expr hcl.Expression) []hcl.Traversal {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok {
		name := slices.IndexFunc(template.Parts, func(part hclsyntax.Expression) bool {
			literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
			return isLiteral && startsName.MatchString(literal.Val.GoString())
		})
		expr = &hclsyntax.TemplateExpr{Parts: template.Parts[max(name, 0):]}
	}
	return expr.Variables()
}

// isLiteral reports whether an expression is written out in full.
func isLiteral(expr hcl.Expression) bool {
	_, isConstant := code.Constant(unwrapped(expr, "toset", "tolist"))
	return isConstant && !chooses(expr)
}

// unwrapped returns the one argument of a call of some functions, or else the expression itself.
func unwrapped(expr hcl.Expression, functions ...string) hcl.Expression {
	call, isCall := expr.(*hclsyntax.FunctionCallExpr)
	if isCall && len(call.Args) == 1 && slices.Contains(functions, call.Name) {
		return call.Args[0]
	}
	return expr
}

// mayReplace reports whether a value can stand for an expression in every use. A literal stands only for a literal.
// A reference has to name something that varies with all that the expression varies with.
func (p *placement) mayReplace(old hcl.Expression, value any, at code.Spot) bool {
	references := fix.References(value)
	if len(references) == 0 {
		return isLiteral(old)
	}
	v, module := p.variationOf(old, at.Module), vertexOf(at).module
	isLost := func(input string) bool {
		return !slices.ContainsFunc(references, func(reference string) bool {
			named := vertex{module, addr.ParseReference(reference).Block}
			return p.reaches(named, vertex{module, input}, map[vertex]bool{})
		})
	}
	return !v.chooses && (!v.perKey || fix.IsPerInstance(value)) && !slices.ContainsFunc(v.inputs, isLost)
}

// mayRemove reports whether an expression is the same in every use.
func (p *placement) mayRemove(old hcl.Expression, at code.Spot) bool {
	v := p.variationOf(old, at.Module)
	return !v.chooses && !v.perKey && len(v.inputs) == 0
}

var plainSuffix = regexp.MustCompile(`^[\w-]*$`)

// carriedOver returns the value for an argument that takes the place of another, as name_prefix does of name. A text
// that is made from the other's value is made from its expression instead.
func (p *placement) carriedOver(value any, c container, leaving fix.Target) (any, error) {
	text, isText := value.(string)
	i := slices.IndexFunc(c.members, func(m member) bool { return m.name == leaving.Path && m.value != nil })
	if !isText || i < 0 || isLiteral(c.members[i].value) {
		return value, nil
	}
	old, planned := c.members[i].value, p.plannedAt(leaving).Text()
	written := string(old.Range().SliceBytes(c.file.Text))
	suffix, startsAlike := strings.CutPrefix(text, planned)
	isMadeOfIt := planned != "" && startsAlike && plainSuffix.MatchString(suffix)
	if !isMadeOfIt || chooses(old) || strings.Contains(written, "\n") {
		return nil, errComputed(leaving)
	}
	p.carried = append(p.carried, old)
	switch old.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		return fix.Code(strings.TrimSuffix(written, `"`) + suffix + `"`), nil
	}
	return fix.Code(`"${` + written + `}` + suffix + `"`), nil
}

func errComputed(t fix.Target) error {
	return fmt.Errorf("%s of %s is worked out from other values, which may differ elsewhere", t.Path, t.Address)
}
