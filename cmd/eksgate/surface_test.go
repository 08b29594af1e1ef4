package main

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

// TestPublicSurfaceOnlyGrows holds what users' workflows, scripts, policies and waivers depend on against a list
// that -update can only add to.
func TestPublicSurfaceOnlyGrows(t *testing.T) {
	const list = "cmd/eksgate/testdata/surface.txt"
	t.Chdir("../..")
	current := slices.Concat(commandSurface(), actionSurface(t), fingerprints(t),
		fields("report", "json", reflect.TypeFor[report.Report]()),
		fields("input.eks", "json", reflect.TypeFor[eks.Model]()), fields("config", "yaml",
			reflect.TypeFor[config.Config]()))
	ids, err := ruleIDs()
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range ids {
		current = append(current, "rule "+id)
	}
	promised := strings.Split(strings.TrimSpace(read(t, list)), "\n")
	for _, line := range promised {
		if line != "" && !slices.Contains(current, line) {
			t.Errorf("%q is gone, which breaks whoever relies on it", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, current))))
	expect(t, list, strings.TrimSpace(strings.Join(all, "\n"))+"\n")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// expect checks that a file has a text, or with -update gives it that text.
func expect(t *testing.T, path, text string) {
	t.Helper()
	switch {
	case read(t, path) == text:
	case !*update:
		t.Errorf("%s is out of date; run go test ./cmd/eksgate -update", path)
	default:
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func commandSurface() []string {
	var lines []string
	for _, command := range newRoot().Commands() {
		lines = append(lines, "command "+command.Name())
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			lines = append(lines, "flag "+command.Name()+" --"+flag.Name)
		})
	}
	for _, format := range report.Formats {
		lines = append(lines, "format "+format.Name+" eksgate."+format.Extension)
	}
	return lines
}

func actionSurface(t *testing.T) []string {
	var action struct{ Inputs, Outputs map[string]any }
	if err := yaml.Unmarshal([]byte(read(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for name := range action.Inputs {
		lines = append(lines, "action input "+name)
	}
	for name := range action.Outputs {
		lines = append(lines, "action output "+name)
	}
	return lines
}

func fingerprints(t *testing.T) []string {
	var lines []string
	for _, name := range []string{
		"stale-entry-literal-arn", "cluster-dropped-from-for-each", "aws-auth-data-resource-deleted",
		"plan-fails-on-missing-parameter",
	} {
		for _, f := range gate.Check(t.Context(), gate.Options{
			Inputs: []string{"testdata/plans/" + name + "/plan.json"},
		}).Findings {
			if f.Severity == finding.Error {
				lines = append(lines, "fingerprint "+name+" "+f.Rule+" "+f.Fingerprint)
			}
		}
	}
	return lines
}

// fields lists the path and kind of every value that a type serialises.
func fields(path, tag string, shape reflect.Type) []string {
	switch shape.Kind() {
	case reflect.Pointer:
		return fields(path, tag, shape.Elem())
	case reflect.Slice:
		return fields(path+"[]", tag, shape.Elem())
	case reflect.Struct:
		var lines []string
		for field := range shape.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get(tag), ","); field.IsExported() && name != "-" {
				lines = append(lines, fields(strings.TrimSuffix(path+"."+name, "."), tag, field.Type)...)
			}
		}
		if len(lines) > 0 {
			return lines
		}
	}
	return []string{"field " + path + " " + shape.Kind().String()}
}
