package gate

import (
	"context"

	"github.com/eksgate/eksgate/internal/report"
)

const interrupted = "interrupted before the check was complete"

// untilInterrupted returns a job's result, or false once the context ends. A read from a pipe and the
// evaluation of HCL cannot be cancelled, so the job is left behind for the process's exit to end.
func untilInterrupted[T any](ctx context.Context, job func() T) (result T, finished bool) {
	done := make(chan T, 1)
	go func() { done <- job() }()
	select {
	case result = <-done:
	case <-ctx.Done():
	}
	return result, ctx.Err() == nil
}

// reportOf runs a job that makes a report, and makes its own if the job is interrupted.
func reportOf(ctx context.Context, job func() *report.Report) *report.Report {
	result, finished := untilInterrupted(ctx, job)
	if !finished {
		result = &report.Report{Problems: []string{interrupted}}
		result.Conclude()
	}
	return result
}

// gathered reads the inputs, and returns a run with none if that is interrupted.
func gathered(ctx context.Context, options Options) *run {
	r, finished := untilInterrupted(ctx, func() *run { return gather(ctx, options) })
	if !finished {
		r = newRun(options)
		r.report.Problems = []string{interrupted}
	}
	return r
}
