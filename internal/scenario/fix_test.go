package scenario

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

// checkout is a copy of a case's configuration.
type checkout struct {
	t *testing.T
	scenario
	dir string
}

func checkoutOf(t *testing.T, s scenario) checkout {
	t.Helper()
	c := checkout{t, s, t.TempDir()}
	if err := os.CopyFS(c.dir, os.DirFS(s.source())); err != nil {
		t.Fatal(err)
	}
	return c
}

func named(name string) scenario { return scenario{dir: filepath.Join(plansDir, name)} }

func (c checkout) files() map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(c.dir, func(path string, _ os.DirEntry, _ error) error { // the function never fails
		if strings.HasSuffix(path, ".tf") {
			files[path] = string(readFile(c.t, path))
		}
		return nil
	})
	return files
}

func (c checkout) change(replace func(string) string) {
	for path, text := range c.files() {
		writeFile(c.t, path, replace(text))
	}
}

func (c checkout) fix(policies ...string) *report.Report {
	return gate.Fix(c.t.Context(), gate.Options{Source: c.dir, Inputs: []string{c.input()}, Policies: policies}, nil)
}

func (c checkout) write(result *report.Report) {
	c.t.Helper()
	revisions, err := report.Edited(result.Findings)
	if err == nil {
		err = fix.Write(revisions)
	}
	if err != nil {
		c.t.Fatal(err)
	}
}

func TestEveryEditIsTidyAndTheSameInEachForm(t *testing.T) {
	eachScenario(t, "config", func(t *testing.T, s scenario) {
		if !s.Blocks {
			return
		}
		c := checkoutOf(t, s)
		original, result := c.files(), c.fix()
		patch, withheld := result.Patch(result.Findings, func(path string) string {
			return filepath.ToSlash(strings.TrimPrefix(path, c.dir+"/"))
		})
		if patch == "" || len(withheld) > 0 {
			return
		}
		c.write(result)
		written := c.files()
		for path, text := range written {
			if string(hclwrite.Format([]byte(original[path]))) == original[path] &&
				string(hclwrite.Format([]byte(text))) != text {
				t.Errorf("%s is no longer formatted:\n%s", path, text)
			}
		}
		c.write(c.fix())
		if !maps.Equal(c.files(), written) {
			t.Errorf("a second run changes more: %s", cmp.Diff(written, c.files()))
		}
		revert := exec.CommandContext(t.Context(), "git", "apply", "--reverse")
		revert.Dir, revert.Stdin = c.dir, strings.NewReader(patch)
		if out, err := revert.CombinedOutput(); err != nil || !maps.Equal(c.files(), original) {
			t.Errorf("the patch is not what was written: %s\n%s", out, patch)
		}
		edited := result.Findings[0]
		if len(result.Findings) == 1 || len(result.Findings[1].Edits) == 0 && len(result.Findings) == 2 {
			for _, e := range slices.Backward(edited.Edits) {
				original[e.File] = strings.Join(slices.Replace(slices.Collect(strings.Lines(original[e.File])),
					e.StartLine-1, e.EndLine, e.Text), "")
			}
			if diff := cmp.Diff(written, original); diff != "" {
				t.Errorf("the lines are not what was written: %s", diff)
			}
		}
	})
}

func TestWritingKeepsHowAFileIsSaved(t *testing.T) {
	asOnWindows := func(text string) string {
		return "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")
	}
	for _, name := range []string{
		"entry-replaced-policy-stays", "auth-mode-api-strands-rows", "nodes-wait-for-coredns",
	} {
		plain, saved := checkoutOf(t, named(name)), checkoutOf(t, named(name))
		saved.change(asOnWindows)
		for path := range saved.files() {
			_ = os.Chmod(path, 0o640) // the test fails below if this does
		}
		plain.write(plain.fix())
		saved.write(saved.fix())
		for path, text := range saved.files() {
			want := asOnWindows(plain.files()[plain.dir+strings.TrimPrefix(path, saved.dir)])
			if info, _ := os.Stat(path); strings.TrimSuffix(text, "\r\n") != want || info.Mode().Perm() != 0o640 {
				t.Errorf("%s, of mode %s: %s", path, info.Mode(), cmp.Diff(want, text))
			}
		}
	}
}

func TestNoEditIsMadeWhereItIsNotSafe(t *testing.T) {
	for want, spoil := range map[string]func(checkout){
		"behind a link": func(c checkout) {
			outside := filepath.Join(t.TempDir(), "main.tf")
			if err := os.Rename(filepath.Join(c.dir, "main.tf"), outside); err != nil ||
				os.Symlink(outside, filepath.Join(c.dir, "main.tf")) != nil {
				t.Skip("no links here")
			}
		},
		"an override file": func(c checkout) {
			writeFile(t, filepath.Join(c.dir, "override.tf"), `resource "aws_eks_access_entry" "ops" {}`)
		},
		"may depend on it": func(c checkout) {
			c.change(strings.NewReplacer(`"aws_iam_role" "ops" {`,
				`"aws_iam_role" "ops" {`+"\ndepends_on = [aws_eks_access_entry.ops]").Replace)
		},
	} {
		c := checkoutOf(t, named("stale-entry-literal-arn"))
		spoil(c)
		if f := c.fix().Findings[0]; len(f.Splices) > 0 || !strings.Contains(f.NoEdit, want) {
			t.Errorf("%s: %d splices, and %q", want, len(f.Splices), f.NoEdit)
		}
	}
	if f := checkoutOf(t, named("account-renamed-while-trust-follows-the-key")).fix().Findings[0]; !strings.Contains(
		f.NoEdit, "must not change") {
		t.Errorf("a template of two roles: %q", f.NoEdit)
	}
}

func TestAFileThatChangesMeanwhileIsNotWritten(t *testing.T) {
	c := checkoutOf(t, named("stale-entry-literal-arn"))
	revisions, _ := report.Edited(c.fix().Findings)
	c.change(func(text string) string { return "# new\n" + text })
	if changed := c.files(); fix.Write(revisions) == nil || !maps.Equal(c.files(), changed) {
		t.Error("it was written")
	}
}

func TestASecretOrAControlCharacterBesideAnEditIsNotPrinted(t *testing.T) {
	for _, comment := range []string{
		`# password = "hunter2"`, "# password: hunter2", "\n# export AWS_SECRET_ACCESS_KEY=hunter2",
		"# hunter2\r::error::x", "# hunter2 \u009b2J", "# hunter2 \x9b2J", "# hunter2 \b", "# hunter2 \u202e",
	} {
		c := checkoutOf(t, named("stale-entry-literal-arn"))
		c.change(strings.NewReplacer(`role/ops"`, `role/ops" `+comment).Replace)
		result := c.fix()
		patch, withheld := result.Patch(result.Findings, filepath.Base)
		if strings.Contains(patch+everyFormat(t, result), "hunter2") || len(withheld) != 1 {
			t.Errorf("%q: %d withheld:\n%s", comment, len(withheld), patch)
		}
	}
}

func FuzzANameNeverBecomesCode(f *testing.F) {
	for _, seed := range []string{
		`"${file("x")}"`, "a\n}\nresource \"x\" \"y\" {", "```\n", "%{ if true }", "<<EOT", `\`, "$${a}", "a.b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		c := checkoutOf(t, named("ok-no-changes"))
		text := asJSON(name)
		policy := writeFile(t, filepath.Join(t.TempDir(), "p.rego"), fmt.Sprintf(`package eksgate.rules.hostile
			edits(c) := [
				{"op": "set", "address": c.address, "path": "labels", "value": {%[1]s: [%[1]s]}},
				{"op": "append", "address": c.address, "path": "more", "value": %[1]s},
				{"op": "add", "header": ["resource", "a", "b"], "body": [["c", %[1]s]]},
			]
			deny contains {"msg": "m", "edits": edits(c)} if some c in input.eks.clusters`, text))
		count := func() (blocks, references int) {
			for path, text := range c.files() {
				file, diags := hclsyntax.ParseConfig([]byte(text), path, hcl.InitialPos)
				if diags.HasErrors() {
					t.Fatal(diags)
				}
				_ = hclsyntax.VisitAll(file.Body.(*hclsyntax.Body),
					func(node hclsyntax.Node) hcl.Diagnostics { // it reports nothing
						switch node.(type) {
						case *hclsyntax.Block:
							blocks++
						case *hclsyntax.FunctionCallExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.ConditionalExpr,
							*hclsyntax.ForExpr:
							references++
						}
						return nil
					})
			}
			return blocks, references
		}
		blocks, references := count()
		result := c.fix(policy)
		if len(result.Findings) == 0 || len(result.Findings[0].Splices) == 0 {
			t.Skip("it is refused")
		}
		c.write(result)
		if moreBlocks, moreReferences := count(); moreBlocks != blocks+1 || moreReferences != references {
			t.Errorf("%q gives %d blocks and %d references:\n%v", name, moreBlocks-blocks, moreReferences-references,
				result.Findings[0].Edits)
		}
	})
}
