// Package diagnosis says what an error in the output of a failed run means, from a table of known errors.
package diagnosis

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

//go:embed table/*.yaml
var files embed.FS

// breadth says how much an entry's pattern tells. An error often holds several codes, and the narrowest decides.
type breadth string

// breadths begins with the narrowest, which an entry need not spell out: a text that names one cause.
var breadths = []breadth{
	"",
	"class",   // one cause, whatever the service: a name is taken, a quota is reached, an action is denied
	"symptom", // an outcome that has many causes, such as nodes that did not join
	"code",    // only the service's error code is known
}

// entry is one known error. table/README.md describes its fields.
type entry struct {
	Pattern, With string
	Operation     op.Action
	Breadth       breadth
	eks.Diagnosis `yaml:",inline"`
	Example       string
	Source        string

	patterns []pattern
}

// table holds the entries, from the narrowest.
var table = sync.OnceValue(func() []*entry {
	entries, err := load(files)
	if err != nil {
		panic(err) // the files are built in, and a test reads them
	}
	return entries
})

func load(files fs.FS) (all []*entry, _ error) {
	paths, _ := fs.Glob(files, "table/*.yaml") // only a malformed pattern fails
	for _, path := range paths {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		var entries []*entry
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(&entries); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, entries...)
	}
	for _, e := range all {
		for _, expression := range []string{e.Pattern, e.With} {
			parsed, err := newPattern(expression)
			if err != nil {
				return nil, err
			}
			e.patterns = append(e.patterns, parsed)
		}
	}
	slices.SortStableFunc(all, func(a, b *entry) int {
		return slices.Index(breadths, a.Breadth) - slices.Index(breadths, b.Breadth)
	})
	return all, nil
}
