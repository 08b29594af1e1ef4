package place

import (
	"fmt"
	"slices"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// graph holds how a finding's edits change which block reads which. A module call counts as one block, so a cycle
// may be seen where Terraform would find none, and never the reverse.
type graph struct {
	added, dropped []edge
	declared       []vertex
}

type vertex struct{ module, block string }

type edge struct {
	from vertex
	to   string
}

func vertexOf(spot code.Spot) vertex { return vertex{addr.ModuleAddress(spot.Module), spot.Block} }

func edgesOf(holder code.Spot, references []string) (edges []edge) {
	for _, reference := range references {
		if named := addr.ParseReference(reference); named.Kind != addr.Context && named.Kind != addr.Each {
			edges = append(edges, edge{vertexOf(holder), named.Block})
		}
	}
	return edges
}

func (g *graph) willRead(holder code.Spot, value any) {
	g.added = append(g.added, edgesOf(holder, fix.References(value))...)
}

func (g *graph) willNotRead(holder code.Spot, value any) {
	g.dropped = append(g.dropped, edgesOf(holder, fix.References(value))...)
}

func (g *graph) willDeclare(spot code.Spot, references []string) {
	g.declared, g.added = append(g.declared, vertexOf(spot)), append(g.added, edgesOf(spot, references)...)
}

// checkReferences refuses edits after which the configuration would not validate.
func (p *placement) checkReferences() error {
	for _, e := range p.added {
		target := vertex{e.from.module, e.to}
		switch {
		case p.blockOf(vertex{e.from.module, "provider." + e.to}) != nil:
		case p.blockOf(target) == nil && !slices.Contains(p.declared, target):
			return fmt.Errorf("%s would name %s, which its module does not have", e.from.block, e.to)
		case p.reaches(target, e.from, map[vertex]bool{}):
			return fmt.Errorf("%s would name %s, which may depend on it", e.from.block, e.to)
		}
	}
	return nil
}

func (p *placement) blockOf(v vertex) *code.Block {
	calls, _ := addr.CutModule(v.module)
	return p.Block(code.Spot{Module: calls, Block: v.block})
}

func (p *placement) reaches(from, to vertex, seen map[vertex]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	var next []string
	if block := p.blockOf(from); block != nil {
		for _, reference := range block.References() {
			next = append(next, addr.ParseReference(reference).Block)
		}
	}
	for _, e := range p.dropped {
		if i := slices.Index(next, e.to); e.from == from && i >= 0 {
			next = slices.Delete(next, i, i+1)
		}
	}
	for _, e := range p.added {
		if e.from == from {
			next = append(next, e.to)
		}
	}
	leadsThere := func(block string) bool { return p.reaches(vertex{from.module, block}, to, seen) }
	return slices.ContainsFunc(next, leadsThere)
}
