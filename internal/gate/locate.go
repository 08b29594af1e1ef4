package gate

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/tf/config"
)

// locate gives findings, and the steps of their chains, a line in the user's own code.
func (r *run) locate(findings []report.Finding) {
	l := locator{units: map[string]*unit{}, trees: map[config.Root]*config.Tree{}, mask: r.masker()}
	for _, u := range r.units {
		if l.units[u.path()] == nil {
			l.units[u.path()] = u
		}
	}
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
	units map[string]*unit
	trees map[config.Root]*config.Tree
	mask  func(string) string
}

func (l locator) tree(root config.Root) *config.Tree {
	if l.trees[root] == nil {
		const kept = 8 // findings come sorted by plan
		if len(l.trees) >= kept {
			clear(l.trees)
		}
		l.trees[root] = config.Reopen(root)
	}
	return l.trees[root]
}

// mayHoldSecret fits a line that sets a credential, or marks one, which no plan need know of.
var mayHoldSecret = regexp.MustCompile(`(?i)sensitive\(|(token|passw(or)?d|secret|credential|private_key|client_key|access_key)\w*"?\s*[=:]\s*("[^$]|<<)`)

func (l locator) find(plan, address, attribute string) *report.Location {
	u := l.units[plan]
	if u == nil || u.root == nil || address == "" {
		return nil
	}
	place, ok := l.tree(*u.root).Locate(address, attribute)
	if !ok {
		return nil
	}
	location := &report.Location{File: displayPath(place.File), Line: place.Line}
	// Without a plan, nothing says which values are sensitive.
	if len(place.Text) <= 200 && !u.isLog && l.mask(place.Text) == place.Text && !mayHoldSecret.MatchString(place.Text) {
		location.Text, location.Start, location.End = place.Text, place.Start, place.End
	}
	return location
}

// fromLog keeps the line that Terraform gave, unless that is in a downloaded module.
func (l locator) fromLog(f report.Finding) *report.Location {
	u := l.units[f.Plan]
	if f.Location == nil || strings.Contains(filepath.ToSlash(f.Location.File), ".terraform/") {
		return l.find(f.Plan, f.Address, "")
	}
	if u == nil || u.root == nil {
		return f.Location
	}
	if !filepath.IsLocal(f.Location.File) { // a shared module, which only its address can vouch for
		return l.find(f.Plan, f.Address, "")
	}
	// The line is trusted if the file declares the resource. Under Terragrunt, the file's own folder is the root module.
	path := filepath.Join(u.root.Dir, f.Location.File)
	for _, dir := range []string{u.root.Dir, filepath.Dir(path)} {
		if place, ok := l.tree(config.Root{Dir: dir, Tofu: u.root.Tofu}).Locate(f.Address, ""); ok && place.File == path || f.Address == "" && isFile(path) {
			return &report.Location{File: displayPath(path), Line: f.Location.Line}
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
