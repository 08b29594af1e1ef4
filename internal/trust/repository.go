package trust

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// gitTimeout bounds one command. In a partial clone, even a read may go to the network.
const gitTimeout = 2 * time.Minute

// Repository is a Git checkout, driven through the git program so that the checkout's own settings apply.
type Repository struct {
	// Dir is any folder of the checkout.
	Dir string
	// Env is added to git's environment. Credentials go here, where no list of processes shows them.
	Env []string
}

// Origin returns the URL that the checkout was cloned from, or "".
func (r Repository) Origin(ctx context.Context) string {
	url, _ := r.line(ctx, "config", "--get", "remote.origin.url") // fails when there is none
	return url
}

// Fetch brings a branch, tag or commit from a remote, and returns the commit's ID. It moves no local branch.
func (r Repository) Fetch(ctx context.Context, remote, ref string) (string, error) {
	shallow, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if shallow == "true" { // a depth would cut a full clone's history, which later steps may need
		args = append(args, "--depth=1")
	}
	if _, err := r.Run(ctx, append(args, "--", remote, ref)...); err != nil {
		return "", err
	}
	return r.commit(ctx, "FETCH_HEAD")
}

func (r Repository) commit(ctx context.Context, revision string) (string, error) {
	return r.line(ctx, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
}

func (r Repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimSpace(string(out)), err
}

// records runs a command that was given -z.
func (r Repository) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}

// Run runs git, and returns what it prints.
func (r Repository) Run(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, gitTimeout, errors.New("git took too long"))
	defer cancel()
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = r.Dir
	command.Env = append(append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1"), r.Env...)
	command.WaitDelay = time.Second // git's helpers outlive it, and hold the pipes
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said, _, _ := bytes.Cut(bytes.TrimSpace(exit.Stderr), []byte("\n"))
		err = cmp.Or(context.Cause(ctx),
			fmt.Errorf("git: %s", cmp.Or(strings.TrimRight(string(said), ".\r"), exit.String())))
	}
	return out, err
}
