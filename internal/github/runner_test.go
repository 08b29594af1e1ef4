package github

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAnAnnotationStaysOneCommand(t *testing.T) {
	var log strings.Builder
	Runner{Log: &log}.annotate(annotation{
		level: "error", title: "a::b", file: "x,line=9.tf", line: 3, message: "100%0A\r\n::stop-commands::x",
	})
	if want := "::error file=x%2Cline=9.tf,line=3,title=a%3A%3Ab::100%250A%0D%0A::stop-commands::x\n"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}

func TestAnOutputCannotSetAnother(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	if err := (Runner{Getenv: func(string) string { return path }}).setOutput("dir", "a\nverdict=pass"); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	if match := regexp.MustCompile(`^dir<<(\w+)\na\nverdict=pass\n(\w+)\n$`).FindStringSubmatch(
		string(text)); match == nil || match[1] != match[2] {
		t.Errorf("got %q", text)
	}
}
