package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Splice puts a text in place of some bytes of a file.
type Splice struct {
	File       *File
	Start, End int
	Text       string
	// Claim names what it inserts. Two different texts cannot have one claim.
	Claim string
	// FitsAll is true if it only orders or triggers operations, and so suits every use of its module.
	FitsAll bool
}

// Overlaps reports whether two splices cannot both be made.
func (s Splice) Overlaps(other Splice) bool {
	sharesBytes := s.File == other.File && s.Start < other.End && other.Start < s.End
	sharesClaim := s.Claim != "" && s.Claim == other.Claim && s.Text != other.Text
	return s != other && (sharesBytes || sharesClaim)
}

// Revision is a file with the changes to its lines.
type Revision struct {
	*File
	hunks []udiff.Edit
}

// Apply makes splices, file by file. The blocks that change are laid out as terraform fmt would, and no others.
func Apply(splices []Splice) ([]Revision, error) {
	byFile, claimed := map[*File][]Splice{}, map[string]bool{}
	for _, s := range splices {
		if !slices.Contains(byFile[s.File], s) && !claimed[s.Claim] {
			byFile[s.File], claimed[s.Claim] = append(byFile[s.File], s), s.Claim != ""
		}
	}
	var revisions []Revision
	byPath := func(a, b *File) int { return strings.Compare(a.Path, b.Path) }
	for _, file := range slices.SortedFunc(maps.Keys(byFile), byPath) {
		revision, own := Revision{File: file}, byFile[file]
		slices.SortStableFunc(own, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
		for len(own) > 0 {
			start, end := file.linesAround(own[0].Start)
			isWithin := func(s Splice) bool { return s.Start < end || s.Start == end && end == len(file.Text) }
			within := 1
			for within < len(own) && isWithin(own[within]) {
				within++
			}
			if err := revision.revise(start, end, own[:within]); err != nil {
				return nil, err
			}
			own = own[within:]
		}
		revisions = append(revisions, revision)
	}
	return revisions, nil
}

// linesAround returns the lines of the top-level block that an offset is in. Between two lines, it returns none.
func (f *File) linesAround(offset int) (start, end int) {
	start, end = f.LineStart(offset), offset
	for _, block := range f.Syntax.Blocks {
		if at := block.Range(); at.Start.Byte < offset && start < at.End.Byte {
			return f.LineStart(at.Start.Byte), f.LineEnd(at.End.Byte)
		}
	}
	return start, end
}

func (r *Revision) revise(start, end int, splices []Splice) error {
	newline := "\n"
	if bytes.Contains(r.Text, []byte("\r\n")) {
		newline = "\r\n"
	}
	var text []byte
	at := start
	for _, s := range splices {
		if s.Start < at {
			return fmt.Errorf("two edits of %s overlap", r.Path)
		}
		text = slices.Concat(text, r.Text[at:s.Start], []byte(strings.ReplaceAll(s.Text, "\n", newline)))
		at = s.End
	}
	text = append(text, r.Text[at:end]...)
	_, diags := hclsyntax.ParseConfig(append(slices.Clone(text), '\n'), r.Path, hcl.InitialPos)
	if diags.HasErrors() {
		return fmt.Errorf("the edit would leave %s unreadable: %s", r.Path, diags[0].Summary)
	}
	for _, e := range udiff.Lines(string(r.Text[start:end]), string(hclwrite.Format(text))) {
		r.hunks = append(r.hunks, udiff.Edit{Start: start + e.Start, End: start + e.End, New: e.New})
	}
	return nil
}
