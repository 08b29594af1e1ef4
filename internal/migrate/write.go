package migrate

import (
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// ErrSeveralClusters says that one argument cannot serve several module blocks.
var ErrSeveralClusters = errors.New(
	"access_entries is an argument of one module block. Pick its cluster with --cluster")

type writer struct {
	*hclwrite.Body
	*Migration
	root   Root
	labels map[string]bool
}

// Write returns the code, given the root module of each plan. With forModule it is the access_entries
// argument of terraform-aws-modules/eks, and otherwise resources for a file of their own.
func Write(migrations []*Migration, roots map[string]Root, forModule bool) (code []byte, err error) {
	file, labels, written := hclwrite.NewEmptyFile(), map[string]bool{}, 0
	for _, root := range roots {
		maps.Copy(labels, root.labels)
	}
	for i, m := range migrations {
		w := writer{file.Body(), m, roots[m.Plan], labels}
		if i > 0 {
			w.AppendNewline()
		}
		w.AppendUnstructuredTokens(fix.Comments(m.Guide()[0]))
		if m.Empty() {
			continue
		}
		if len(roots) > 1 {
			w.AppendUnstructuredTokens(fix.Comments("This cluster's code belongs in the root module of " + m.Plan +
				"."))
		}
		written++
		switch {
		case !forModule:
			err = w.resources()
		case written > 1:
			err = ErrSeveralClusters
		default:
			w.argument()
		}
		if err != nil {
			return nil, err
		}
	}
	return fix.Format(file.Bytes()), nil
}

// label makes a name that nothing in any root module has.
func (w writer) label(words ...string) string {
	base := fix.Label(words...)
	label := base
	for n := 2; w.labels[label]; n++ {
		label = fmt.Sprintf("%s_%d", base, n)
	}
	w.labels[label] = true
	return label
}

// referenceTo returns the root module's way to a resource of its own plan, or else a literal.
func (w writer) referenceTo(resource eks.Resource, literal string) (value any, isReference bool) {
	if address := w.root.references[resource.Address]; address != "" && resource.Plan == w.Plan {
		return fix.Ref(address), true
	}
	return literal, false
}

// principal returns a principal's ARN by reference, or else as a literal with a word on what to watch.
func (w writer) principal(p eks.Principal, byReference bool) (arn any, caution []string) {
	if arn, ok := w.referenceTo(p.Resource, ""); ok && byReference {
		return arn, nil
	}
	caution = []string{
		fmt.Sprintf("This ARN is a literal: if the %s is ever recreated, replace this entry too, or it goes stale.",
			p.Kind),
	}
	switch {
	case p.Address != "" && p.Plan == w.Plan && byReference:
		caution = append(caution, "Better, give the arn of "+p.Address+" an output, and refer to that.")
	case p.Kind == iamarn.Role && len(p.Resources) == 0 && iamarn.Parse(p.ARN).Path == "/":
		caution = append(caution, "aws-auth omits paths: if the role has one, add it.")
	}
	return p.ARN, caution
}

func (w writer) entryID(g grant) string { return w.Cluster.Name + ":" + g.principal.ARN }

func (w writer) associationID(g grant, p policy) string {
	return w.Cluster.Name + "#" + g.principal.ARN + "#" + p.ARN
}
