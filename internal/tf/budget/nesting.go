package budget

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// harmlessSize is that of a text too short to exhaust the stack, which saves lexing nearly every file twice.
const harmlessSize = 32 << 10

const tooDeep = "nests deeper than the limit of %d levels"

// Lexer cuts a configuration, or a template, into tokens.
type Lexer func(text []byte, name string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// Parse pays for parsing a template, and reports whether that is safe.
func (b *Budget) Parse(template []byte) bool {
	return b.Spend(float64(len(template))/2) &&
		b.require(CheckNesting("", template, hclsyntax.LexTemplate) == nil, tooDeep, MaxDepth)
}

// CheckNesting refuses a text that would overflow the stack of HCL's parser, or of a walk of what it makes.
func CheckNesting(name string, text []byte, lex Lexer) error {
	if len(text) <= harmlessSize {
		return nil
	}
	tokens, _ := lex(text, name, hcl.InitialPos) // the parser reports what does not lex
	n := nesting{open: []level{{}}}
	for i, token := range tokens[:len(tokens)-1] { // the last is the end of the file
		n.read(token, tokens[i+1])
		if n.depth > MaxDepth {
			return fmt.Errorf("%s:%d "+tooDeep, name, token.Range.Start.Line, MaxDepth)
		}
	}
	return nil
}

// CheckJSONNesting is CheckNesting for JSON syntax, in which each string is a template.
func CheckJSONNesting(name string, text []byte) error {
	if len(text) <= harmlessSize {
		return nil
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		switch token, err := tokens.ReadToken(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s does not parse, or "+tooDeep, name, MaxDepth)
		case token.Kind() == '"' && CheckNesting(name, []byte(token.String()), hclsyntax.LexTemplate) != nil:
			return fmt.Errorf("%s "+tooDeep, name, MaxDepth)
		}
	}
}

// nesting counts the open brackets and directives, and the operators of each unfinished expression.
type nesting struct {
	depth int
	open  []level
}

type level struct {
	depth       int
	isDirective bool
}

func (n *nesting) read(token, next hclsyntax.Token) {
	switch token.Type {
	case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp:
		n.enter(false)
	case hclsyntax.TokenTemplateControl:
		n.directive(string(next.Bytes))
	case hclsyntax.TokenCParen, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
		n.leave()
	case hclsyntax.TokenCBrack:
		n.leave()
		n.depth++ // an index or a splat is an operator on all that came before it
	case hclsyntax.TokenComma, hclsyntax.TokenEqual:
		n.depth = n.innermost().depth
	case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
		hclsyntax.TokenPercent, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		n.depth++
	}
}

// directive opens the braces of %{ keyword }. The level of an if or a for lasts until its end.
func (n *nesting) directive(keyword string) {
	switch keyword {
	case "else":
	case "endif", "endfor":
		if n.innermost().isDirective {
			n.leave()
		}
	default:
		n.enter(true)
	}
	n.enter(false)
}

func (n *nesting) innermost() level { return n.open[len(n.open)-1] }

func (n *nesting) enter(isDirective bool) {
	n.depth++
	n.open = append(n.open, level{n.depth, isDirective})
}

func (n *nesting) leave() {
	if len(n.open) > 1 {
		n.depth, n.open = n.innermost().depth-1, n.open[:len(n.open)-1]
	}
}
