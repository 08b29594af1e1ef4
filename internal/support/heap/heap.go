// Package heap paces the garbage collector for a process that runs once and exits. It collects less often than Go would
// while the heap is small, and more often once it is large. GOGC, if it is set, wins.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// room is how large the heap may get before it is worth collecting. The check of a usual plan never fills it.
	room = 44 << 20
	// leastPercent is how much a heap that has outgrown its room may grow between collections.
	leastPercent = 70
	// smallestHeap is what Go counts a heap as, at least.
	smallestHeap = 4 << 20
)

// The larger libraries are initialised after this, and allocate enough to start a collection before main does.
func init() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

// adjust runs again after each collection, because each one frees the object that it leaves behind.
func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(int(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*int), adjust, struct{}{})
}

func percentFor(live int) int { return max(leastPercent, 100*(room-live)/max(live, smallestHeap)) }
