//go:build unix

package code

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestANamedPipeIsNeverOpened(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"x.tf", unitFile, ".terraform/environment", ".terraform/modules/modules.json"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := syscall.Mkfifo(path, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("TF_WORKSPACE", "")
	tree := Reopen(Root{Dir: dir, Unit: dir})
	if tree.Module(nil) != nil || !strings.Contains(strings.Join(tree.Notes, ""), "x.tf: it is not a regular file") {
		t.Errorf("the notes are %q", tree.Notes)
	}
	if got := tree.SelectedWorkspace(); got != "default" {
		t.Errorf("the workspace is %q", got)
	}
}
