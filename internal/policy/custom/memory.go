package custom

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"
)

const (
	// MaxMemory bounds what the user's policies may take, besides what their input does.
	MaxMemory = 1 << 30
	// bytesPerInputByte is a generous figure for what JSON grows to as OPA's values.
	bytesPerInputByte = 40
)

var errMemory = fmt.Errorf("they passed the memory limit of %d GiB", MaxMemory>>30)

// limitMemory ends a context once the heap has outgrown the limit. OPA has no limit of its own.
func limitMemory(ctx context.Context, inputBytes int) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	limit := 2*heapSize() + MaxMemory + bytesPerInputByte*uint64(inputBytes) // the collector lets a heap double
	go func() {
		for tick := time.Tick(20 * time.Millisecond); heapSize() <= limit; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
		}
		cancel(errMemory)
	}()
	return ctx, func() { cancel(nil) }
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
