package fix

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Lines is an edit as users get it: whole lines of a file, and the text to put in their place.
type Lines struct {
	File      string `json:"file"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Text      string `json:"text"`
	// Old is what those lines are now.
	Old string `json:"-"`
}

// Lines lists the changes. New lines come with the one before them, so that every edit has a place.
func (r Revision) Lines(name string) []Lines {
	var all []Lines
	old, covered := string(r.Text), 0
	for _, h := range r.hunks {
		if len(all) == 0 || h.Start > covered {
			covered = h.Start
			if h.Start == h.End && h.Start > 0 {
				covered = strings.LastIndexByte(old[:h.Start-1], '\n') + 1
			}
			all = append(all, Lines{File: name, StartLine: 1 + strings.Count(old[:covered], "\n")})
		}
		last := &all[len(all)-1]
		last.Old += old[covered:h.End]
		last.Text += old[covered:h.Start] + h.New
		covered = h.End
		last.EndLine = last.StartLine + strings.Count(strings.TrimSuffix(last.Old, "\n"), "\n")
	}
	return all
}

// onDisk returns the file as it is stored, and the hunks to that.
func (r Revision) onDisk() (string, []udiff.Edit) {
	hunks := slices.Clone(r.hunks)
	for i := range hunks {
		hunks[i].Start, hunks[i].End = hunks[i].Start+len(r.BOM), hunks[i].End+len(r.BOM)
	}
	return r.BOM + string(r.Text), hunks
}

// Diff returns a unified diff that git apply takes, with so many lines of context.
func (r Revision) Diff(name string, context int) string {
	old, hunks := r.onDisk()
	diff, _ := udiff.ToUnified("a/"+name, "b/"+name, old, hunks, context) // the hunks are of this text
	return diff
}
