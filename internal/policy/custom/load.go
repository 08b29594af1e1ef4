package custom

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/eksgate/eksgate/internal/dated"
	"github.com/eksgate/eksgate/internal/trust"
)

// The limits on what users give: one policy, one data file, and all of either kind together.
const (
	MaxPolicySize = 1 << 20
	MaxDataSize   = 16 << 20
	maxTotalSize  = 32 << 20
)

// Sources says where the user's policies are.
type Sources struct {
	Files       trust.Files
	Paths, Data []string
	// Namespaces lists the packages to run as conftest would. The default is main.
	Namespaces []string
}

// each reads the files with one of the extensions under each root, once each.
func (s Sources) each(
	roots []string, limit int64, extensions []string, use func(root, path string, text []byte) error,
) error {
	total, seen := 0, map[string]bool{}
	for _, root := range roots {
		paths, err := s.Files.List(root)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s does not exist. Check the path of the policies or their data", root)
		} else if err != nil {
			return err
		}
		for _, path := range paths {
			absolute, _ := filepath.Abs(path) // fails only without a working directory, where the read fails too
			if seen[absolute] || !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
				continue
			}
			seen[absolute] = true
			text, err := s.Files.Read(path, limit)
			total += len(text)
			if total > maxTotalSize {
				err = fmt.Errorf("the files under %s are larger than the limit of %d MiB in all", root,
					maxTotalSize>>20)
			}
			if err == nil {
				err = use(root, path, []byte(strings.TrimPrefix(string(text), "\ufeff")))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s Sources) modules() (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	err := s.each(s.Paths, MaxPolicySize, []string{".rego"}, func(_, path string, text []byte) (err error) {
		modules[path], err = parseEither(path, string(text))
		return err
	})
	return modules, err
}

// parseEither reads a file as Rego v1, or else as v0.
func parseEither(path, text string) (*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV1}
	v1, v1Err := ast.ParseModuleWithOpts(path, text, options)
	// The parser lets through some of what only v0 allows, which the compiler would then refuse.
	strict := ast.RegoCheckOptions{NoDuplicateImports: true, NoRootDocumentOverrides: true, NoDeprecatedBuiltins: true}
	if v1Err == nil && len(ast.CheckRegoV1WithOptions(v1, strict)) == 0 {
		return v1, nil
	}
	options.RegoVersion = ast.RegoV0
	v0, v0Err := ast.ParseModuleWithOpts(path, text, options)
	switch {
	case v0Err == nil:
		return v0, nil
	case v1Err == nil:
		return v1, nil
	case firstRow(v0Err) > firstRow(v1Err): // the version that gets further is the one that was meant
		return nil, explain(v0Err)
	}
	return nil, explain(v1Err)
}

func firstRow(err error) int {
	if all, ok := errors.AsType[ast.Errors](err); ok && len(all) > 0 && all[0].Location != nil {
		return all[0].Location.Row
	}
	return 0
}

// data loads JSON and YAML as OPA does: a file's keys merge into data, under the names of its subfolders.
func (s Sources) data(modules map[string]*ast.Module) (map[string]any, error) {
	data := map[string]any{}
	err := s.each(s.Data, MaxDataSize, []string{".json", ".yaml", ".yml"}, func(root, path string, text []byte) error {
		var document any
		if err := util.Unmarshal(text, &document); err != nil {
			return fmt.Errorf("%s is not valid JSON or YAML: %w", path, err)
		}
		if folder, _ := filepath.Rel(root, filepath.Dir(path)); filepath.IsLocal(folder) && folder != "." {
			for _, name := range slices.Backward(strings.Split(filepath.ToSlash(folder), "/")) {
				document = map[string]any{name: document}
			}
		}
		if object, ok := document.(map[string]any); document != nil && (!ok || !merge(data, object)) {
			return fmt.Errorf("%s must hold an object, whose keys no other data file sets", path)
		}
		return nil
	})
	if _, taken := data["dated"]; !taken && mentions(modules, "data.dated") {
		data["dated"] = dated.Document()
	}
	return data, err
}

// mentions reports whether a module imports or reads a document, or anything in it.
func mentions(modules map[string]*ast.Module, document string) (found bool) {
	prefix := ast.MustParseRef(document)
	for _, module := range modules {
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			found = found || ref.HasPrefix(prefix)
			return found
		})
	}
	return found
}

func merge(into, from map[string]any) bool {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		old, taken := into[key]
		oldObject, _ := old.(map[string]any)
		newObject, _ := from[key].(map[string]any)
		if !taken {
			into[key] = from[key]
		} else if oldObject == nil || newObject == nil || !merge(oldObject, newObject) {
			return false
		}
	}
	return true
}
