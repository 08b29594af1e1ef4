// Package code reads what plan JSON omits from the configuration that was planned:
// locals, dynamic blocks, functions, files and lines. It knows nothing of EKS.
package code

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/budget"
)

// Tree is a root module and the modules that it calls, each parsed when it is first needed.
type Tree struct {
	Root
	planned   *tfjson.ConfigModule // what the source is held against, if anything
	installed map[string]string    // folders by module key, from modules.json
	modules   map[string]*Module   // by module key; nil when the module cannot be used
	archive   *archive
	unit      *unit
	// Budget bounds all that is evaluated in it.
	Budget *budget.Budget
	// Notes says which modules could not be used, and why.
	Notes []string
}

// Open returns the tree of a plan, given a folder and maybe a binary plan.
// It fails if the user's own modules do not parse or are not what was planned.
func Open(given Root, config *tfjson.Config) (tree *Tree, err error) {
	given.Tofu = writtenByTofu(config)
	for _, root := range Roots(given) {
		tree = Reopen(root)
		tree.planned = config.RootModule
		if err = tree.loadOwn(nil, config.RootModule); err == nil {
			break
		}
	}
	return tree, err
}

// Reopen returns a tree that Open has checked before.
func Reopen(root Root) *Tree {
	tree := &Tree{Root: root, Budget: budget.New(budget.MaxSteps), modules: map[string]*Module{}}
	if root.Unit != "" {
		tree.unit = readUnit(root.Unit)
	}
	if root.Archive != "" {
		tree.archive, _ = openArchive(root.Archive) // without it, the folder is read
	}
	if tree.archive != nil {
		tree.installed = installedModules(tree.archive, archiveManifest, root.workDir())
	} else {
		tree.installed = installedModules(os.DirFS(root.workDir()), ".terraform/modules/modules.json", root.workDir())
	}
	return tree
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
		case IsLocalPath(call.Source):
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
	if tried {
		return m
	}
	if len(calls) == 0 || t.Module(calls[:len(calls)-1]) != nil {
		var err error
		if m, err = t.load(calls); err != nil {
			t.Notes = append(t.Notes, err.Error()+", so that module is judged from the plan alone")
		}
		t.modules[key] = m
	}
	return m
}

// Quietly runs a read for which a module that cannot be used is worth no note, and reports whether it met one.
// A later read of that module still gives the note.
func (t *Tree) Quietly(read func()) (missed bool) {
	if t == nil {
		read()
		return false
	}
	tried, notes := maps.Clone(t.modules), len(t.Notes)
	read()
	maps.DeleteFunc(t.modules, func(key string, m *Module) bool {
		_, wasTried := tried[key]
		return m == nil && !wasTried
	})
	missed, t.Notes = len(t.Notes) > notes, t.Notes[:notes]
	return missed
}

func (t *Tree) load(calls []addr.Call) (*Module, error) {
	m := &Module{Dir: t.Dir, downloaded: t.Dir == t.Cache, Blocks: map[string]*Block{}, files: map[string][]byte{}}
	if len(calls) > 0 {
		parent := t.Module(calls[:len(calls)-1])
		if path, local := parent.localPath(calls[len(calls)-1].Name); local {
			m.Dir, m.downloaded = filepath.Join(parent.Dir, path), parent.downloaded
		} else {
			m.Dir, m.downloaded = t.installed[moduleKey(calls)], true
		}
		if m.Dir == "" {
			return nil, fmt.Errorf("%s is not installed under %s", addr.WithoutKeys(addr.ModuleAddress(calls)),
				t.workDir())
		}
	}
	files, err := t.filesOf(moduleKey(calls), m.Dir)
	if err == nil {
		err = m.parse(files)
	}
	if err != nil {
		return nil, err
	}
	if planned := t.plannedModule(calls); planned != nil {
		if difference := m.difference(planned); difference != "" {
			return nil, fmt.Errorf("%s is not the source of this plan: %s", cmp.Or(t.Archive, m.Dir), difference)
		}
	}
	return m, nil
}

// filesOf lists the files of a module. Terragrunt lays a unit's own files over its module's, and generates others.
func (t *Tree) filesOf(key, dir string) ([]sourceFile, error) {
	dirs := []string{dir}
	if key == "" && t.unit != nil {
		dirs = slices.DeleteFunc([]string{t.Unit, dir, t.Cache}, func(dir string) bool { return dir == "" })
	}
	if t.archive != nil {
		inside, err := t.archive.module(key)
		if err != nil {
			return nil, err
		}
		return archivedFiles(inside, dirs, t.Tofu)
	}
	return layeredFiles(dirs, t.Tofu)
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
	return path, IsLocalPath(path)
}

// IsLocalPath reports whether a module's source is a folder beside its caller, and so is not downloaded.
func IsLocalPath(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

func moduleKey(calls []addr.Call) string {
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = call.Name
	}
	return strings.Join(names, ".")
}
