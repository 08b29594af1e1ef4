package builtin

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/policy"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// requestInputs builds what a constraint sees of each request of a model. docs/constraints.md describes it.
type requestInputs struct {
	facts *eks.Model
	part  func(any) *ast.Term
	// objects holds the terms of linked objects, which many requests share.
	objects map[objectView]*ast.Term
	// cores and parts hold, by the cluster's position, its own term and what the model has about each resource of it.
	cores map[int]*ast.Term
	parts map[int]map[resourceKey]modelParts
}

type objectView struct {
	*eks.Described
	isShown bool
}

type resourceKey struct{ plan, address string }

// modelParts maps names in the input, such as "group", to pointers into the model.
type modelParts map[string]any

func newRequestInputs(facts *eks.Model) *requestInputs {
	return &requestInputs{
		facts: facts, part: policy.PartTerms(), objects: map[objectView]*ast.Term{}, cores: map[int]*ast.Term{},
		parts: map[int]map[resourceKey]modelParts{},
	}
}

// of returns the input for a request. If isShown is true, every sensitive value in it is unknown.
func (in *requestInputs) of(request eks.Request, isShown bool) ast.Object {
	input := in.fields(objectView{request.Described, isShown})
	set := func(name string, value *ast.Term) { input.Insert(ast.InternedTerm(name), value) }
	set("resource", in.part(&request.Resource))
	set("derived", in.part(&request.Derived))
	for name, text := range map[string]string{
		"date": request.Date, "partition": request.Partition, "account": request.Account, "region": request.Region,
	} {
		if text != "" {
			set(name, ast.StringTerm(text))
		}
	}
	if request.Cluster < 0 {
		return input
	}
	if c := &in.facts.Clusters[request.Cluster]; in.cores[request.Cluster] == nil {
		in.cores[request.Cluster], in.parts[request.Cluster] = in.part(&c.Core), partsOf(c)
	}
	set("cluster", in.cores[request.Cluster])
	for name, part := range in.partsAbout(request) {
		set(name, in.part(part))
	}
	return input
}

func (in *requestInputs) partsAbout(request eks.Request) modelParts {
	return in.parts[request.Cluster][resourceKey{request.Plan, request.Address}]
}

// partsOf finds what the model has worked out about each resource of a cluster that is created or updated.
func partsOf(c *eks.Cluster) map[resourceKey]modelParts {
	all := map[resourceKey]modelParts{}
	file := func(holding eks.Holding, parts modelParts) {
		for _, r := range holding.Resources {
			if r.Action.Adds() || r.Action == op.Update {
				all[resourceKey{r.Plan, r.Address}] = parts
			}
		}
	}
	for i := range c.Principals {
		p := &c.Principals[i]
		for j, grant := range p.Grants {
			if grant.Kind == eks.ViaEntry {
				file(grant.Holding, modelParts{"principal": p, "grant": &p.Grants[j]})
			}
		}
		for _, association := range p.Associations {
			file(association.Holding, modelParts{"principal": p})
		}
	}
	for i, group := range c.NodeGroups {
		file(group.Holding, modelParts{"group": &c.NodeGroups[i]})
	}
	for i, dependency := range c.Dependencies {
		file(dependency.Holding, modelParts{"dependency": &c.Dependencies[i]})
	}
	return all
}

func (in *requestInputs) fields(o objectView) ast.Object {
	values := o.Real
	if o.isShown {
		values = o.Shown
	}
	item := func(name string, value *ast.Term) [2]*ast.Term { return ast.Item(ast.InternedTerm(name), value) }
	fields := ast.NewObject(
		item("plan", ast.StringTerm(o.Plan)), item("address", ast.StringTerm(o.Address)),
		item("type", ast.StringTerm(o.Type)), item("action", ast.StringTerm(string(o.Action))),
		item("after", ast.NewTerm(ast.MustInterfaceToValue(values.After))), // it came from JSON
		item("links", in.related(o.Links, o.isShown)), item("named_by", in.related(o.NamedBy, o.isShown)),
	)
	if values.Before != nil {
		fields.Insert(ast.InternedTerm("before"), ast.NewTerm(ast.MustInterfaceToValue(values.Before)))
	}
	return fields
}

func (in *requestInputs) related(lists map[string][]*eks.Described, isShown bool) *ast.Term {
	related := ast.NewObjectWithCapacity(len(lists))
	for name, objects := range lists {
		terms := make([]*ast.Term, len(objects))
		for i, o := range objects {
			view := objectView{o, isShown}
			if in.objects[view] == nil {
				in.objects[view] = ast.NewTerm(in.fields(view))
			}
			terms[i] = in.objects[view]
		}
		related.Insert(ast.StringTerm(name), ast.ArrayTerm(terms...))
	}
	return ast.NewTerm(related)
}

// hasSecret reports whether a request, or anything that it links to, has a sensitive value.
func hasSecret(o *eks.Described) bool {
	for _, lists := range []map[string][]*eks.Described{o.Links, o.NamedBy} {
		for _, objects := range lists {
			if slices.ContainsFunc(objects, hasSecret) {
				return true
			}
		}
	}
	return o.HasSecret
}
