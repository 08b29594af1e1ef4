package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
)

// reportOf puts a text wherever a plan, a policy or a comment can put one.
func reportOf(text string) *Report {
	at := &finding.Location{File: text, Line: 3, Text: text, End: len(text)}
	f := finding.Finding{
		Rule: "a-rule", Severity: finding.Error, Message: text, Fix: text, HCL: text, Recovery: text, Plan: text,
		Address: text, Cluster: text,
		Principal: text, Location: at, Also: []string{text},
		Chain: []finding.Step{{Text: text, Location: at}, {Text: text, Plan: "other"}}, Reason: text, AcceptedBy: text,
	}
	f.Identify()
	warning, note := f, f
	warning.Severity = finding.Warning
	warning.Existing = true
	note.Severity = finding.Note
	note.Chain = nil
	note.Location = nil
	r := &Report{
		Findings: []finding.Finding{f, warning, note}, Waived: []finding.Finding{f}, Plans: []string{text, "other"},
		Problems: []string{text}, Notes: []string{text},
		Access: []eks.AccessRow{{
			Cluster: text, Principal: text, Before: eks.Admin, After: eks.NoAccess, BeforeVia: eks.ViaEntry,
			AfterVia: eks.NoRoute,
		}, {
			Cluster: text, Principal: text, Before: eks.Limited, After: eks.Limited, Gains: true,
			RightsAfter: []eks.Right{
				{Role: text, Scope: text, Via: "group " + text, Gains: []string{text}, Loses: []string{text}},
			},
		}},
		Workloads: []eks.WorkloadRow{
			{Cluster: text, Namespace: text, ServiceAccount: text, Before: text, After: "none", Obstacle: text},
		},
	}
	r.Conclude()
	return r
}

func written(t *testing.T, r *Report, name string) string {
	t.Helper()
	var out bytes.Buffer
	for _, format := range Formats {
		if format.Name == name {
			if err := format.Write(&out, r); err != nil {
				t.Fatal(err)
			}
		}
	}
	return out.String()
}

var (
	pieces = []string{
		"`", "``", "```", "\n", "\r", " ", "  ", "|", `\`, "<img src=x>", "</details>", "[a](https://b)", "![](b)",
		"@someone", "#12", "https://example.com",
		"www.example.com", "\x1b[2J", "::error::", "##[error]", "]]>", "**", "~~", "&lt;", "\u202e", "\x00", "word",
		"é", ",", ".", ")", "-", "1.", "\xff",
	}
	liveInLog = regexp.MustCompile(`(?m)^\s*::|##\[|[\x00-\x09\x0b-\x1f\x{202e}]`)
	inCode    = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	liveInWeb = regexp.MustCompile(`<(img|a|del|em|h[124])\b|@\w|#\d`)
)

func TestHostileTextStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	for range 1500 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		r := reportOf(text)
		for _, format := range []string{"text", "markdown", "junit"} {
			if found := liveInLog.FindString(written(t, r, format)); found != "" {
				t.Fatalf("%q as %s leaves %q", text, format, found)
			}
		}
		var page bytes.Buffer
		if err := markdown.Convert([]byte(written(t, r, "markdown")), &page); err != nil {
			t.Fatal(err)
		}
		outside := inCode.ReplaceAllString(page.String(), "")
		if liveInWeb.MatchString(outside) || strings.Count(outside, "</details>") != 3 ||
			!strings.Contains(outside, "<td><strong>none</strong></td>") {
			t.Fatalf("%q renders as\n%s", text, &page)
		}
	}
}

// sarifSchema takes OASIS's schema from the library that embeds it. The library itself validates only its own encoding.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}",
		reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(code[bytes.IndexByte(code, '`')+
		1 : bytes.LastIndexByte(code, '`')]))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := errors.Join(err, compiler.AddResource("sarif.json", document)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	for _, r := range []*Report{reportOf("plans/a b[0].json"), {}} {
		text := written(t, r, "sarif")
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err := errors.Join(err, schema.Validate(log)); err != nil ||
			strings.Count(text, `"ruleId"`) != len(r.Findings)+len(r.Waived) {
			t.Errorf("%v in\n%s", err, text)
		}
	}
}

func TestJUnitFailsOnlyWhatBlocks(t *testing.T) {
	var suites struct {
		Suite junitSuite `xml:"testsuite"`
	}
	document := written(t, reportOf("]]> & <x>"), "junit")
	if err := xml.Unmarshal([]byte(document), &suites); err != nil {
		t.Fatal(err)
	}
	if s := suites.Suite; s.Tests != 6 || len(s.Cases) != 6 || s.Failures != 1 || s.Errors != 1 || s.Skipped != 1 {
		t.Errorf("wrong counts in\n%s", document)
	}
}

func TestMarkdownDropsErrorsLast(t *testing.T) {
	r := &Report{}
	for n := range 300 {
		for _, severity := range []finding.Severity{finding.Error, finding.Warning, finding.Note} {
			r.Findings = append(r.Findings, finding.Finding{
				Rule: "a-rule", Severity: severity, Message: fmt.Sprint("number ", n), Fix: strings.Repeat("word ", 20),
			})
		}
	}
	r.Conclude()
	for limit := 1000; limit < 160_000; limit += 7919 {
		text := Markdown(r, MarkdownOptions{Limit: limit, Acceptable: true})
		errs := strings.Count(text, "**Error")
		warnings := strings.Count(text, "**Warning")
		notes := strings.Count(text, "**Note")
		if len(text) > limit || errs == 0 || errs < 300 && warnings > 0 || warnings < 300 && notes > 0 ||
			notes < 300 != strings.Contains(text, "did not fit") {
			t.Errorf("within %d: %d bytes, %d errors, %d warnings, %d notes", limit, len(text), errs, warnings, notes)
		}
	}
}

func TestColourIsOnlyDecoration(t *testing.T) {
	var coloured bytes.Buffer
	if err := WriteText(&coloured, reportOf("word"), true); err != nil {
		t.Fatal(err)
	}
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured.String(),
		""); plain == coloured.String() || plain != written(t, reportOf("word"), "text") {
		t.Errorf("in colour:\n%s", &coloured)
	}
}
