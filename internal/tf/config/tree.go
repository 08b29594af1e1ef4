// Package config reads what plan JSON omits from the configuration that was planned:
// locals, dynamic blocks, functions, files and lines. It knows nothing of EKS.
package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Root says where a root module is and which engine read it.
type Root struct {
	Dir  string
	Tofu bool
}

// Tree is a root module and the modules that it calls, each parsed when it is first needed.
type Tree struct {
	Root
	planned   *tfjson.ConfigModule // what the source is held against, if anything
	installed map[string]string    // folders by module key, from modules.json
	modules   map[string]*Module   // by module key; nil when the module cannot be used
	// Notes says which modules could not be used, and why.
	Notes []string
}

// Open returns the tree of a plan. It fails if the user's own modules do not parse or are not what was planned.
func Open(dir string, config *tfjson.Config) (*Tree, error) {
	tree := Reopen(Root{Dir: dir, Tofu: writtenByTofu(config)})
	tree.planned = config.RootModule
	return tree, tree.loadOwn(nil, config.RootModule)
}

// Reopen returns a tree that Open has checked before.
func Reopen(root Root) *Tree {
	tree := &Tree{Root: root, installed: map[string]string{}, modules: map[string]*Module{}}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if text, err := readLimited(os.Open(filepath.Join(root.Dir, ".terraform", "modules", "modules.json"))); err == nil {
		_ = json.Unmarshal(text, &manifest) // an unreadable manifest shows as missing modules
	}
	for _, entry := range manifest.Modules {
		if filepath.IsLocal(entry.Dir) {
			tree.installed[entry.Key] = filepath.Join(root.Dir, entry.Dir)
		}
	}
	return tree
}

// Present reports whether a folder holds any Terraform or OpenTofu code.
func Present(dir string) bool {
	names, _ := sourceFiles(dir, true)
	return len(names) > 0
}

func writtenByTofu(config *tfjson.Config) bool {
	for _, provider := range config.ProviderConfigs {
		if provider != nil && strings.HasPrefix(provider.FullName, "registry.opentofu.org/") {
			return true
		}
	}
	return false
}

// loadOwn loads the modules that the user wrote, and notes the downloaded ones that are not there.
func (t *Tree) loadOwn(calls []addr.Call, planned *tfjson.ConfigModule) error {
	m, err := t.load(calls)
	if err != nil {
		return err
	}
	t.modules[moduleKey(calls)] = m
	for _, name := range slices.Sorted(maps.Keys(planned.ModuleCalls)) {
		call, child := planned.ModuleCalls[name], append(slices.Clip(calls), addr.Call{Name: name})
		switch {
		case call == nil || call.Module == nil:
		case isLocalPath(call.Source):
			if err := t.loadOwn(child, call.Module); err != nil {
				return err
			}
		case t.installed[moduleKey(child)] == "":
			t.Module(child)
		}
	}
	return nil
}

// Module returns a module's source, or nil where there is none to trust.
func (t *Tree) Module(calls []addr.Call) *Module {
	if t == nil {
		return nil
	}
	key := moduleKey(calls)
	m, tried := t.modules[key]
	if !tried && (len(calls) == 0 || t.Module(calls[:len(calls)-1]) != nil) {
		var err error
		if m, err = t.load(calls); err != nil {
			t.Notes = append(t.Notes, err.Error()+", so that module is judged from the plan alone")
		}
		t.modules[key] = m
	}
	return m
}

func (t *Tree) load(calls []addr.Call) (*Module, error) {
	dir, downloaded := t.Dir, false
	if len(calls) > 0 {
		parent := t.Module(calls[:len(calls)-1])
		if path, local := parent.localPath(calls[len(calls)-1].Name); local {
			dir, downloaded = filepath.Join(parent.Dir, path), parent.downloaded
		} else if dir, downloaded = t.installed[moduleKey(calls)], true; dir == "" {
			return nil, fmt.Errorf("%s is not installed under %s", addr.WithoutKeys(addr.ModuleAddress(calls)), t.Dir)
		}
	}
	m, err := parseModule(dir, t.Tofu)
	if err != nil {
		return nil, err
	}
	m.downloaded = downloaded
	if planned := t.plannedModule(calls); planned != nil {
		if difference := m.difference(planned); difference != "" {
			return nil, fmt.Errorf("%s is not the source of this plan: %s", dir, difference)
		}
	}
	return m, nil
}

func (t *Tree) plannedModule(calls []addr.Call) *tfjson.ConfigModule {
	planned := t.planned
	for _, call := range calls {
		if planned == nil || planned.ModuleCalls[call.Name] == nil {
			return nil
		}
		planned = planned.ModuleCalls[call.Name].Module
	}
	return planned
}

// localPath returns the folder of a module that is called by a relative path.
func (m *Module) localPath(name string) (string, bool) {
	call := m.Blocks["module."+name]
	if call == nil || call.Arguments["source"] == nil {
		return "", false
	}
	path, _ := constantText(call.Arguments["source"].Expr)
	return path, isLocalPath(path)
}

func isLocalPath(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

func moduleKey(calls []addr.Call) string {
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = call.Name
	}
	return strings.Join(names, ".")
}

// Spot names a block, or something within it, in one instance of a module.
type Spot struct {
	Module []addr.Call
	// Block is an address within the module: aws_iam_role.ops, module.eks, local.x, output.y, provider.helm.
	Block string
	// Key is the block's instance key.
	Key  string
	Path []string
}

// Block returns the block that a spot lies in, or nil.
func (t *Tree) Block(spot Spot) *Block {
	if m := t.Module(spot.Module); m != nil {
		return m.Blocks[spot.Block]
	}
	return nil
}

// Declares reports whether the source has the spot's block. A nil tree has none.
func (t *Tree) Declares(spot Spot) bool { return t.Block(spot) != nil }

// References returns what a spot reads, and whether anything is written there.
// With no path, it returns what the whole block reads.
func (t *Tree) References(spot Spot) (references []string, written bool) {
	b := t.Block(spot)
	if b == nil {
		return nil, false
	}
	if len(spot.Path) == 0 {
		return slices.Compact(slices.Sorted(slices.Values(b.references()))), true
	}
	found := b.Find(spot.Path)
	return found.references(), found.Expr != nil || len(found.Rest) == 0
}

// Text returns the expression at a spot as it is written, or "".
func (t *Tree) Text(spot Spot) string {
	b := t.Block(spot)
	if b == nil {
		return ""
	}
	found := b.Find(spot.Path)
	if found.Expr == nil {
		return ""
	}
	return string(found.at.SliceBytes(t.Module(spot.Module).files[found.at.Filename]))
}

// ReadFile reads a file, relative to the root module, only if it lies within one of the tree's modules.
func (t *Tree) ReadFile(name string) ([]byte, bool) {
	for _, key := range slices.Sorted(maps.Keys(t.modules)) {
		m := t.modules[key]
		if m == nil || filepath.IsAbs(name) {
			continue
		}
		if inside, err := filepath.Rel(m.Dir, filepath.Join(t.Dir, name)); err == nil {
			if text, err := readLimited(os.OpenInRoot(m.Dir, inside)); err == nil {
				return text, true
			}
		}
	}
	return nil, false
}
