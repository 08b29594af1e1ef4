package timeline

import (
	"slices"
)

// Step is an operation with its predecessors. One with no operation is a junction, which takes no time: it stands
// between many steps that all wait for the same many others.
type Step struct {
	Operation
	// WaitsFor holds the positions of the steps that surely end before it starts. Each is less than its own.
	WaitsFor []int
}

// Steps lists the operations in an order in which they could run, so that one pass finds the longest path.
func (t *Timeline) Steps() []Step {
	if t == nil {
		return nil
	}
	l := &stepLister{graph: t.graph, operations: map[vertex]Operation{}, standIns: make([][]int, len(t.edges))}
	for _, operation := range t.operations {
		l.operations[t.vertices[operation]] = operation
	}
	for _, operation := range t.operations {
		l.list(t.vertices[operation])
	}
	return l.steps
}

// widestInlined is the most steps that a junction may wait for, and still be left out in favour of them.
const widestInlined = 4

type stepLister struct {
	*graph
	operations map[vertex]Operation
	steps      []Step
	// standIns holds the steps that stand for each vertex that was listed, and is never nil for one.
	standIns [][]int
}

func (l *stepLister) list(v vertex) []int {
	if l.standIns[v] != nil {
		return l.standIns[v]
	}
	awaited := []int{}
	for _, e := range l.edges[v] {
		if e.holds.has(surely) {
			awaited = append(awaited, l.list(e.awaited)...)
		}
	}
	slices.Sort(awaited)
	awaited = slices.Compact(awaited)
	if operation, isOperation := l.operations[v]; isOperation || len(awaited) > widestInlined {
		l.steps = append(l.steps, Step{operation, awaited})
		awaited = []int{len(l.steps) - 1}
	}
	l.standIns[v] = awaited
	return awaited
}

// Predecessors returns all the operations that surely end before one starts, in the order of Operations.
func (t *Timeline) Predecessors(of Operation) []Operation {
	v, ok := t.vertexOf(of)
	if !ok {
		return nil
	}
	isNotAwaited := func(other Operation) bool { return !t.waits(v, t.vertices[other], surely) }
	return slices.DeleteFunc(t.Operations(), isNotAwaited)
}
