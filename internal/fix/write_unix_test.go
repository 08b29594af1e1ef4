//go:build unix

package fix

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// revised writes files that hold "a = 1" and some padding, and returns the revisions that make that "a = 2".
func revised(t *testing.T, paddings ...int) (dir string, revisions []Revision) {
	t.Helper()
	dir = t.TempDir()
	var splices []Splice
	for i, padding := range paddings {
		path := filepath.Join(dir, string(rune('a'+i))+".tf")
		text := []byte("locals {\n  a = 1\n}\n" + "# " + strings.Repeat("x", padding) + "\n")
		if err := os.WriteFile(path, text, 0o644); err != nil {
			t.Fatal(err)
		}
		at := strings.Index(string(text), "1")
		splices = append(splices, Splice{File: NewFile(path, text), Start: at, End: at + 1, Text: "2"})
	}
	revisions, err := Apply(splices)
	if err != nil {
		t.Fatal(err)
	}
	return dir, revisions
}

func TestNoFileChangesIfOneCannotBeWritten(t *testing.T) {
	const room = 1 << 20 // enough for the test's own log
	dir, revisions := revised(t, 0, room)
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	failure := Write(revisions)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if failure == nil || !strings.Contains(failure.Error(), "b.tf") {
		t.Errorf("the error is %v", failure)
	}
	for _, r := range revisions {
		if now, _ := os.ReadFile(r.Path); string(now) != string(r.Text) {
			t.Errorf("%s has changed", r.Path)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != len(revisions) {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAWrittenFileCanBeRestored(t *testing.T) {
	_, revisions := revised(t, 0)
	if err := Write(revisions); err != nil {
		t.Fatal(err)
	}
	err := restore(revisions)
	if now, _ := os.ReadFile(revisions[0].Path); err != nil || string(now) != string(revisions[0].Text) {
		t.Errorf("got %v and %s", err, now)
	}
}

func TestAFileKeepsItsOwner(t *testing.T) {
	const user, group = 1001, 1002
	_, revisions := revised(t, 0)
	if os.Chown(revisions[0].Path, user, group) != nil {
		t.Skip("only root can give a file away")
	}
	if err := Write(revisions); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(revisions[0].Path, &stat); err != nil || stat.Uid != user || stat.Gid != group {
		t.Errorf("got %v and %d:%d", err, stat.Uid, stat.Gid)
	}
}
