package live

import (
	"context"
	"slices"
	"sync"
)

// maxInFlight bounds the calls to one account in one region, which is where AWS counts them, and those to one cluster.
const maxInFlight = 20

// tally counts the calls of a whole read.
type tally struct {
	progress func(done, total int)

	lock        sync.Mutex
	done, total int
}

func newTally(progress func(done, total int)) *tally {
	// The total counts the read itself, as any answer may lead to more calls.
	return &tally{progress: progress, total: 1}
}

func (t *tally) count(done, total int) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.done, t.total = t.done+done, t.total+total
	if done > 0 && t.progress != nil {
		t.progress(t.done, t.total)
	}
}

func (t *tally) finish() { t.count(1, 0) }

// pacer bounds the calls in flight.
type pacer struct {
	*tally
	slots chan struct{}
}

func (t *tally) pacer() *pacer { return &pacer{t, make(chan struct{}, maxInFlight)} }

// memo builds a value once for each key, for any number of goroutines.
type memo[T any] struct{ builders sync.Map }

func (m *memo[T]) get(key string, build func() (T, error)) (T, error) {
	builder, _ := m.builders.LoadOrStore(key, sync.OnceValues(build))
	return builder.(func() (T, error))()
}

// paced makes one call, once there is room for it.
func paced[Out any](ctx context.Context, p *pacer, do func(context.Context) (Out, error)) (Out, error) {
	p.count(0, 1)
	defer p.count(1, 0)
	p.slots <- struct{}{} // every holder gives up when ctx ends
	defer func() { <-p.slots }()
	return do(ctx)
}

// call is paced for an operation of the SDK.
func call[In, Out, Option any](
	ctx context.Context, p *pacer, operation func(context.Context, In, ...Option) (Out, error), input In,
) (Out, error) {
	return paced(ctx, p, func(ctx context.Context) (Out, error) { return operation(ctx, input) })
}

type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Page, error)
}

// list returns the items of every page. With an error, it returns those of the pages before it.
func list[Page, Options, Item any](
	ctx context.Context, p *pacer, pages paginator[Page, Options], itemsOf func(Page) []Item,
) ([]Item, error) {
	var items []Item
	for pages.HasMorePages() {
		page, err := paced(ctx, p, func(ctx context.Context) (Page, error) { return pages.NextPage(ctx) })
		if err != nil {
			return items, err
		}
		listed := itemsOf(page)
		if listed == nil { // AWS sends an empty list for none, so this came from something in between
			return items, errEmptyAnswer
		}
		items = append(items, listed...)
	}
	return items, nil
}

// listNames is list in a fixed order, which EKS does not promise.
func listNames[Page, Options any](
	ctx context.Context, p *pacer, pages paginator[Page, Options], namesOf func(Page) []string,
) ([]string, error) {
	names, err := list(ctx, p, pages, namesOf)
	slices.Sort(names)
	return slices.Compact(names), err
}

type result[T any] struct {
	value T
	err   error
}

// inParallel reads every item at once, and keeps their order. The pacer is what bounds the calls.
func inParallel[Item, Out any](items []Item, read func(Item) (Out, error)) []result[Out] {
	results := make([]result[Out], len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { results[i].value, results[i].err = read(item) })
	}
	group.Wait()
	return results
}

// describeAll lists names and describes each. It leaves out one that was deleted in between, and returns
// what it could read with the first failure.
func describeAll[Page, Options, Out any](
	ctx context.Context, p *pacer, pages paginator[Page, Options], namesOf func(Page) []string,
	describe func(name string) (*Out, error),
) ([]*Out, error) {
	names, err := listNames(ctx, p, pages, namesOf)
	var described []*Out
	for _, r := range inParallel(names, describe) {
		if r.err == nil && r.value == nil {
			r.err = errEmptyAnswer
		}
		if r.err == nil {
			described = append(described, r.value)
		} else if err == nil && !isNotFound(r.err) {
			err = r.err
		}
	}
	return described, err
}
