package log

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func realLog(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../testdata/plans/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func eachLine(text string, rewrite func(n int, line string) string) string {
	var out strings.Builder
	for n, line := range strings.Split(text, "\n") {
		out.WriteString(rewrite(n, line) + "\n")
	}
	return out.String()
}

func TestEveryFormOfOneErrorReadsAlike(t *testing.T) {
	coloured := realLog(t, "manifest-planned-with-new-cluster/plan.log")
	boxed := colour.ReplaceAllString(coloured, "")
	plain := strings.NewReplacer("│ ", "", "╷", "", "╵", "").Replace(boxed)
	forms := map[string]string{
		"coloured": coloured, "boxed": boxed, "plain": plain,
		"-json":   realLog(t, "manifest-planned-with-new-cluster/plan.jsonl"),
		"copied":  strings.NewReplacer("\n", "\r", " ", "\u00a0").Replace(boxed),
		"CRLF":    strings.ReplaceAll(plain, "\n", "\r\n"),
		"wrapped": strings.Replace(boxed, "construct REST", "construct\n│ REST", 1),
		"twice":   boxed + boxed + "Error: Process completed with exit code 1.\n",
	}
	for style, text := range map[string]string{"boxed": boxed, "plain": plain} {
		for name, prefix := range map[string]string{
			"Terragrunt": "08:04:%02d.979 STDERR [prod/eks] terraform: ", "GitHub": "2026-01-06T08:04:%02d.1234567Z ",
			"gh run view": "plan\tRun terraform\t2026-01-06T08:04:%02d.1Z ", "Jenkins": "[2026-01-06T08:04:%02d.123Z] ",
			"Compose": "terraform-%d  | ",
		} {
			forms[name+", "+style] = eachLine(text, func(n int, line string) string {
				return fmt.Sprintf(prefix, n%60) + line
			})
		}
		forms["interleaved, "+style] = eachLine(text, func(_ int, line string) string {
			return "[eks] " + line + "\n[vpc] aws_vpc.main: Refreshing state..."
		})
		forms["Terragrunt JSON, "+style] = eachLine(text, func(_ int, line string) string {
			record, _ := json.Marshal(map[string]string{"level": "stderr", "msg": line + "\n"})
			return string(record)
		})
	}
	want := []Diagnostic{{
		Summary: "Failed to construct REST client", Detail: "cannot create REST client: no client config",
		Address: "kubernetes_manifest.critical", File: "apps.tf", Line: 1,
	}}
	for name, text := range forms {
		want[0].File = map[bool]string{true: "prod/eks/apps.tf", false: "apps.tf"}[strings.HasPrefix(name,
			"Terragrunt,")]
		if diff := cmp.Diff(want, Parse(text).Errors); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestTextThatOnlyMentionsAnError(t *testing.T) {
	log := Parse("  + resource \"a\" \"b\" {\n      + text = \"Error: none\"\n      + script = <<-EOT\n            " +
		"Error: none\n        EOT\n" +
		"╷\n│ Warning: Deprecated\n│ \n│ Error: will be one in a later release\n╵\nPlan: 1 to add, 0 to " +
		"change, 0 to destroy.\n")
	if len(log.Errors) > 0 || !log.Finished {
		t.Errorf("%+v", log)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{
		"helm2-data-source-version-bump/plan.log", "helm2-data-source-version-bump/plan.jsonl",
		"entry-declared-twice/apply.log",
	} {
		text := realLog(f, name)
		f.Add(text[max(0, len(text)-900):])
	}
	f.Add("\xff(1] Error: x\n\xff(2] y\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range Parse(text).Errors {
			if strings.ContainsAny(d.Summary+d.Detail, "\r\n") {
				t.Errorf("white space is not folded: %+v", d)
			}
		}
		if len(Parse(text+"\n╵\n╷\n│ Error: the last one\n╵\n").Errors) == 0 {
			t.Error("what came before hid an error")
		}
	})
}
