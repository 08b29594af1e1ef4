package gate

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// readInputs reads every input, on all cores. One that cannot be read is a problem, and the others still count.
func (r *run) readInputs(ctx context.Context) {
	if r.Source != "" && !isFolder(r.Source) {
		r.ok(fmt.Errorf("the source folder %s does not exist. Give the folder that was planned", r.Source))
		r.Source = ""
	}
	inputs, byArgument := r.listInputs()
	results := make([]fileResult, len(inputs))
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, in := range inputs {
		group.Go(func() error {
			results[i] = r.readFile(ctx, in)
			r.Progress("reading plans", int(done.Add(1)), len(inputs))
			return nil
		})
	}
	_ = group.Wait() // errors are in the results

	var logs []*unit
	var passedOver []string
	for i, result := range results {
		r.ok(result.err)
		if result.passedOver != "" {
			passedOver = append(passedOver, fmt.Sprintf("%s (%s)", inputs[i].name, result.passedOver))
		}
		r.units, r.report.Notes = append(r.units, result.plans...), append(r.report.Notes, result.notes...)
		if result.log != nil {
			logs = append(logs, result.log)
		}
	}
	if len(passedOver) > 0 {
		r.report.Notes = append(r.report.Notes, "passed over, and so not checked: "+abridged(passedOver))
	}
	for _, argument := range r.Inputs {
		if indices, ok := byArgument[argument]; ok && !slices.ContainsFunc(indices, func(i int) bool { return results[i].passedOver == "" }) {
			r.missing(noPlanIn(argument))
		}
	}
	r.attachLogs(logs)
	r.maskLogs()
	if r.Expect != nil && *r.Expect != len(r.units) {
		r.ok(fmt.Errorf("expected %d plans and found %d. A unit that fails to plan writes no JSON: check the plan step", *r.Expect, len(r.units)))
	}
}

// listInputs returns each file once, in an order that does not depend on the arguments', and where each argument's files are.
func (r *run) listInputs() (inputs []input, byArgument map[string][]int) {
	found := map[string][]input{}
	for _, argument := range r.Inputs {
		if files, err := discover(argument); errors.Is(err, errNothing) {
			r.missing(err)
		} else if r.ok(err) {
			found[argument], inputs = files, append(inputs, files...)
		}
	}
	for i := range inputs {
		inputs[i].name = nameOf(inputs[i].path)
	}
	slices.SortStableFunc(inputs, compareInputs)
	inputs = slices.CompactFunc(inputs, func(a, b input) bool { return a.name == b.name })
	byArgument = map[string][]int{}
	for argument, files := range found {
		for _, file := range files {
			i, _ := slices.BinarySearchFunc(inputs, nameOf(file.path), func(in input, name string) int { return strings.Compare(in.name, name) })
			byArgument[argument] = append(byArgument[argument], i)
		}
	}
	return inputs, byArgument
}

// compareInputs puts a file that was named before the same file as it was found.
func compareInputs(a, b input) int {
	if a.name != b.name || a.found == b.found {
		return strings.Compare(a.name, b.name)
	}
	return map[bool]int{true: 1, false: -1}[a.found]
}

// missing reports an argument that gave no plan, unless none is expected.
func (r *run) missing(err error) {
	if r.Expect == nil || *r.Expect > 0 {
		r.ok(err)
	}
}
