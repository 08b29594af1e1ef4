// Package locate gives findings a line in the user's own code.
package locate

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// Findings places findings, and the steps of their chains.
func Findings(findings []finding.Finding, units []*input.Unit, secrets *redact.Redactor) {
	l := newLocator(units, secrets)
	for i := range findings {
		f := &findings[i]
		if f.Diagnosis {
			f.Location = l.fromLog(*f)
		} else if f.Location == nil {
			f.Location = l.find(f.Plan, f.Address, f.Attribute)
		}
		for j, step := range f.Chain {
			f.Chain[j].Location = l.find(step.Plan, step.Address, step.Attribute)
			// A block that was deleted has no line. The next best is what still needs it.
			if f.Location == nil && !f.Diagnosis {
				f.Location = f.Chain[j].Location
			}
		}
	}
}

type locator struct {
	units   map[string]*input.Unit
	trees   map[code.Root]*code.Tree
	secrets *redact.Redactor
}

func newLocator(units []*input.Unit, secrets *redact.Redactor) locator {
	l := locator{units: map[string]*input.Unit{}, trees: map[code.Root]*code.Tree{}, secrets: secrets}
	for _, u := range units {
		if l.units[u.Name] == nil {
			l.units[u.Name] = u
		}
	}
	return l
}

// Steps returns a function that places one step.
func Steps(units []*input.Unit, secrets *redact.Redactor) func(*finding.Step) {
	l := newLocator(units, secrets)
	return func(step *finding.Step) { step.Location = l.find(step.Plan, step.Address, step.Attribute) }
}

func (l locator) tree(root code.Root) *code.Tree {
	if l.trees[root] == nil {
		const kept = 8 // findings come sorted by plan
		if len(l.trees) >= kept {
			clear(l.trees)
		}
		l.trees[root] = code.Reopen(root)
	}
	return l.trees[root]
}

func (l locator) find(plan, address, attribute string) *finding.Location {
	u := l.units[plan]
	if u == nil || u.Root == nil || address == "" {
		return nil
	}
	place, ok := l.tree(*u.Root).Locate(address, attribute)
	if !ok {
		return nil
	}
	location := &finding.Location{File: input.DisplayPath(place.File), Line: place.Line}
	// Without a plan, nothing says which values are sensitive.
	if u.Plan != nil {
		text := l.secrets.Line(place.Text)
		location.Text, location.Start, location.End = text, min(place.Start, len(text)), min(place.End, len(text))
	}
	return location
}

// fromLog keeps the line that Terraform gave, unless that is in a downloaded module.
func (l locator) fromLog(f finding.Finding) *finding.Location {
	u := l.units[f.Plan]
	if f.Location == nil || strings.Contains(filepath.ToSlash(f.Location.File), ".terraform/") {
		return l.find(f.Plan, f.Address, "")
	}
	if u == nil || u.Root == nil {
		return f.Location
	}
	if !filepath.IsLocal(f.Location.File) { // a shared module, which only its address can vouch for
		return l.find(f.Plan, f.Address, "")
	}
	// The line is trusted if the file declares the resource. Under Terragrunt, the file's own folder is the root
	// module.
	path := filepath.Join(u.Root.Dir, f.Location.File)
	for _, dir := range []string{u.Root.Dir, filepath.Dir(path)} {
		place, ok := l.tree(code.Root{Dir: dir, Tofu: u.Root.Tofu}).Locate(f.Address, "")
		declaresIt, namesNothing := ok && place.File == path, f.Address == "" && isFile(path)
		if declaresIt || namesNothing {
			return &finding.Location{File: input.DisplayPath(path), Line: f.Location.Line}
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
