package trust

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ErrUnmerged marks a path that the workspace has and the trusted revision does not. It counts only after the merge.
var ErrUnmerged = errors.New("not in the trusted revision")

// errUntracked marks such a path that Git does not know either.
var errUntracked = fmt.Errorf("%w, nor in any commit", ErrUnmerged)

// Revision reads a checkout's files as they are in one commit, and all other files from disk.
//
// The workspace is the pull request's to shape, so a path is followed through the commit's own folders,
// links and submodules. It is not safe for concurrent use.
type Revision struct {
	// repository's Dir is the root of the checkout.
	repository   Repository
	name, commit string
	// entries is the commit's tree, by slash-separated path from the root.
	entries map[string]entry
	// consulted holds the paths whose changes are worth a note.
	consulted map[string]bool
}

type entry struct {
	mode, id string
	// repository holds the object: the checkout's, or a submodule's.
	repository Repository
}

// Git's modes for what is no plain file.
const (
	folder    = "040000"
	symlink   = "120000"
	submodule = "160000"
)

// Open reads the tree of a revision that the repository has. Messages call it by name.
func (r Repository) Open(ctx context.Context, revision, name string) (*Revision, error) {
	root, err := r.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("cannot read the config and policies of %s without a Git checkout: %w", name, err)
	}
	r.Dir = filepath.FromSlash(root)
	commit, err := r.commit(ctx, revision)
	if err != nil {
		return nil, fmt.Errorf(
			"this checkout has no revision %q. Check the name, and fetch it first if the clone is shallow", name)
	}
	opened := &Revision{
		repository: r, name: name, commit: commit, entries: map[string]entry{}, consulted: map[string]bool{},
	}
	return opened, opened.graft(ctx, ".", r, commit)
}

// graft adds a commit's tree at a path.
func (r *Revision) graft(ctx context.Context, at string, repository Repository, commit string) error {
	records, err := repository.records(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	r.entries[at] = entry{mode: folder}
	for _, record := range records {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // mode, type, ID
		r.entries[path.Join(at, name)] = entry{fields[0], fields[2], repository}
	}
	return nil
}

// enter grafts a submodule at the commit that the revision pins, whatever is checked out there.
func (r *Revision) enter(name string) error {
	inner := Repository{
		Dir: r.repository.Dir, Env: append(slices.Clip(r.repository.Env), "GIT_DIR="+r.onDisk(name+"/.git")),
	}
	if pinned := r.entries[name].id; r.graft(context.Background(), name, inner, pinned) != nil {
		return fmt.Errorf("%s pins the submodule %s at %.12s, which this checkout lacks. Check out submodules with "+
			"their history", r.name, name, pinned)
	}
	return nil
}

func (r *Revision) onDisk(name string) string {
	return filepath.Join(r.repository.Dir, filepath.FromSlash(name))
}

// Read implements Files.
func (r *Revision) Read(file string, limit int64) ([]byte, error) {
	at, err := r.find(file)
	if err != nil {
		return nil, err
	}
	if at.disk != "" {
		return Workspace{}.Read(at.disk, limit)
	}
	found := r.entries[at.name]
	if found.mode == folder {
		return nil, fmt.Errorf("%s is a folder in %s. Name a file", file, r.name)
	}
	text, err := found.content()
	if int64(len(text)) > limit {
		return nil, tooLarge(file, limit)
	}
	return text, err
}

func (e entry) content() ([]byte, error) {
	return e.repository.Run(context.Background(), "cat-file", "blob", e.id)
}

// List implements Files.
func (r *Revision) List(root string) ([]string, error) {
	at, err := r.find(root)
	if errors.Is(err, errUntracked) { // no merge will bring it, so its policies would be skipped for good
		return nil, fmt.Errorf(
			"%s is not committed, so %s will never have it. Commit it, or put it outside the checkout", root, r.name)
	} else if err != nil {
		return nil, err
	}
	if at.disk == "" {
		return r.listTree(at.name, root)
	}
	if physical, err := filepath.EvalSymlinks(at.disk); err == nil && contains(physical, r.repository.Dir) {
		return nil, fmt.Errorf("%s holds the whole checkout. Name a folder inside the checkout, or beside it", root)
	}
	files, err := Workspace{}.List(at.disk)
	for i, file := range files {
		files[i] = filepath.Join(root, strings.TrimPrefix(file, at.disk))
	}
	return files, err
}

// listTree lists the files at or below a path of the revision, which the user spells as root.
func (r *Revision) listTree(dir, root string) ([]string, error) {
	var files []string
	for name, found := range r.entries {
		switch {
		case found.mode == folder || !contains(dir, name):
		case found.mode == submodule:
			if err := r.enter(name); err != nil {
				return nil, err
			}
			return r.listTree(dir, root)
		default:
			below, _ := filepath.Rel(dir, name) // dir contains it
			files = append(files, filepath.Join(root, below))
		}
	}
	slices.Sort(files)
	return files, nil
}

// Changes describes how the workspace differs from the revision, in the paths that were asked for.
func (r *Revision) Changes(ctx context.Context) ([]string, error) {
	if len(r.consulted) == 0 {
		return nil, nil
	}
	paths := outermost(r.consulted)
	changed, diffErr := r.repository.records(ctx,
		append([]string{"diff", "--name-status", "--no-renames", "-z", r.commit, "--"}, paths...)...)
	untracked, listErr := r.repository.records(ctx, append([]string{"ls-files", "--others", "-z", "--"}, paths...)...)
	if err := errors.Join(diffErr, listErr); err != nil {
		return nil, fmt.Errorf("cannot compare the config and policies with %s: %w", r.name, err)
	}
	var notes []string
	for change := range slices.Chunk(changed, 2) {
		verb := cmp.Or(map[string]string{"A": "added", "D": "deleted"}[change[0]], "changed")
		notes = append(notes,
			fmt.Sprintf("%s is %s here, which counts only after the merge into %s", change[1], verb, r.name))
	}
	for _, name := range untracked {
		notes = append(notes, fmt.Sprintf("%s is not committed, and counts only after the merge into %s", name, r.name))
	}
	return notes, nil
}

// outermost drops the paths that lie in another of them, to keep a command line short.
func outermost(paths map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(paths)), func(name string) bool {
		for name != "." {
			name = path.Dir(name)
			if paths[name] {
				return true
			}
		}
		return false
	})
}
