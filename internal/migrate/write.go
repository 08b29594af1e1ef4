package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/report"
)

const (
	entryType       = "aws_eks_access_entry"
	associationType = "aws_eks_access_policy_association"
)

// ErrSeveralClusters says that one argument cannot serve several module blocks.
var ErrSeveralClusters = errors.New("access_entries is an argument of one module block. Pick its cluster with --cluster")

type writer struct {
	*hclwrite.Body
	*Migration
	root   Root
	labels map[string]bool
}

// Write returns the code, given the root module of each plan. With forModule it is the access_entries
// argument of terraform-aws-modules/eks, and otherwise resources for a file of their own.
func Write(migrations []*Migration, roots map[string]Root, forModule bool) ([]byte, error) {
	file, labels, written := hclwrite.NewEmptyFile(), map[string]bool{}, 0
	for _, root := range roots {
		maps.Copy(labels, root.labels)
	}
	for i, m := range migrations {
		w := writer{file.Body(), m, roots[m.Plan], labels}
		if i > 0 {
			w.AppendNewline()
		}
		w.AppendUnstructuredTokens(comments(m.Guide()[0]))
		if m.Empty() {
			continue
		}
		if len(roots) > 1 {
			w.AppendUnstructuredTokens(comments("This cluster's code belongs in the root module of " + m.Plan + "."))
		}
		if written++; !forModule {
			w.resources()
		} else if written > 1 {
			return nil, ErrSeveralClusters
		} else {
			w.argument()
		}
	}
	// A runner obeys this anywhere in a line. Comments are inert already, and in a string the escape means the same.
	return bytes.ReplaceAll(hclwrite.Format(file.Bytes()), []byte("##["), []byte(`##\u005b`)), nil
}

func comments(lines ...string) hclwrite.Tokens {
	var tokens hclwrite.Tokens
	for _, line := range lines {
		tokens = append(tokens, &hclwrite.Token{Type: hclsyntax.TokenComment, Bytes: []byte("# " + report.Inert(line) + "\n")})
	}
	return tokens
}

var unfitForLabel = regexp.MustCompile(`[^a-z0-9]+`)

// label makes a name that nothing in any root module has.
func (w writer) label(words ...string) string {
	base := strings.Trim(unfitForLabel.ReplaceAllString(strings.ToLower(strings.Join(words, "_")), "_"), "_")
	if !hclsyntax.ValidIdentifier(base) {
		base = "entry_" + base
	}
	label := base
	for n := 2; w.labels[label]; n++ {
		label = fmt.Sprintf("%s_%d", base, n)
	}
	w.labels[label] = true
	return label
}

func text(value string) hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(value)) }

func texts(values []string) hclwrite.Tokens {
	items := make([]hclwrite.Tokens, len(values))
	for i, value := range values {
		items[i] = text(value)
	}
	return hclwrite.TokensForTuple(items)
}

// reference returns the tokens of an address, or nil if it is none.
func reference(address string) hclwrite.Tokens {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return hclwrite.TokensForTraversal(traversal)
}

// referenceTo returns the root module's way to a resource of its own plan, or nil.
func (w writer) referenceTo(resource eks.Resource) hclwrite.Tokens {
	if resource.Plan != w.Plan {
		return nil
	}
	return reference(w.root.references[resource.Address])
}

// principal returns a principal's ARN by reference, or else as a literal with a word on what to watch.
func (w writer) principal(p eks.Principal, byReference bool) (arn hclwrite.Tokens, caution []string) {
	if arn := w.referenceTo(p.Resource); arn != nil && byReference {
		return arn, nil
	}
	caution = []string{fmt.Sprintf("This ARN is a literal: if the %s is ever recreated, replace this entry too, or it goes stale.", p.Kind)}
	switch {
	case p.Address != "" && p.Plan == w.Plan && byReference:
		caution = append(caution, "Better, give the arn of "+p.Address+" an output, and refer to that.")
	case p.Kind == iamarn.Role && len(p.Resources) == 0 && iamarn.Parse(p.ARN).Path == "/":
		caution = append(caution, "aws-auth omits paths: if the role has one, add it.")
	}
	return text(p.ARN), caution
}

func entryArguments(entry *eks.Rights) []hclwrite.ObjectAttrTokens {
	var arguments []hclwrite.ObjectAttrTokens
	if entry.Type != eks.StandardEntry {
		arguments = append(arguments, attribute("type", text(entry.Type)))
	}
	if entry.Username != "" {
		arguments = append(arguments, attribute("user_name", text(entry.Username)))
	}
	if len(entry.Groups) > 0 {
		arguments = append(arguments, attribute("kubernetes_groups", texts(entry.Groups)))
	}
	return arguments
}

func scopeArguments(p policy) []hclwrite.ObjectAttrTokens {
	arguments := []hclwrite.ObjectAttrTokens{attribute("type", text(p.Scope))}
	if len(p.Namespaces) > 0 {
		arguments = append(arguments, attribute("namespaces", texts(p.Namespaces)))
	}
	return arguments
}

func attribute(name string, value hclwrite.Tokens) hclwrite.ObjectAttrTokens {
	return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(name), Value: value}
}

func shortName(p policy) string {
	return strings.TrimSuffix(strings.TrimPrefix(p.Name, "AmazonEKS"), "Policy")
}

func (w writer) entryID(g grant) string { return w.Cluster.Name + ":" + g.principal.ARN }

func (w writer) associationID(g grant, p policy) string {
	return w.Cluster.Name + "#" + g.principal.ARN + "#" + p.ARN
}
