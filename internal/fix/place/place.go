// Package place finds where in the user's own files a typed edit belongs. Where that is not certain, it says why,
// and makes none.
package place

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/eval"
)

// Source is the code of one plan.
type Source struct {
	*code.Tree
	// Boundary is the folder outside which nothing is edited.
	Boundary string
	Planned
	// Wanted lists the edits of all the findings. Instances that share a line may all want the same of it.
	Wanted []fix.Edit
	// Files is shared by the plans of a run, which may share a module.
	Files map[string]*fix.File

	evaluator *eval.Evaluator
}

// placement gathers the splices of one finding.
type placement struct {
	*Source
	// near is the address that the finding is about, beside which a new block goes.
	near    string
	edits   []fix.Edit
	splices []fix.Splice
	// carried lists the expressions that have moved to another argument.
	carried []hcl.Expression
	graph
}

var errMade = errors.New("the source is as the edit would leave it already. If it has changed, plan again")

// Place turns all the edits of a finding into splices, or none of them. Its fallback is tried if the others cannot be
// made, or are there already and without effect.
func (s *Source) Place(edits []fix.Edit, near string) ([]fix.Splice, error) {
	first := slices.DeleteFunc(slices.Clone(edits), func(e fix.Edit) bool { return e.Fallback })
	splices, err := s.placeAll(first, near)
	isOutdated := errors.Is(err, errMade) || errors.Is(err, errChanged)
	if err == nil || len(first) == len(edits) || isOutdated && !slices.ContainsFunc(first, s.mayBeIgnored) {
		return splices, err
	}
	if splices, fallbackErr := s.placeAll(slices.DeleteFunc(slices.Clone(edits), func(e fix.Edit) bool { return !e.Fallback }), near); fallbackErr == nil {
		return splices, nil
	}
	return nil, err
}

func (s *Source) mayBeIgnored(e fix.Edit) bool {
	_, ignored, _, _ := s.descend(code.SpotOf(e.Address, "lifecycle.ignore_changes"))
	return ignored != nil
}

func (s *Source) placeAll(edits []fix.Edit, near string) ([]fix.Splice, error) {
	p := &placement{Source: s, near: near, edits: edits}
	for _, e := range merged(edits) {
		made := len(p.splices)
		if err := p.place(e); err != nil {
			return nil, err
		}
		for i := made; i < len(p.splices); i++ {
			p.splices[i].FitsAll = fitsAll(e)
		}
	}
	if len(p.splices) == 0 {
		return nil, errMade
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	return p.splices, nil
}

// merged makes one edit of those that append to one list. Its value is the list of theirs.
func merged(edits []fix.Edit) []fix.Edit {
	var all []fix.Edit
	for _, e := range edits {
		i := slices.IndexFunc(all, func(other fix.Edit) bool {
			return other.Op == fix.Append && other.Address == e.Address && other.Path == e.Path
		})
		switch {
		case e.Op != fix.Append:
			all = append(all, e)
		case i >= 0:
			all[i].Value = append(all[i].Value.([]any), e.Value)
		default:
			e.Value = []any{e.Value}
			all = append(all, e)
		}
	}
	return all
}

func (p *placement) place(e fix.Edit) error {
	if e.Advice || e.Op == "" {
		return errors.New("it takes a decision that is the author's")
	}
	switch err := p.checkPlanned(e); {
	case err != nil:
		return err
	case e.AddsBlocks():
		return p.addBlocks(e)
	case p.Block(code.SpotOf(e.Address, "")) == nil:
		return fmt.Errorf("the source does not show %s", e.Address)
	}
	switch e.Op {
	case fix.Set:
		return p.set(e)
	case fix.Unset:
		return p.unset(e)
	case fix.Replace:
		return p.replace(e)
	}
	return p.changeList(e)
}

// splice puts a text in place of some bytes. The comments among those move to lines of their own, just above.
func (p *placement) splice(file *fix.File, start, end int, text, claim string) {
	if string(file.Text[start:end]) == text {
		return
	}
	isKept := func(comment string) bool { return strings.Contains(text, comment) }
	lost := slices.DeleteFunc(file.Comments(start, end), isKept)
	if above := file.LineStart(start); len(lost) > 0 {
		lines := strings.ReplaceAll(strings.Join(lost, "\n"), "\r\n", "\n") + "\n"
		p.splices = append(p.splices, fix.Splice{File: file, Start: above, End: above, Text: lines})
	}
	p.splices = append(p.splices, fix.Splice{File: file, Start: start, End: end, Text: text, Claim: claim})
}

// open refuses a file that is not the user's own plain HCL, that lies outside the boundary or behind a link, or that
// is no longer what was planned.
func (s *Source) open(m *code.Module, path string) (*fix.File, error) {
	switch name := filepath.Base(path); {
	case !m.IsOwn() || s.Cache != "" && filepath.Dir(path) == s.Cache:
		return nil, errors.New("it belongs in a downloaded or generated module")
	case !strings.HasSuffix(name, ".tf") && !strings.HasSuffix(name, ".tofu"):
		return nil, fmt.Errorf("%s is not in Terraform's own syntax", name)
	case !s.holds(path):
		return nil, fmt.Errorf("%s is outside the source, or behind a link", path)
	}
	key, _ := filepath.Abs(path) // holds has done the same
	if s.Files[key] == nil {
		onDisk, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(bytes.TrimPrefix(onDisk, []byte("\ufeff")), m.File(path)) {
			return nil, fmt.Errorf("%s no longer matches the plan", path)
		}
		s.Files[key] = fix.NewFile(path, onDisk)
	}
	return s.Files[key], nil
}

func (s *Source) holds(path string) bool {
	boundary, boundaryErr := filepath.Abs(s.Boundary)
	absolute, err := filepath.Abs(path)
	relative, relErr := filepath.Rel(boundary, absolute)
	realBoundary, linkErr := filepath.EvalSymlinks(boundary)
	realPath, pathErr := filepath.EvalSymlinks(absolute)
	return errors.Join(boundaryErr, err, relErr, linkErr, pathErr) == nil && filepath.IsLocal(relative) && realPath == filepath.Join(realBoundary, relative)
}

// twins lists the instances that come from the same text as a spot: those of its block, in every use of its module.
func (s *Source) twins(spot code.Spot) []string {
	dir := s.Module(spot.Module).Dir
	return slices.DeleteFunc(slices.Clone(s.addresses), func(address string) bool {
		if !strings.Contains(address, spot.Block) {
			return true
		}
		other := code.SpotOf(address, "")
		return other.Block != spot.Block || s.Module(other.Module) == nil || s.Module(other.Module).Dir != dir
	})
}

// allWant reports whether each of some instances is to get the same edit.
func (s *Source) allWant(e fix.Edit, instances []string) bool {
	return !slices.ContainsFunc(instances, func(address string) bool {
		return address != e.Address && !slices.ContainsFunc(s.Wanted, func(other fix.Edit) bool {
			sameValue := e.Op == fix.Append || fix.Spell(other.Value) == fix.Spell(e.Value) && other.Old == e.Old
			return other.Address == address && other.Op == e.Op && other.Path == e.Path && !other.Advice && sameValue
		})
	})
}

func errShared(e fix.Edit) error {
	return fmt.Errorf("%s of %s is shared with instances that must not change", e.Path, addr.WithoutKeys(e.Address))
}
