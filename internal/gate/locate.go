package gate

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/tf/config"
)

// locate gives findings, and the steps of their chains, a line in the user's own code.
func (r *run) locate(findings []finding.Finding) {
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

// mayHoldSecret fits a line with a credential that no plan need know of.
var mayHoldSecret = regexp.MustCompile(strings.Join([]string{
	`sensitive\(`,
	credentialName + `\w*"?\s*[=:]\s*("[^$]|<<)`,                           // an argument
	`[\s"]-[\w-]*` + credentialName + `[\w-]*(=[^$]|"\s*,\s*"[^$]| [^$-])`, // a flag of a command
	`://[^/\s"]+:[^/\s"]+@`,
	`(?i:bearer) \w`,
}, "|"))

// withoutComment cuts a line's comment, which can say anything.
func withoutComment(line string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(line), "", hcl.InitialPos) // one line of a block need not be valid alone
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			return strings.TrimRight(line[:token.Range.Start.Byte], " \t")
		}
	}
	return line
}

func (l locator) find(plan, address, attribute string) *finding.Location {
	u := l.units[plan]
	if u == nil || u.root == nil || address == "" {
		return nil
	}
	place, ok := l.tree(*u.root).Locate(address, attribute)
	if !ok {
		return nil
	}
	location := &finding.Location{File: displayPath(place.File), Line: place.Line}
	// Without a plan, nothing says which values are sensitive.
	if text := withoutComment(place.Text); len(text) <= 200 && !u.isLog && l.mask(text) == text && !mayHoldSecret.MatchString(text) {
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
			return &finding.Location{File: displayPath(path), Line: f.Location.Line}
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
