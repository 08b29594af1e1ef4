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

// Source is the code of one plan. Its tree is nil where there is none, and then it can only advise.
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
	// extended lists the lists that have had all their new values.
	extended []fix.Target
	// carried lists the expressions that have moved to another argument.
	carried []hcl.Expression
	graph
}

var (
	errMade     = errors.New("the source is as the edit would leave it already. If it has changed, plan again")
	errDecision = errors.New("it takes a decision that is the author's")
	errNotOwn   = errors.New("it belongs in a downloaded or generated module")
)

// Place turns all the edits of a finding into splices, or none of them. Its fallback is tried if the others cannot be
// made, or are there already and without effect.
func (s *Source) Place(edits []fix.Edit, near string) ([]fix.Splice, error) {
	first, fallback := splitFallback(edits)
	splices, err := s.placeAll(first, near)
	isOutdated := errors.Is(err, errMade) || errors.Is(err, errChanged)
	if err == nil || len(fallback) == 0 || isOutdated && !slices.ContainsFunc(first, s.mayBeIgnored) {
		return splices, err
	}
	if splices, fallbackErr := s.placeAll(fallback, near); fallbackErr == nil {
		return splices, nil
	}
	return nil, err
}

func splitFallback(edits []fix.Edit) (first, fallback []fix.Edit) {
	for _, e := range edits {
		if e.Fallback {
			fallback = append(fallback, e)
		} else {
			first = append(first, e)
		}
	}
	return first, fallback
}

func (s *Source) mayBeIgnored(e fix.Edit) bool {
	amendment, ok := e.Operation.(fix.Amendment)
	if !ok || !s.shows(amendment.Where().Address) {
		return false
	}
	_, ignored, _, _ := s.descend(code.SpotOf(amendment.Where().Address, ignoreChanges))
	return ignored != nil
}

func (s *Source) shows(address string) bool { return s.Block(code.SpotOf(address, "")) != nil }

func spotOf(target fix.Target) code.Spot { return code.SpotOf(target.Address, target.Path) }

func (s *Source) placeAll(edits []fix.Edit, near string) ([]fix.Splice, error) {
	p := &placement{Source: s, near: near, edits: edits}
	for _, e := range edits {
		made := len(p.splices)
		if err := p.place(e); err != nil {
			return nil, err
		}
		for i := made; i < len(p.splices); i++ {
			p.splices[i].FitsAll = p.fitsAll(e.Operation)
		}
	}
	if len(p.splices) == 0 {
		return nil, errMade
	}
	if err := p.checkReferences(); err != nil {
		return nil, err
	}
	return p.splices, nil
}

func (p *placement) place(e fix.Edit) error {
	manual, isManual := e.Operation.(fix.Manual)
	if manual.Because != "" {
		return errors.New(manual.Because)
	}
	if e.Advice || isManual {
		return errDecision
	}
	if err := p.checkPlanned(e.Operation); err != nil {
		return err
	}
	if amendment, ok := e.Operation.(fix.Amendment); ok && !p.shows(amendment.Where().Address) {
		return fmt.Errorf("the source does not show %s", amendment.Where().Address)
	}
	switch operation := e.Operation.(type) {
	case fix.Set:
		return p.set(operation)
	case fix.Unset:
		return p.unset(operation)
	case fix.Append:
		return p.appendTo(operation)
	case fix.Drop:
		return p.drop(operation)
	case fix.Replace:
		return p.replace(operation)
	case fix.Addition:
		return p.addBlocks(operation)
	}
	return errDecision
}

// splice puts a text in place of some bytes. The comments among those move to lines of their own, just above.
func (p *placement) splice(file *fix.File, start, end int, text, claim string) {
	if string(file.Text[start:end]) == text {
		return
	}
	isKept := func(comment string) bool { return strings.Contains(text, comment) }
	lost := slices.DeleteFunc(file.Comments(start, end), isKept)
	if len(lost) > 0 {
		above := file.LineStart(start)
		lines := strings.ReplaceAll(strings.Join(lost, "\n"), "\r\n", "\n") + "\n"
		p.splices = append(p.splices, fix.Splice{File: file, Start: above, End: above, Text: lines})
	}
	p.splices = append(p.splices, fix.Splice{File: file, Start: start, End: end, Text: text, Claim: claim})
}

// editable refuses a file that is not the user's own plain HCL, that lies outside the boundary or behind a link, or
// that is no longer what was planned.
func (s *Source) editable(m *code.Module, path string) (*fix.File, error) {
	switch name := filepath.Base(path); {
	case !m.IsOwn() || s.Cache != "" && filepath.Dir(path) == s.Cache:
		return nil, errNotOwn
	case !strings.HasSuffix(name, ".tf") && !strings.HasSuffix(name, ".tofu"):
		return nil, fmt.Errorf("%s is not in Terraform's own syntax", name)
	case !s.isInBounds(path):
		return nil, fmt.Errorf("%s is outside the source, or behind a link", path)
	}
	key, _ := filepath.Abs(path) // isInBounds has done the same
	if s.Files[key] == nil {
		onDisk, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(bytes.TrimPrefix(onDisk, []byte("\ufeff")), m.File(path)) {
			return nil, fmt.Errorf("%s no longer matches the plan", path)
		}
		s.Files[key] = fix.NewFile(path, onDisk)
	}
	return s.Files[key], nil
}

func (s *Source) isInBounds(path string) bool {
	boundary, boundaryErr := filepath.Abs(s.Boundary)
	absolute, err := filepath.Abs(path)
	relative, relErr := filepath.Rel(boundary, absolute)
	realBoundary, linkErr := filepath.EvalSymlinks(boundary)
	realPath, pathErr := filepath.EvalSymlinks(absolute)
	if errors.Join(boundaryErr, err, relErr, linkErr, pathErr) != nil {
		return false
	}
	return filepath.IsLocal(relative) && realPath == filepath.Join(realBoundary, relative)
}

// twins lists the instances that come from the same text as a spot: those of its block, in every use of its module.
func (s *Source) twins(spot code.Spot) []string {
	dir, addresses := s.Module(spot.Module).Dir, s.addresses
	if isModuleCall(spot) {
		addresses = modulesOf(addresses)
	}
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		if !strings.Contains(address, spot.Block) {
			return true
		}
		other := code.SpotOf(address, "")
		return other.Block != spot.Block || s.Module(other.Module) == nil || s.Module(other.Module).Dir != dir
	})
}

// modulesOf lists the instances of modules that hold some resources.
func modulesOf(addresses []string) (modules []string) {
	for _, address := range addresses {
		for calls, _ := addr.CutModule(address); len(calls) > 0; calls = calls[:len(calls)-1] {
			modules = append(modules, addr.ModuleAddress(calls))
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

// allWant reports whether each of some instances is to get the same amendment.
func (s *Source) allWant(amendment fix.Amendment, instances []string) bool {
	wants := func(address string) bool {
		return address == amendment.Where().Address || slices.ContainsFunc(s.Wanted, func(e fix.Edit) bool {
			other, ok := e.Operation.(fix.Amendment)
			target := fix.Target{Address: address, Path: amendment.Where().Path}
			return ok && !e.Advice && other.Where() == target && doAlike(amendment, other)
		})
	}
	return !slices.ContainsFunc(instances, func(address string) bool { return !wants(address) })
}

// doAlike reports whether two amendments do the same, each to its own target. Two that append need not agree.
func doAlike(a, b fix.Amendment) bool {
	switch a := a.(type) {
	case fix.Set:
		b, ok := b.(fix.Set)
		return ok && fix.Spell(a.Value) == fix.Spell(b.Value)
	case fix.Unset:
		_, ok := b.(fix.Unset)
		return ok
	case fix.Append:
		_, ok := b.(fix.Append)
		return ok
	case fix.Drop:
		b, ok := b.(fix.Drop)
		return ok && fix.Spell(a.Value) == fix.Spell(b.Value)
	case fix.Replace:
		b, ok := b.(fix.Replace)
		return ok && a.Old == b.Old && fix.Spell(a.Value) == fix.Spell(b.Value)
	}
	return false
}

func errShared(t fix.Target) error {
	return fmt.Errorf("%s of %s is shared with instances that must not change", t.Path, addr.WithoutKeys(t.Address))
}
