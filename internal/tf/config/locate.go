package config

import (
	"bytes"
	"cmp"
	"maps"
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
// For something in a downloaded module it gives the module block, or the argument that leads there.
// The attribute "for_each" stands for whatever decides that the instance exists: the nearest count or for_each.
func (t *Tree) Locate(address, attribute string) (Place, bool) {
	calls, rest := addr.CutModule(address)
	if len(rest) == 0 && len(calls) > 0 { // the address of a module block
		calls, rest = calls[:len(calls)-1], []string{"module", calls[len(calls)-1].Name}
	}
	path := addr.Split(attribute)
	m := t.Module(nil)
	var repetition *Place
	for i, call := range calls {
		if m == nil || m.Blocks["module."+call.Name] == nil {
			return Place{}, false
		}
		repetition = cmp.Or(m.repetition(m.Blocks["module."+call.Name]), repetition)
		if _, local := m.localPath(call.Name); !local {
			return m.place(m.Blocks["module."+call.Name].argumentFor(keysOf(calls[i+1:], rest), path)), true
		}
		m = t.Module(calls[:i+1])
	}
	if m == nil {
		return Place{}, false
	}
	name := addr.WithoutKeys(addr.Join(rest...))
	b := m.Blocks[name]
	if b == nil {
		return Place{}, false
	}
	if repetition = cmp.Or(m.repetition(b), repetition); attribute == "for_each" && repetition != nil {
		return *repetition, true
	}
	if strings.HasPrefix(name, "local.") || strings.HasPrefix(name, "output.") {
		path = append([]string{"value"}, path...)
	}
	return m.place(b.Find(path).at), true
}

func (m *Module) repetition(b *Block) *Place {
	if argument := cmp.Or(b.Arguments["for_each"], b.Arguments["count"]); argument != nil {
		return new(m.place(argument.Range))
	}
	return nil
}

func keysOf(calls []addr.Call, parts []string) []string {
	for _, call := range calls {
		parts = append(slices.Clip(parts), call.Key)
	}
	var keys []string
	for _, part := range parts {
		if strings.HasPrefix(part, `["`) {
			keys = append(keys, addr.Unkey(part))
		}
	}
	return keys
}

// argumentFor picks what in a module block stands for an object inside the module: the one map item
// that bears its instance key, or the argument that is named like its attribute.
func (b *Block) argumentFor(keys, path []string) hcl.Range {
	var items []Site
	for _, name := range slices.Sorted(maps.Keys(b.Arguments)) {
		for _, key := range keys {
			if found := b.Find([]string{name, key}); len(found.Rest) == 0 {
				items = append(items, found)
			}
		}
	}
	if len(items) == 1 {
		items[0].Rest = path
		return items[0].narrowed().at
	}
	if len(path) > 0 {
		return b.Find(path[len(path)-1:]).at
	}
	return b.at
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
