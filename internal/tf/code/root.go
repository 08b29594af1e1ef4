package code

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Root says where a root module is and which engine read it.
type Root struct {
	// Dir is the folder of the root module's files, and what their paths in a report begin with.
	Dir string
	// Archive is a binary plan. If set, the modules are read from it and not from Dir.
	Archive string
	// Unit is the folder of a terragrunt.hcl, and Cache the copy of the module in which Terragrunt ran the engine.
	Unit, Cache string
	Tofu        bool
}

// workDir is the folder that the engine ran in.
func (r Root) workDir() string { return cmp.Or(r.Cache, r.Dir) }

// Present reports whether a folder holds any Terraform or OpenTofu code, or a Terragrunt unit.
func Present(dir string) bool {
	names, _ := sourceFiles(os.DirFS(dir), true)
	return len(names) > 0 || isUnit(dir)
}

func writtenByTofu(config *tfjson.Config) bool {
	for _, provider := range config.ProviderConfigs {
		if provider != nil && strings.HasPrefix(provider.FullName, "registry.opentofu.org/") {
			return true
		}
	}
	return false
}

// installedModules reads a modules.json, and returns the folder of each module by its key.
func installedModules(files fs.FS, name, workDir string) map[string]string {
	text, _ := readRegular(files, name) // an unreadable manifest shows as missing modules
	var entries []struct{ Key, Dir string }
	if json.Unmarshal(text, &entries) != nil { // a binary plan has the bare list
		_ = json.Unmarshal(text, &struct{ Modules any }{&entries})
	}
	dirs := map[string]string{}
	for _, entry := range entries {
		if filepath.IsLocal(entry.Dir) {
			dirs[entry.Key] = filepath.Join(workDir, entry.Dir)
		}
	}
	return dirs
}

// SelectedWorkspace returns the workspace that the engine would use in the root's folder now.
func (r Root) SelectedWorkspace() string {
	selected, _ := readRegular(os.DirFS(r.workDir()), ".terraform/environment") // not there for the default
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
}
