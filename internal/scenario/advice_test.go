package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

var madeUp = regexp.MustCompile(`\((new|unknown|known after)|:\*:`)

// unusableSnippets lists those that do not parse, or that hold a stand-in. Each part is for a place of its own.
func unusableSnippets(result *report.Report) (faults []string) {
	for _, f := range result.Findings {
		for part := range strings.SplitSeq(strings.ReplaceAll(f.HCL, "\n# in ", "\x00# in "), "\x00") {
			_, diags := hclsyntax.ParseConfig([]byte(part+"\n"), "", hcl.InitialPos)
			if diags.HasErrors() || madeUp.MatchString(part) {
				faults = append(faults, "an unusable snippet: "+f.HCL)
			}
		}
	}
	return faults
}

// downloaded is a case whose module comes from a registry, and is installed or not.
func downloaded(t *testing.T, isInstalled bool) (checkout, gate.Options) {
	t.Helper()
	c, fromRegistry := checkoutOf(t, named("three-faults-behind-a-modules-inputs")), strings.NewReplacer(
		`"./cluster"`, `"example/cluster/aws"`).Replace
	c.change(fromRegistry)
	installed := filepath.Join(c.dir, ".terraform/modules")
	if isInstalled {
		if err := os.MkdirAll(installed, 0o755); err != nil {
			t.Fatal(err)
		}
		writeFile(t, filepath.Join(installed, "modules.json"), `{"Modules": [{"Key": "cluster", "Dir": "cluster"}]}`)
	}
	plan := writeFile(t, filepath.Join(t.TempDir(), "plan.json"), fromRegistry(string(readFile(t, c.input()))))
	return c, gate.Options{Source: c.dir, Inputs: []string{plan}}
}

func snippets(result *report.Report) map[string]string {
	byRule := map[string]string{}
	for _, f := range result.Findings {
		byRule[f.Rule] = f.HCL
	}
	return byRule
}

const (
	nextVersion = "# in module.cluster\nrelease = \"1.33\""
	byReference = "# in admins.oncall of module.cluster\nprincipal_arn = aws_iam_role.oncall.arn"
)

func TestAdviceIsTracedThroughADownloadedModulesSource(t *testing.T) {
	c, options := downloaded(t, true)
	result, module := gate.Fix(t.Context(), options, nil), c.files()
	for rule, want := range map[string]string{
		"version-step-illegal": nextVersion, "stale-access-entry": byReference,
		"replacement-collides": "# in groups.apps of module.cluster\n# remove unique_name",
	} {
		if got := snippets(result)[rule]; got != want {
			t.Errorf("%s prints:\n%s\nwant:\n%s", rule, got, want)
		}
	}
	c.write(result)
	for path, text := range c.files() {
		want := module[path]
		if path == filepath.Join(c.dir, "main.tf") {
			want = strings.NewReplacer(`"arn:aws:iam::123456789012:role/oncall"`, "aws_iam_role.oncall.arn",
				"      unique_name = false\n      machine     =", "      machine =").Replace(want)
		}
		if text != want {
			t.Errorf("%s is now:\n%s", path, text)
		}
	}
}

func TestAdviceIsTracedThroughThePlansReferences(t *testing.T) {
	_, options := downloaded(t, false)
	for _, source := range []string{options.Source, ""} {
		options.Source = source
		got := snippets(gate.Check(t.Context(), options))
		if got["version-step-illegal"] != nextVersion || got["stale-access-entry"] != byReference {
			t.Errorf("with the source %q: %v", source, got)
		}
		// References do not tell which way a flag has to go.
		if words := got["replacement-collides"]; !strings.Contains(words, "groups.apps.unique_name") ||
			strings.Contains(words, "\nnode_group_name") || strings.Contains(words, "module.cluster.") {
			t.Errorf("with the source %q: %s", source, words)
		}
	}
}

func TestASnippetIsAsTheProviderTakesIt(t *testing.T) {
	got := snippets(check(t, gate.Options{}, named("token-hint-for-helm-3-is-an-attribute").input()))
	if !strings.Contains(got["provider-token-expires"], "exec = {") {
		t.Error(got)
	}
}
