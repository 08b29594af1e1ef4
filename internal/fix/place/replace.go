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

// plainText means the same in a string, in a heredoc, and in the JSON or YAML within either.
var plainText = regexp.MustCompile(`^\w[\w:/@.+=*-]*$`)

// passage is an expression or a block that goes into an argument.
type passage struct {
	file   *fix.File
	node   hclsyntax.Node
	module []addr.Call
}

// replace looks for the one place where a text is written, in an argument and in what only that argument reads.
func (p *placement) replace(r fix.Replace) error {
	spot := spotOf(r.Target)
	replacement, _ := r.Value.(string)
	if !plainText.MatchString(replacement) || !plainText.MatchString(r.Old) {
		return fmt.Errorf("%s is no plain text", r.Name)
	}
	if !p.allWant(r, p.twins(spot)) {
		return errShared(r.Target)
	}
	var found, rewritten []fix.Splice
	for _, one := range p.passages(spot) {
		found = append(found, one.occurrences(r, replacement)...)
		rewritten = append(rewritten, one.rewritten(r)...)
	}
	found = slices.Compact(found)
	if len(found) == 0 && len(rewritten) > 0 {
		found = rewritten
	} else if len(found) != 1 {
		return fmt.Errorf("what has to change in %s of %s is not written in exactly one place", r.Path, r.Address)
	}
	for _, s := range found {
		p.splice(s.File, s.Start, s.End, s.Text, "")
	}
	return nil
}

// passages lists an argument, and the locals, variables and policy documents that only it reads.
func (p *placement) passages(spot code.Spot) []passage {
	const most = 100
	found := p.writtenOut(spot)
	for i := 0; i < min(len(found), most); i++ {
		for _, reference := range referencesIn(found[i].node) {
			named := addr.ParseReference(reference)
			switch at := (code.Spot{Module: found[i].module, Block: named.Block}); {
			case p.Block(at) == nil || readers(p.Module(at.Module), named.Block) != 1:
			case named.Kind == addr.Local:
				found = append(found, p.writtenOut(at.At("value"))...)
			case named.Kind == addr.Variable && len(at.Module) > 0:
				found = append(found, p.writtenOut(at.Call().At(named.Name))...)
			case strings.HasPrefix(named.Block, "data.aws_iam_policy_document.") && len(p.twins(at)) <= 1:
				if file, block, err := p.topBlock(at); err == nil {
					found = append(found, passage{file, block, at.Module})
				}
			}
		}
	}
	return found
}

func (p *placement) writtenOut(spot code.Spot) []passage {
	sites := p.Origins(spot)
	forks := slices.ContainsFunc(sites, func(s code.Written) bool { return s.Forks })
	if len(sites) == 0 || forks || !p.hasOneReader(sites) {
		return nil
	}
	site := sites[len(sites)-1]
	file, err := p.editable(site.In, site.Expr.Range().Filename)
	node, isNative := site.Expr.(hclsyntax.Node)
	if err == nil && isNative {
		return []passage{{file, node, site.Spot.Module}}
	}
	return nil
}

func visit(node hclsyntax.Node, see func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics { // it reports only what this returns
		see(node)
		return nil
	})
}

func referencesIn(node hclsyntax.Node) (references []string) {
	visit(node, func(node hclsyntax.Node) {
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
			references = append(references, code.Spell(reference.Traversal))
		}
	})
	return references
}

// occurrences finds the old text as a whole word of a string, or as a bare key.
func (one passage) occurrences(r fix.Replace, replacement string) (found []fix.Splice) {
	word := regexp.MustCompile(`(?:^|[^\w:/@.+=*-])(` + regexp.QuoteMeta(r.Old) + `)(?:$|[^\w:/@.+=*$-]|:\s)`)
	visit(one.node, func(node hclsyntax.Node) {
		switch at := node.Range(); node := node.(type) {
		case *hclsyntax.TemplateExpr:
			for _, match := range word.FindAllSubmatchIndex(at.SliceBytes(one.file.Text), -1) {
				start, end := at.Start.Byte+match[2], at.Start.Byte+match[3]
				s := fix.Splice{File: one.file, Start: start, End: end, Text: replacement}
				if s, ok := listed(s, r); ok {
					found = append(found, s)
				}
			}
		case *hclsyntax.ObjectConsKeyExpr:
			if hcl.ExprAsKeyword(node) == r.Old && hclsyntax.ValidIdentifier(replacement) && !r.Keeps {
				found = append(found, one.over(at, replacement))
			}
		}
	})
	return found
}

// takesList fits the keys of a policy whose value may be a string or a list.
var takesList = regexp.MustCompile(`(Action|:sub|/kubernetes-namespace|/kubernetes-service-account)"?\s*[=:]$`)

// listed keeps the old text beside the new one, if the edit asks for that. A list is spelled alike in HCL and in JSON.
func listed(s fix.Splice, r fix.Replace) (fix.Splice, bool) {
	if !r.Keeps {
		return s, true
	}
	before, isQuoted := strings.CutSuffix(string(s.File.Bare[:s.Start]), `"`)
	before = strings.TrimSpace(before)
	if !isQuoted || s.File.Text[s.End] != '"' {
		return s, false
	}
	both := fmt.Sprintf("%q, %q", r.Old, s.Text)
	s.Start, s.End = s.Start-1, s.End+1
	switch last := before[len(before)-1]; {
	case strings.HasPrefix(string(s.File.Text[s.Start:]), both):
		s.End, s.Text = s.Start, ""
	case last == '[' || last == ',':
		s.Text = both
	case takesList.MatchString(before[max(0, len(before)-40):]):
		s.Text = "[" + both + "]"
	default:
		return s, false
	}
	return s, true
}

// rewritten puts a call of replace around each expression that has the edit's key.
func (one passage) rewritten(r fix.Replace) (found []fix.Splice) {
	if r.Rewrite == nil {
		return nil
	}
	arguments := ", " + fix.Spell(r.Rewrite.Pattern) + ", " + fix.Spell(r.Rewrite.Replacement) + ")"
	visit(one.node, func(node hclsyntax.Node) {
		object, isObject := node.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			return
		}
		for _, m := range ofObject(one.file, object).members {
			if m.name != r.Name || len(m.value.Variables()) == 0 {
				continue
			}
			text := string(m.value.Range().SliceBytes(one.file.Text))
			if !strings.HasSuffix(text, arguments) {
				text = "replace(" + text + arguments
			}
			found = append(found, one.over(m.value.Range(), text))
		}
	})
	return found
}

// over returns the splice that puts a text in place of a part of the passage.
func (one passage) over(at hcl.Range, text string) fix.Splice {
	return fix.Splice{File: one.file, Start: at.Start.Byte, End: at.End.Byte, Text: text}
}
