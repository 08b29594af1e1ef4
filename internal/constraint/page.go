package constraint

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/policies"
)

// Page describes one entry, in Markdown.
func Page(id string) ([]byte, error) {
	_, entries, err := Parse(policies.FS)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == id })
	if i < 0 {
		return nil, fs.ErrNotExist
	}
	e, page := entries[i], &bytes.Buffer{}
	fmt.Fprintf(page, "# %s\n\nA constraint on %s, reported as %s.\n\n", e.ID, strings.Join(e.Types, ", "), e.Rule)
	if e.Doubt == "" {
		fmt.Fprintf(page, "Level: %s.\n\n", e.Level)
	} else {
		fmt.Fprintf(page, "Level: %s: %s.\n\n", e.Level, e.Doubt)
	}
	fmt.Fprintf(page, "## What happens\n\n%s refuses the resource when %s.\n\n", Service(e.Types[0]), e.Title)
	if e.Error != "" {
		fmt.Fprintf(page, "Its answer matches `%s`.\n\n", e.Error)
	}
	for i, example := range []Example{e.Bad, e.Good} {
		text, err := yaml.Marshal(e.Both.With(example))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(page, "## %s\n\n```yaml\n%s```\n\n", []string{"Bad", "Good"}[i], text)
	}
	fmt.Fprintf(page, "## Fix\n\n%s.\n\n## Source\n\n%s\n", strings.ToUpper(e.Fix[:1])+e.Fix[1:], e.Source)
	return page.Bytes(), nil
}

// List lists the entries that a rule reports, for the end of its page. It is empty if there are none.
func List(rule string) []byte {
	var list bytes.Buffer
	for _, group := range ByTypes() {
		heading := "\n### " + strings.Join(group[0].Types, ", ") + "\n\n"
		for _, e := range group {
			if e.Rule == rule {
				fmt.Fprintf(&list, "%s- `%s` (%s): %s.\n", heading, e.ID, e.Level, e.Title)
				heading = ""
			}
		}
	}
	if list.Len() == 0 {
		return nil
	}
	return append([]byte("\n## Constraints\n"), list.Bytes()...)
}

// ByTypes sorts the entries by the resource types that they are about.
func ByTypes() (groups [][]Entry) {
	byTypes := func(a, b Entry) int { return slices.Compare(a.Types, b.Types) }
	for _, e := range slices.SortedStableFunc(slices.Values(Entries()), byTypes) {
		if len(groups) == 0 || byTypes(groups[len(groups)-1][0], e) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e)
	}
	return groups
}
