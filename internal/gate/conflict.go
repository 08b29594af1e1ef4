package gate

import (
	"path/filepath"
	"slices"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/input"
)

func withEdits(findings []finding.Finding) (edited []*finding.Finding) {
	for i := range findings {
		if len(findings[i].Splices) > 0 {
			edited = append(edited, &findings[i])
		}
	}
	return edited
}

// dropRefused takes the edits from the findings that now have a reason for none, and reports whether there were any.
func dropRefused(edited []*finding.Finding) (dropped bool) {
	for _, f := range edited {
		if f.NoEdit != "" {
			f.Splices, f.Edits, f.Then, dropped = nil, nil, "", true
		}
	}
	return dropped
}

// dropOverlapping takes the edits from both findings of a pair that cannot both have theirs.
func dropOverlapping(findings []finding.Finding) {
	edited := withEdits(findings)
	for _, f := range edited {
		for _, other := range edited {
			overlaps := func(s fix.Splice) bool { return slices.ContainsFunc(other.Splices, s.Overlaps) }
			if f != other && slices.ContainsFunc(f.Splices, overlaps) {
				f.NoEdit = "its edit overlaps that for " + other.Rule + " at " + other.Address
			}
		}
	}
	dropRefused(edited)
}

// dropContested takes the edits from a finding if another plan is made from the same file, and does not need them.
// That can leave a third plan's edit contested, so it goes on until none is.
func (r *run) dropContested() {
	edited := withEdits(r.report.Findings)
	if len(edited) == 0 {
		return
	}
	users := r.plansByFile()
	for again := true; again; edited = withEdits(r.report.Findings) {
		needed := map[string][]fix.Splice{}
		for _, f := range edited {
			needed[editedPlan(f)] = append(needed[editedPlan(f)], f.Splices...)
		}
		for _, f := range edited {
			for _, s := range f.Splices {
				plans := users[realPath(s.File.Path)]
				i := slices.IndexFunc(plans, func(plan string) bool { return !slices.Contains(needed[plan], s) })
				if i >= 0 && !s.FitsAll {
					f.NoEdit = input.DisplayPath(s.File.Path) + " is shared with " + plans[i] +
						", which must not change"
				}
			}
		}
		again = dropRefused(edited)
	}
}

// plansByFile lists the plans that each of the user's files went into.
func (r *run) plansByFile() map[string][]string {
	users := map[string][]string{}
	for _, u := range r.units {
		if kept, ok := u.Plan.(*plan); ok {
			for _, path := range kept.source.files {
				path = realPath(path)
				users[path] = append(users[path], u.Name)
			}
		}
	}
	return users
}

// realPath sees through links, by which roots often share a file.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path) // it fails only without a working directory, and then no file was read
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return target
	}
	return absolute
}
