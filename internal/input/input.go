// Package input finds, opens and pairs the files of a run: plans, the output of failed runs, their source, and
// the states of other roots.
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
	// StatePaths lists the same for the states of roots that are not planned.
	StatePaths []string
	Stdin      io.Reader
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
	// FindFailure returns the lines that tell of a failure, in text that is not Terraform's output.
	FindFailure func(text string) []tflog.Diagnostic
	Progress    func(task string, done, total int)
}

// Plan is a plan or a state that was just read.
type Plan struct {
	*planparse.Plan
	Name string
	// Folder is where its file lies within the folder or glob that it was found through.
	Folder string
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
	Units, States []*Unit
	// UnseenUnits lists the Terragrunt units of the source that have neither.
	UnseenUnits []string
	Notes       []string
	Problems    []error
}

type reader struct {
	Options
	Result
	// archive is the source, if that is a binary plan.
	archive string
	// used lists the files that something was read from.
	used []candidate
}

// Read reads every input, on all cores.
func Read(ctx context.Context, options Options) Result {
	r := &reader{Options: options}
	r.checkSource()
	r.Parse.Identify = len(r.StatePaths) > 0
	files, byArgument := r.list(plans, r.Paths, r.missing)
	results := r.readAll(files, "reading plans", func(in candidate) fileResult { return r.readFile(ctx, in) })
	holdsPlan := map[string]bool{}
	for i, result := range results {
		holdsPlan[files[i].name] = len(result.plans) > 0
	}
	logs := r.collect(files, results, r.readStates(holdsPlan))
	for _, argument := range barren(r.Paths, byArgument, results) {
		r.missing(plans.noneIn(argument))
	}
	r.pair(logs)
	r.UnseenUnits = r.unseenUnits(r.used)
	if r.Expect != nil && *r.Expect != len(r.Units) {
		r.fail(
			fmt.Errorf("expected %d plans and found %d. A unit that fails to plan writes no JSON: check the plan step",
				*r.Expect, len(r.Units)))
	}
	return r.Result
}

// barren lists the arguments all of whose files were passed over.
func barren(arguments []string, byArgument map[string][]int, results []fileResult) []string {
	return slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool {
		indices, ok := byArgument[argument]
		return !ok || slices.ContainsFunc(indices, func(i int) bool { return results[i].passedOver == "" })
	})
}

func (r *reader) fail(err error) {
	if err != nil {
		r.Problems = append(r.Problems, err)
	}
}

func (r *reader) readAll(files []candidate, task string, read func(candidate) fileResult) []fileResult {
	results := make([]fileResult, len(files))
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, in := range files {
		group.Go(func() error {
			results[i] = read(in)
			r.Progress(task, int(done.Add(1)), len(files))
			return nil
		})
	}
	_ = group.Wait() // errors are in the results
	for i, in := range files {
		in.documents = len(results[i].plans)
		if results[i].log != nil {
			in.documents = max(in.documents, 1)
		}
		if in.documents > 0 {
			r.used = append(r.used, in)
		}
	}
	return results
}

// collect takes the plans, notes and problems out of the results, and returns the logs.
func (r *reader) collect(files []candidate, results []fileResult, holdsState map[string]bool) (logs []*Unit) {
	var passedOver, misplaced []string
	for i, result := range results {
		r.fail(result.err)
		r.Problems = append(r.Problems, result.overBudget...)
		r.Units, r.Notes = append(r.Units, result.plans...), append(r.Notes, result.notes...)
		if result.isState {
			misplaced = append(misplaced, files[i].name)
		}
		if result.passedOver != "" && !holdsState[files[i].name] {
			passedOver = append(passedOver, fmt.Sprintf("%s (%s)", files[i].name, result.passedOver))
		}
		if result.log != nil {
			logs = append(logs, result.log)
		}
	}
	r.fail(r.statesAsFiles(misplaced))
	if len(passedOver) > 0 {
		r.Notes = append(r.Notes, "passed over, and so not checked: "+suggest.Abridged(passedOver))
	}
	return logs
}

// list returns each file once, in an order that does not depend on the arguments', and where each argument's files are.
func (r *reader) list(
	s search, arguments []string, missing func(error),
) (inputs []candidate, byArgument map[string][]int) {
	found := map[string][]candidate{}
	for _, argument := range arguments {
		switch files, err := s.discover(argument); {
		case errors.Is(err, errNothing):
			missing(err)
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
