// Package subjecttest runs the subjects over the plans of testdata/plans, with no rules and no report.
package subjecttest

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// Case is a folder of testdata/plans, and how to read it.
type Case struct {
	Name   string
	Source bool
	// Replace holds pairs of an old and a new text, to change in the plan's JSON.
	Replace []string
}

// Dir returns the case's folder.
func (c Case) Dir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "../../../testdata/plans", c.Name)
}

// Inputs returns the case's plan, or its several plans.
func (c Case) Inputs(t testing.TB) []reading.Input {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(c.Dir(), "plans/*/tfplan.json")) // the pattern is well formed
	if len(paths) == 0 {
		paths = []string{filepath.Join(c.Dir(), "plan.json")}
	}
	var inputs []reading.Input
	for _, path := range paths {
		text := string(must[[]byte](t)(os.ReadFile(path)))
		changed := strings.NewReplacer(c.Replace...).Replace(text)
		if len(c.Replace) > 0 && len(paths) == 1 && changed == text {
			t.Fatalf("%s has none of %q", c.Name, c.Replace)
		}
		file := must[planparse.File](t)(planparse.Scan(bytes.NewBufferString(changed), planparse.Options{
			Keep: func(string) bool { return true },
		}))
		in := reading.Input{Plan: file.Plans[0], Name: path[len(c.Dir())+1:], SourceGiven: c.Source}
		if c.Source {
			unit := strings.TrimPrefix(filepath.Dir(in.Name), "plans")
			in.Tree = must[*code.Tree](t)(code.Open(code.Root{Dir: filepath.Join(c.Dir(), "config", unit)}, &in.Config))
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// Run takes the inventories of the case's plans.
func (c Case) Run(t testing.TB) fact.Run {
	t.Helper()
	var inventories []*fact.Inventory
	for _, in := range c.Inputs(t) {
		inventories = append(inventories, must[*fact.Inventory](t)(model.Read(in)))
	}
	return fact.NewRun(inventories)
}

// Model returns the case's model.
func (c Case) Model(t testing.TB) *eks.Model {
	t.Helper()
	return model.Build(c.Run(t), model.Options{})
}

// ModelOf returns the model of one plan, which a test may have edited.
func ModelOf(t testing.TB, in reading.Input) *eks.Model {
	t.Helper()
	return model.Build([]*fact.Inventory{must[*fact.Inventory](t)(model.Read(in))}, model.Options{})
}

// Cluster returns the case's first cluster.
func (c Case) Cluster(t testing.TB) eks.Cluster {
	t.Helper()
	return Find(t, c.Model(t).Clusters, func(eks.Cluster) bool { return true })
}

// Find returns the first item that passes, and fails the test if there is none.
func Find[T any](t testing.TB, items []T, test func(T) bool) T {
	t.Helper()
	i := slices.IndexFunc(items, test)
	if i < 0 {
		t.Fatalf("not found among %+v", items)
	}
	return items[i]
}

// Equal fails the test unless two values are the same. An empty list equals none.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
