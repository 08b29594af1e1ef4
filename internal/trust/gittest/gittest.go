// Package gittest makes real Git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Env keeps the machine's own Git settings out of a test.
var Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}

// Files holds contents by path. Deleted removes a path, and a content that starts with Link makes a symbolic link.
type Files map[string]string

// The special contents.
const (
	Deleted = "\x00deleted"
	Link    = "\x00link:"
)

// Repository is a checkout that fails its test on any error.
type Repository struct {
	t   testing.TB
	Dir string
}

// Init makes a repository whose branch main holds the files.
func Init(t testing.TB, dir string, files Files) Repository {
	t.Helper()
	r := Repository{t, dir}
	r.must(os.MkdirAll(dir, 0o755))
	r.Git("init", "--initial-branch=main")
	r.Commit(files)
	return r
}

// Checkout fills a folder with the tip of one branch and nothing else, as CI systems do.
func (r Repository) Checkout(dir, branch string) Repository {
	r.t.Helper()
	r.Git("clone", "--depth=1", "--branch", branch, "file://"+filepath.ToSlash(r.Dir), dir)
	return Repository{r.t, dir}
}

// Git runs a command, and returns what it printed.
func (r Repository) Git(args ...string) string {
	r.t.Helper()
	settings := []string{
		"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always",
	}
	command := exec.CommandContext(r.t.Context(), "git", append(settings, args...)...)
	command.Dir, command.Env = r.Dir, append([]string{"PATH=" + os.Getenv("PATH")}, Env...)
	out, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit writes the files, commits everything, and returns the commit's ID.
func (r Repository) Commit(files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message=change")
	return r.Git("rev-parse", "HEAD")
}

// Write replaces whatever is at each path.
func (r Repository) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		r.must(os.RemoveAll(path))
		r.must(os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(content, Link); ok {
			r.must(os.Symlink(target, path))
		} else if content != Deleted {
			r.must(os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

func (r Repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
