package config

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	// maxNesting bounds brackets and operators within one another. HCL's parser recurses, and has no limit.
	maxNesting = 10_000
	// harmlessSize is that of a text too short to exhaust the stack, which saves lexing nearly every file twice.
	harmlessSize = 32 << 10
)

// Lexer cuts a configuration, or a template, into tokens.
type Lexer func(text []byte, name string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// CheckNesting refuses a text that would overflow the parser's stack.
func CheckNesting(name string, text []byte, lex Lexer) error {
	if len(text) <= harmlessSize {
		return nil
	}
	tokens, _ := lex(text, name, hcl.InitialPos) // the parser reports what does not lex
	// depth counts the open brackets, and the operators of each unfinished expression. starts has it at each bracket.
	depth, starts := 0, []int{0}
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp:
			depth++
			starts = append(starts, depth)
		case hclsyntax.TokenTemplateControl: // a directive stays open after its braces
			depth += 2
			starts = append(starts, depth)
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			if last := len(starts) - 1; last > 0 {
				depth, starts = starts[last]-1, starts[:last]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			depth = starts[len(starts)-1]
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
			hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			depth++
		}
		if depth > maxNesting {
			return fmt.Errorf("%s:%d nests deeper than the limit of %d levels", name, token.Range.Start.Line, maxNesting)
		}
	}
	return nil
}
