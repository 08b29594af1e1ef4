package constraint

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/policies"
)

var update = flag.Bool("update", false, "rewrite the index, and the list in the manual")

func checkCurrent(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile("../../" + path) // a missing file is out of date
	switch {
	case string(got) == want:
	case *update:
		if err := os.WriteFile("../../"+path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date; run go generate ./policies", path)
	}
}

func TestTheIndexIsCurrent(t *testing.T) {
	index, err := Index(policies.FS)
	if err != nil {
		t.Fatal(err)
	}
	checkCurrent(t, "policies/"+IndexPath, string(index))
}

func TestTheManualIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# The list of constraints\n\nThis page is generated from [the entries](constraints.md). " +
		"`eksgate explain NAME` gives the fix and the examples of\neach, and its name links to its evidence.\n")
	for _, group := range ByTypes() {
		fmt.Fprintf(&page, "\n## `%s`\n\n| Constraint | Refused when | Level | Rule |\n|---|---|---|---|\n",
			strings.Join(group[0].Types, "`, `"))
		for _, e := range group {
			fmt.Fprintf(&page, "| [%s](%s) | %s | %s | `%s` |\n", e.ID, e.Source, e.Title, e.Level, e.Rule)
		}
	}
	checkCurrent(t, "docs/constraint-list.md", page.String())
}

func TestEveryEntryHasAnIDOfItsOwnAndALevelThatItsEvidenceCarries(t *testing.T) {
	seen := map[string]bool{}
	for _, e := range Entries() {
		if seen[e.ID] {
			t.Errorf("two entries are called %s", e.ID)
		}
		seen[e.ID] = true
		if e.Level == finding.Error && e.Error == "" && e.Rule == DefaultRule {
			t.Errorf("%s is an error with no refusal on record", e.ID)
		}
		if pages, _ := fs.Glob(policies.FS, "*/"+e.Rule+"/README.md"); len(pages) != 1 {
			t.Errorf("%s names the rule %s, which does not exist", e.ID, e.Rule)
		}
	}
}

const ownEntry = `# METADATA
# custom:
#   types: [aws_eks_capability]
#   links: {aws_eks_capability.role_arn: aws_iam_role}
package eksgate.constraints.own

# METADATA
# title: its name is odd
# custom: {attribute: capability_name, fix: rename it, source: eks/CreateCapability, bad: {}, good: {}}
odd_name contains "is odd" if input.after.capability_name == input.links.role_arn[0].after.description
`

func withOwnFile(t *testing.T, text string) fstest.MapFS {
	t.Helper()
	index, err := fs.ReadFile(policies.FS, IndexPath)
	if err != nil {
		t.Fatal(err)
	}
	return fstest.MapFS{IndexPath: {Data: index}, "constraints/own.rego": {Data: []byte(text)}}
}

func TestAnEntryCountsBeforeTheIndexIsGeneratedAndTheSameAfter(t *testing.T) {
	files := withOwnFile(t, ownEntry)
	parsed := load(files)
	if entries := parsed.entries(); len(entries) != 1 || entries[0].ID != "odd-name" ||
		entries[0].Level != finding.Warning || !slices.Contains(parsed.files[0].Words, "description") {
		t.Fatalf("got %+v and %+v", entries, parsed.files)
	}
	index, _ := Index(files) // it was just parsed
	files = maps.Clone(files)
	files[IndexPath] = &fstest.MapFile{Data: index}
	indexed := load(files)
	if diff := cmp.Diff(parsed.files, indexed.files) +
		cmp.Diff(parsed.entries(), indexed.entries(), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestAFaultyEntryIsRefusedWithItsLine(t *testing.T) {
	for want, edit := range map[string][2]string{
		"line 7: an entry needs":     {"fix: rename it, ", ""},
		"line 7: the source must be": {"eks/CreateCapability", "my memory"},
		`unknown field "fixx"`:       {"fix:", "fixx:"},
		"missing closing )":          {"fix:", "error: (, fix:"},
		`"only" must be`:             {"fix:", "only: delete, fix:"},
		"line 1: write the link":     {"aws_eks_capability.role_arn", "role_arn"},
	} {
		_, _, err := Parse(withOwnFile(t, strings.Replace(ownEntry, edit[0], edit[1], 1)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
