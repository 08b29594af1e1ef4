package reading_test

import (
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var roles = []string{"aws_iam_role"}

// plan is a folder of testdata/plans, and what a test changes in it.
type plan struct {
	subjecttest.Case
	edits []edit
}

type edit func(*testing.T, *planparse.Plan)

func planOf(name string, edits ...edit) plan { return plan{subjecttest.Case{Name: name}, edits} }

func (p plan) with(edits ...edit) plan { return plan{p.Case, slices.Concat(p.edits, edits)} }

func (p plan) withSource() plan {
	p.Source = true
	return p
}

// replacing takes pairs of an old and a new text of the plan's JSON.
func (p plan) replacing(pairs ...string) plan {
	p.Replace = pairs
	return p
}

func (p plan) input(t *testing.T) reading.Input {
	t.Helper()
	in := p.Inputs(t)[0]
	for _, apply := range p.edits {
		apply(t, in.Plan)
	}
	return in
}

func find(t *testing.T, p *planparse.Plan, address string) *planparse.Resource {
	t.Helper()
	i := slices.IndexFunc(p.Resources, func(r *planparse.Resource) bool { return r.Address == address })
	if i < 0 {
		t.Fatalf("the plan has no %s", address)
	}
	return p.Resources[i]
}

func change(address string, apply func(*planparse.Resource)) edit {
	return func(t *testing.T, p *planparse.Plan) { apply(find(t, p, address)) }
}

func withAction(address string, action op.Action) edit {
	return change(address, func(r *planparse.Resource) { r.Action = action })
}

// blockOf returns a resource's block in the configuration.
func blockOf(t *testing.T, p *planparse.Plan, address string) *tfjson.ConfigResource {
	t.Helper()
	r, module := find(t, p, address), p.Config.RootModule
	for _, call := range reading.ModuleCalls(r.Module) {
		module = module.ModuleCalls[string(call.Name)].Module
	}
	return subjecttest.Find(t, module.Resources, func(b *tfjson.ConfigResource) bool { return b.Address == r.Block() })
}

func changeBlock(address string, apply func(*tfjson.ConfigResource)) edit {
	return func(t *testing.T, p *planparse.Plan) { apply(blockOf(t, p, address)) }
}

// withType gives a resource and its block another type. The resource keeps its address.
func withType(address, resourceType string) edit {
	return func(t *testing.T, p *planparse.Plan) {
		r, block := find(t, p, address), blockOf(t, p, address)
		r.Type, block.Type = resourceType, resourceType
		block.Address = r.Block()
	}
}

func withBefore(address, attribute string, value val.Value) edit {
	return change(address, func(r *planparse.Resource) { r.Before = put(r.Before, attribute, value) })
}

func withAfter(address, attribute string, value val.Value) edit {
	return change(address, func(r *planparse.Resource) { r.After = put(r.After, attribute, value) })
}

func without(address string) edit {
	return func(t *testing.T, p *planparse.Plan) {
		gone := find(t, p, address)
		p.Resources = slices.DeleteFunc(p.Resources, func(r *planparse.Resource) bool { return r == gone })
	}
}

func put(object val.Value, attribute string, value val.Value) val.Value {
	members := map[string]val.Value{}
	for _, key := range object.Keys() {
		members[key] = object.Get(key)
	}
	members[attribute] = value
	return val.Object(members)
}

var unknown = val.Value{Unknown: true}

func secret(text string) val.Value { return val.Value{Data: text, Sensitive: true} }

// ask puts a question about a resource as the apply leaves it. It returns the answer of each reading: there is a
// second, the cautious one, only if the first rests on a guess.
func ask[T any](t *testing.T, p plan, address string, question func(reading.Side) T) (answers []T) {
	t.Helper()
	in := p.input(t)
	r := find(t, in.Plan, address)
	subject := reading.Subject{
		NamedAtApply: roles,
		Predictions: map[string]reading.Prediction{
			"aws_subnet.id": reading.PredictID, "aws_security_group.id": reading.PredictID,
		},
		Read: func(rd *reading.Reader) { answers = append(answers, question(rd.After(r))) },
	}
	if _, err := reading.Read([]reading.Subject{subject}, in); err != nil {
		t.Fatal(err)
	}
	return answers
}

// surely is what ask returns for an answer that needs no guess.
func surely[T any](answer T) []T { return []T{answer} }

// guessed is what ask returns for a guess, and for the answer without it.
func guessed[T any](answer, cautious T) []T { return []T{answer, cautious} }

// row is a question's subject, and the answers to expect.
type row[T any] struct {
	plan    plan
	address string
	want    []T
}

func check[T any](t *testing.T, question func(reading.Side) T, rows map[string]row[T]) {
	t.Helper()
	for name, r := range rows {
		t.Run(name, func(t *testing.T) {
			subjecttest.Equal(t, "the answers", ask(t, r.plan, r.address, question), r.want)
		})
	}
}
