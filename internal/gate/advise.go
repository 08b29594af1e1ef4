package gate

import (
	"cmp"
	"os"
	"reflect"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/fix/place"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// advise puts the edits of each finding into its reader's own terms, and prints them so.
func (r *run) advise(findings []finding.Finding) {
	sources := r.sourcesOf(findings)
	for i := range findings {
		f := &findings[i]
		var advised []fix.Edit
		for rest := f.Changes; len(rest) > 0; {
			count := 1
			for count < len(rest) && rest[count].Plan == rest[0].Plan {
				count++
			}
			source := sources[cmp.Or(rest[0].Plan, f.Plan)]
			advised, rest = append(advised, source.Advise(rest[:count])...), rest[count:]
		}
		if reflect.DeepEqual(advised, f.Changes) {
			continue
		}
		// A rule may have printed its own text, or had a secret taken out of it. Both have been rendered before.
		if printed, _ := fix.Render(f.Changes); printed == f.HCL {
			f.HCL, _ = fix.Render(advised)
		}
		f.Changes = advised
	}
}

// sourcesOf returns what is known of each plan that the findings would edit, by its name.
func (r *run) sourcesOf(findings []finding.Finding) map[string]*place.Source {
	sources, files := map[string]*place.Source{}, map[string]*fix.File{}
	for _, f := range findings {
		for _, e := range f.Changes {
			name := cmp.Or(e.Plan, f.Plan)
			sources[name] = cmp.Or(sources[name], &place.Source{Files: files})
			sources[name].Wanted = append(sources[name].Wanted, e)
		}
	}
	for _, u := range r.units {
		source := sources[u.Name]
		if kept, isPlan := u.Plan.(*plan); source != nil && isPlan {
			source.Planned = kept.source.Planned
			if u.Root != nil {
				source.Tree, source.Boundary = code.Reopen(*u.Root), r.boundaryOf(*u.Root)
			}
		}
	}
	return sources
}

func (r *run) boundaryOf(root code.Root) string {
	if info, err := os.Stat(r.Source); err == nil && info.IsDir() {
		return cmp.Or(r.EditsWithin, r.Source)
	}
	return cmp.Or(r.EditsWithin, root.Dir)
}
