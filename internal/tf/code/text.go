package code

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// IsOwn reports whether the user wrote the module, as opposed to having downloaded it.
func (m *Module) IsOwn() bool { return m != nil && !m.downloaded }

// Files lists the paths of the module's files.
func (m *Module) Files() []string { return slices.Sorted(maps.Keys(m.files)) }

// File returns the text of one of them, without a byte order mark.
func (m *Module) File(path string) []byte { return m.files[path] }

// Header returns where the block begins. It reports false if an override file has a part of it.
func (b *Block) Header() (at hcl.Range, isWhole bool) { return b.at, !b.overridden }

// References lists what the block reads, once for each mention.
func (b *Block) References() []string { return b.references() }

// OwnFiles lists the paths of the user's own files, in all the modules that Open has read. A nil tree has none.
func (t *Tree) OwnFiles() (paths []string) {
	if t == nil {
		return nil
	}
	for _, m := range t.modules {
		if m.IsOwn() {
			paths = append(paths, m.Files()...)
		}
	}
	return paths
}
