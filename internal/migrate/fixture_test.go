package migrate_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/migrate"
)

const (
	plans   = "../../testdata/plans"
	account = "arn:aws:iam::123456789012:"
	// strandsRows is a cluster named prod, in mixed mode, whose only declared entry is that of role/ops.
	strandsRows = "auth-mode-api-strands-rows"
)

type object = map[string]any

// result is what the command would print.
type result struct {
	*testing.T
	code, guide string
	obstacles   []string
	body        *hclsyntax.Body
}

// run migrates, and holds all output to what terraform fmt and validate ask of it.
func run(t *testing.T, options gate.Options, forModule bool) result {
	t.Helper()
	migrations, roots, remarks := gate.Migrate(t.Context(), options)
	if len(remarks.Problems) > 0 {
		t.Fatal(remarks.Problems)
	}
	code, err := migrate.Write(migrations, roots, forModule)
	if err != nil {
		t.Fatal(err)
	}
	file, diags := hclsyntax.ParseConfig(code, "migration.tf", hcl.InitialPos)
	if diags.HasErrors() || !bytes.Equal(code, hclwrite.Format(code)) {
		t.Fatalf("not valid, or not formatted: %v\n%s", diags, code)
	}
	r := result{T: t, code: string(code), body: file.Body.(*hclsyntax.Body)}
	for _, m := range migrations {
		r.guide += strings.Join(m.Guide(), "\n") + "\n"
		r.obstacles = append(r.obstacles, m.Obstacles...)
	}
	declared := map[string]bool{}
	for _, block := range r.body.Blocks {
		address := strings.Join(block.Labels, ".")
		if block.Type == "resource" && declared[address] {
			t.Fatalf("%s is declared twice:\n%s", address, code)
		}
		declared[address] = true
	}
	return r
}

var spaces = regexp.MustCompile(`\s+`)

// has checks for pieces of the code or the steps, however they are aligned.
func (r result) has(pieces ...string) {
	r.Helper()
	for _, piece := range pieces {
		if !strings.Contains(spaces.ReplaceAllString(r.code+r.guide, " "), piece) {
			r.Errorf("no %s in:\n%s", piece, r.code+r.guide)
		}
	}
}

func (r result) lacks(pieces ...string) {
	r.Helper()
	for _, piece := range pieces {
		if strings.Contains(spaces.ReplaceAllString(r.code+r.guide, " "), piece) {
			r.Errorf("%s in:\n%s", piece, r.code+r.guide)
		}
	}
}

// stops checks that the one obstacle has these words, and that API mode is not advised.
func (r result) stops(words ...string) {
	r.Helper()
	if len(r.obstacles) != 1 {
		r.Fatalf("want one obstacle, got %q", r.obstacles)
	}
	for _, word := range words {
		if !strings.Contains(r.obstacles[0], word) {
			r.Errorf("no %q in: %s", word, r.obstacles[0])
		}
	}
	r.has("Cannot become an entry:", "Stay in this mode")
	r.lacks(`authentication_mode = "API"`)
}

func recorded(name string) gate.Options {
	options := gate.Options{Inputs: []string{filepath.Join(plans, name, "plan.json")}}
	if _, err := os.Stat(filepath.Join(plans, name, "config")); err == nil {
		options.Source = filepath.Join(plans, name, "config")
	}
	return options
}

// edited returns a recorded plan after a function has seen each of its JSON objects.
func edited(t *testing.T, name string, edit func(object)) gate.Options {
	t.Helper()
	data, err := os.ReadFile(recorded(name).Inputs[0])
	if err != nil {
		t.Fatal(err)
	}
	var plan any
	if err := json.Unmarshal(data, &plan); err != nil {
		t.Fatal(err)
	}
	walk(plan, edit)
	return gate.Options{Inputs: []string{"-"}, Stdin: strings.NewReader(encode(plan))}
}

func walk(value any, visit func(object)) {
	switch value := value.(type) {
	case object:
		visit(value)
		for _, child := range value {
			walk(child, visit)
		}
	case []any:
		for _, child := range value {
			walk(child, visit)
		}
	}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func row(name, username string, groups ...string) object {
	return object{"rolearn": account + name, "username": username, "groups": groups}
}

// setKey gives aws-auth a key, on both sides of the plan.
func setKey(key, text string) func(object) {
	return func(o object) {
		if _, isData := o["mapRoles"].(string); isData {
			o[key] = text
		}
	}
}

func withRows(t *testing.T, name string, rows ...object) gate.Options {
	t.Helper()
	return edited(t, name, setKey("mapRoles", encode(rows)))
}
