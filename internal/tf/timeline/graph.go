package timeline

import (
	"slices"
	"sync/atomic"
)

// vertex is an operation, or a junction: a point that many operations wait for, and that waits for many.
// Junctions keep the graph linear in the size of the plan.
type vertex int32

// unseen stands for whatever a local hides.
const unseen vertex = 0

// reading is one way to settle what the plan leaves open. A destroy is late if it is create_before_destroy.
type reading uint8

const (
	// surely settles nothing.
	surely reading = iota
	// asRecorded takes a local that cannot be read to refer to what the state says it did.
	asRecorded
	// ifEarly and ifLate take every undecided destroy to be one or the other, and ifEither lets each be both.
	ifEarly
	ifLate
	ifEither
	// unturned takes every destroy to be early, as Terraform does while it looks for cycles.
	unturned
)

// readings is the set of those under which an edge holds.
type readings uint8

const (
	onlyIfEarly  readings = 1<<ifEarly | 1<<ifEither
	onlyIfLate   readings = 1<<ifLate | 1<<ifEither
	onlyUnturned readings = 1 << unturned
	possibly              = onlyIfEarly | onlyIfLate
	presumably            = 1<<asRecorded | possibly
	onceTurned            = 1<<surely | presumably
	always                = onceTurned | onlyUnturned
)

func (set readings) has(r reading) bool { return set&(1<<r) != 0 }

type edge struct {
	awaited vertex
	holds   readings
	// yields is true for an edge that is given up where it would close a cycle.
	yields bool
}

type graph struct {
	// edges says what each vertex waits for.
	edges [][]edge
	// pasts remembers, by vertex and reading, all that a vertex waits for. Few are ever asked for.
	pasts [][unturned]atomic.Pointer[vertexSet]
}

type vertexSet []uint64

const wordSize = 64

func (s vertexSet) has(v vertex) bool { return s[v/wordSize]&(1<<(v%wordSize)) != 0 }
func (s vertexSet) add(v vertex)      { s[v/wordSize] |= 1 << (v % wordSize) }

func (g *graph) add() vertex {
	g.edges = append(g.edges, nil)
	return vertex(len(g.edges) - 1) //nolint:gosec // no plan that fits in memory has so many
}

func (g *graph) link(waiter vertex, e edge) { g.edges[waiter] = append(g.edges[waiter], e) }

// waits asks the junctions behind an operation, whose pasts the instances of a block share.
func (g *graph) waits(waiter, awaited vertex, r reading) bool {
	return slices.ContainsFunc(g.edges[waiter], func(e edge) bool {
		return e.holds.has(r) && g.past(e.awaited, r).has(awaited)
	})
}

// past returns a vertex and all that it waits for, however indirectly.
func (g *graph) past(of vertex, r reading) vertexSet {
	if known := g.pasts[of][r].Load(); known != nil {
		return *known
	}
	past := make(vertexSet, len(g.edges)/wordSize+1)
	past.add(of)
	for open := []vertex{of}; len(open) > 0; {
		v := open[len(open)-1]
		open = open[:len(open)-1]
		for _, e := range g.edges[v] {
			if e.holds.has(r) && !past.has(e.awaited) {
				past.add(e.awaited)
				open = append(open, e.awaited)
			}
		}
	}
	g.pasts[of][r].Store(&past)
	return past
}

// seal ends the building. Terraform drops just enough edges to be rid of a cycle, and which is a matter of chance,
// so none on a cycle that may yield is certain. A cycle that is left comes from no real plan, and is no order either.
func (g *graph) seal() {
	g.doubtCycles(unturned, func(e edge) bool { return e.yields })
	g.doubtCycles(surely, func(edge) bool { return true })
	g.doubtCycles(asRecorded, func(e edge) bool { return !e.holds.has(surely) })
	g.pasts = make([][unturned]atomic.Pointer[vertexSet], len(g.edges))
}

func (g *graph) doubtCycles(r reading, givesWay func(edge) bool) {
	component := g.components(r)
	for v, edges := range g.edges {
		for i, e := range edges {
			if e.holds.has(r) && component[v] == component[e.awaited] && givesWay(e) {
				edges[i].holds &= possibly
			}
		}
	}
}

// components numbers the strongly connected components, by Tarjan's algorithm.
func (g *graph) components(r reading) []int {
	component, depth := make([]int, len(g.edges)), make([]int, len(g.edges))
	var stack []int
	var visit func(v int) int
	visit = func(v int) int {
		stack = append(stack, v)
		depth[v] = len(stack)
		lowest := depth[v]
		for _, e := range g.edges[v] {
			switch {
			case !e.holds.has(r) || component[e.awaited] != 0:
			case depth[e.awaited] == 0:
				lowest = min(lowest, visit(int(e.awaited)))
			default:
				lowest = min(lowest, depth[e.awaited])
			}
		}
		if lowest == depth[v] {
			for _, member := range stack[lowest-1:] {
				component[member] = v + 1
			}
			stack = stack[:lowest-1]
		}
		return lowest
	}
	for v := range g.edges {
		if depth[v] == 0 {
			visit(v)
		}
	}
	return component
}
