package code

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Place is one line of a file that the user wrote.
type Place struct {
	File string
	Line int
	Text string
	// Start and End delimit, in bytes of Text, what the address or attribute stands for.
	Start, End int
}

// Locate finds an address, and within it an attribute such as "vpc_config.public_access_cidrs".
// For something in a downloaded module it gives the input that leads there, or else the module block.
// The attribute "for_each" stands for whatever decides that the instance exists: the nearest count or for_each.
func (t *Tree) Locate(address, attribute string) (Place, bool) {
	spot := SpotOf(address, attribute)
	var repetition *Place
	for depth := 0; ; depth++ {
		m := t.Module(spot.Module[:depth])
		switch {
		case m == nil:
			return Place{}, false
		case m.downloaded:
			return t.locateInUnit(spot)
		case depth == len(spot.Module):
			return t.locateIn(m, spot, repetition)
		}
		call := m.Blocks["module."+spot.Module[depth].Name]
		if call == nil {
			return Place{}, false
		}
		if _, local := m.localPath(spot.Module[depth].Name); !local {
			if place, ok := t.inputFor(spot); ok {
				return place, true
			}
			return m.place(t.argumentFor(call, spot, depth)), true
		}
		repetition = cmp.Or(m.repetition(call), repetition)
	}
}

// SpotOf returns the spot of an attribute of a resource, provider, local, output or module block.
func SpotOf(address, attribute string) Spot {
	calls, rest := addr.CutModule(address)
	if len(rest) == 0 && len(calls) > 0 { // the address of a module block
		last := calls[len(calls)-1]
		calls, rest = calls[:len(calls)-1], []string{"module", last.Name, last.Key}
	}
	spot := Spot{Module: calls, Block: addr.WithoutKeys(addr.Join(rest...))}
	if len(rest) > 0 && addr.IsKey(rest[len(rest)-1]) {
		spot.Key = rest[len(rest)-1]
	}
	if strings.HasPrefix(spot.Block, "local.") || strings.HasPrefix(spot.Block, "output.") {
		spot.Path = []string{"value"}
	}
	for _, part := range addr.Split(attribute) {
		spot.Path = append(spot.Path, addr.Unkey(part))
	}
	return spot
}

func (t *Tree) locateIn(m *Module, spot Spot, repetition *Place) (Place, bool) {
	b := m.Blocks[spot.Block]
	if b == nil {
		return Place{}, false
	}
	repetition = cmp.Or(m.repetition(b), repetition)
	if slices.Equal(spot.Path, []string{"for_each"}) && repetition != nil {
		return *repetition, true
	}
	at := b.Find(spot.Path).inDocument().at
	if isGenerated := t.Cache != "" && filepath.Dir(at.Filename) == t.Cache; isGenerated {
		return t.locateInUnit(spot)
	}
	return m.place(at), true
}

// locateInUnit finds the line of a Terragrunt unit behind something that it downloads or generates.
func (t *Tree) locateInUnit(spot Spot) (Place, bool) {
	if t.unit == nil {
		return Place{}, false
	}
	if b := t.Block(spot); b != nil {
		if at, ok := t.unit.generator(filepath.Base(b.at.Filename)); ok {
			return t.unit.text.place(at), true
		}
	}
	if place, ok := t.inputFor(spot); ok {
		return place, true
	}
	if source, _ := t.unit.source(); source != nil {
		return t.unit.text.place(source.Range), true
	}
	return Place{}, false
}

// inputFor follows a spot in a downloaded module back to the user's own code. It tries the attribute, and then the
// map item that made the instance, or the module around it.
func (t *Tree) inputFor(spot Spot) (Place, bool) {
	spots := []Spot{spot}
	for ; ; spot = spot.Call() {
		if strings.HasPrefix(spot.Key, `["`) {
			spots = append(spots, spot.At("for_each", addr.Unkey(spot.Key)))
		}
		if len(spot.Module) == 0 {
			break
		}
	}
	for _, spot := range spots {
		sites := slices.DeleteFunc(t.Origins(spot), func(site Written) bool { return site.In.downloaded })
		if len(sites) > 0 && len(sites[len(sites)-1].Rest) == 0 {
			last := sites[len(sites)-1]
			return last.In.place(last.at), true
		}
	}
	return Place{}, false
}

func (m *Module) repetition(b *Block) *Place {
	if argument := cmp.Or(b.Arguments["for_each"], b.Arguments["count"]); argument != nil {
		return new(m.place(argument.Range))
	}
	return nil
}

// argumentFor picks what in a module block stands for an object inside the module, when the way between them cannot
// be followed: the one map item that bears its instance key, or the argument that is named like its attribute.
func (t *Tree) argumentFor(call *Block, spot Spot, depth int) hcl.Range {
	caller := Spot{Module: spot.Module[:depth], Block: "module." + spot.Module[depth].Name, Key: spot.Module[depth].Key}
	var items []Site
	for _, name := range slices.Sorted(maps.Keys(call.Arguments)) {
		for _, key := range keysOf(spot, depth) {
			sites := t.Origins(caller.At(name, key))
			if last := len(sites) - 1; last >= 0 && len(sites[last].Rest) == 0 && sites[last].In == sites[0].In {
				items = append(items, sites[last].Site)
				break
			}
		}
	}
	if len(items) == 1 {
		items[0].Rest = spot.Path
		return items[0].narrowed().at
	}
	return call.Find(spot.Path[max(0, len(spot.Path)-1):]).at
}

// keysOf lists the map keys that may have made a spot's instance. A module that flattens nested maps joins their
// keys, so the start of a key counts too, the longest first.
func keysOf(spot Spot, depth int) []string {
	var keys []string
	for ; len(spot.Module) > depth; spot = spot.Call() {
		if !strings.HasPrefix(spot.Key, `["`) {
			continue
		}
		for key := addr.Unkey(spot.Key); key != ""; key = key[:max(0, strings.LastIndexAny(key, "_-./:"))] {
			keys = append(keys, key)
		}
	}
	return keys
}

func (m *Module) place(at hcl.Range) Place {
	file := m.files[at.Filename]
	begin := bytes.LastIndexByte(file[:at.Start.Byte], '\n') + 1
	line, _, _ := bytes.Cut(file[begin:], []byte("\n"))
	line = bytes.TrimRight(line, "\r")
	return Place{
		File: at.Filename, Line: at.Start.Line, Text: string(line),
		Start: min(at.Start.Byte-begin, len(line)), End: min(at.End.Byte-begin, len(line)),
	}
}
