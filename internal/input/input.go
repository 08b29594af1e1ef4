// Package input finds, opens and pairs the files of a run: plans, the output of failed runs, and their source.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/support/suggest"
	"github.com/eksgate/eksgate/internal/tf/code"
	tflog "github.com/eksgate/eksgate/internal/tf/log"
)

// Options says what to read.
type Options struct {
	// Paths lists files, folders and globs. "-" is Stdin.
	Paths []string
	Stdin io.Reader
	// Expect is the exact number of plans, or nil for one or more.
	Expect *int
	// Source is the folder of the Terraform code, or a binary plan. Without it, SourceBesidePlans tries each plan's own
	// folder.
	Source            string
	SourceBesidePlans bool

	// Parse says what to keep of a plan that has no source.
	Parse planparse.Options
	// Reduce keeps what is needed of a plan, so that the plan can be dropped. It is called from any goroutine.
	Reduce func(Plan) (Reduced, error)
	// FindFailure returns a line that tells of a failure, in text that is not Terraform's output.
	FindFailure func(text string) (string, error)
	Progress    func(done, total int)
}

// Plan is a plan that was just read.
type Plan struct {
	*planparse.Plan
	Name string
	// Tree is its source, or nil. SourceGiven is true even if that source could not be used.
	Tree        *code.Tree
	SourceGiven bool
}

// Reduced is what the caller keeps of a plan.
type Reduced interface {
	// MayHaveFailed and Omits help to find the log that belongs to it.
	MayHaveFailed() bool
	Omits(address string) bool
}

// Unit is one run of Terraform: its plan, the errors in its output, or both.
type Unit struct {
	// Name is how reports, waivers and fingerprints spell its path.
	Name string
	// Plan is nil for a log alone.
	Plan   Reduced
	Errors []tflog.Diagnostic
	// Root is the source that matches it, if there is any.
	Root *code.Root
}

// Result is all that was read. An input that could not be read is a problem, and the others still count.
type Result struct {
	Units    []*Unit
	Notes    []string
	Problems []error
}

type reader struct {
	Options
	Result
	// archive is the source, if that is a binary plan.
	archive string
}

// Read reads every input, on all cores.
func Read(ctx context.Context, options Options) Result {
	r := &reader{Options: options}
	r.checkSource()
	files, byArgument := r.list()
	results := r.readAll(ctx, files)
	logs := r.collect(files, results)
	for _, argument := range r.Paths {
		if indices, ok := byArgument[argument]; ok &&
			!slices.ContainsFunc(indices, func(i int) bool { return results[i].passedOver == "" }) {
			r.missing(noPlanIn(argument))
		}
	}
	r.pair(logs)
	if r.Expect != nil && *r.Expect != len(r.Units) {
		r.fail(
			fmt.Errorf("expected %d plans and found %d. A unit that fails to plan writes no JSON: check the plan step",
				*r.Expect, len(r.Units)))
	}
	return r.Result
}

func (r *reader) fail(err error) {
	if err != nil {
		r.Problems = append(r.Problems, err)
	}
}

func (r *reader) readAll(ctx context.Context, files []candidate) []fileResult {
	results := make([]fileResult, len(files))
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, in := range files {
		group.Go(func() error {
			results[i] = r.readFile(ctx, in)
			r.Progress(int(done.Add(1)), len(files))
			return nil
		})
	}
	_ = group.Wait() // errors are in the results
	return results
}

// collect takes the plans, notes and problems out of the results, and returns the logs.
func (r *reader) collect(files []candidate, results []fileResult) (logs []*Unit) {
	var passedOver []string
	for i, result := range results {
		r.fail(result.err)
		r.Problems = append(r.Problems, result.overBudget...)
		r.Units, r.Notes = append(r.Units, result.plans...), append(r.Notes, result.notes...)
		if result.passedOver != "" {
			passedOver = append(passedOver, fmt.Sprintf("%s (%s)", files[i].name, result.passedOver))
		}
		if result.log != nil {
			logs = append(logs, result.log)
		}
	}
	if len(passedOver) > 0 {
		r.Notes = append(r.Notes, "passed over, and so not checked: "+suggest.Abridged(passedOver))
	}
	return logs
}

// list returns each file once, in an order that does not depend on the arguments', and where each argument's files are.
func (r *reader) list() (inputs []candidate, byArgument map[string][]int) {
	found := map[string][]candidate{}
	for _, argument := range r.Paths {
		switch files, err := discover(argument); {
		case errors.Is(err, errNothing):
			r.missing(err)
		case err != nil:
			r.fail(err)
		default:
			found[argument], inputs = files, append(inputs, files...)
		}
	}
	for i := range inputs {
		inputs[i].name = nameOf(inputs[i].path)
	}
	slices.SortStableFunc(inputs, compareInputs)
	inputs = slices.CompactFunc(inputs, func(a, b candidate) bool { return a.name == b.name })
	byArgument = map[string][]int{}
	for argument, files := range found {
		for _, file := range files {
			i, _ := slices.BinarySearchFunc(inputs, nameOf(file.path), func(in candidate, name string) int {
				return strings.Compare(in.name, name)
			})
			byArgument[argument] = append(byArgument[argument], i)
		}
	}
	return inputs, byArgument
}

// compareInputs puts a file that was named before the same file as it was found.
func compareInputs(a, b candidate) int {
	if a.name != b.name || a.found == b.found {
		return strings.Compare(a.name, b.name)
	}
	if a.found {
		return 1
	}
	return -1
}

// missing reports an argument that gave no plan, unless none is expected.
func (r *reader) missing(err error) {
	if r.Expect == nil || *r.Expect > 0 {
		r.fail(err)
	}
}
