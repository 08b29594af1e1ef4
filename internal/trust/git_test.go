package trust_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgate/eksgate/internal/trust"
	"github.com/eksgate/eksgate/internal/trust/gittest"
)

type files = gittest.Files

const link = gittest.Link

// pullRequest returns the working directory: a checkout of a new branch, off a main that holds the files.
func pullRequest(t *testing.T, target files) gittest.Repository {
	t.Helper()
	repository := gittest.Init(t, filepath.Join(t.TempDir(), "checkout"), target)
	repository.Git("switch", "--create", "change")
	t.Chdir(repository.Dir)
	return repository
}

func openMain(t *testing.T) *trust.Revision {
	t.Helper()
	revision, err := trust.Repository{Env: gittest.Env}.Open(t.Context(), "main", "main")
	if err != nil {
		t.Fatal(err)
	}
	return revision
}

// load reads all that is at a path, as the gate reads policies.
func load(from trust.Files, root string) (files, error) {
	paths, err := from.List(root)
	loaded := files{}
	for _, path := range paths {
		text, readErr := from.Read(path, 1<<20)
		loaded[filepath.ToSlash(path)], err = string(text), errors.Join(err, readErr)
	}
	return loaded, err
}

func expect(t *testing.T, from trust.Files, root string, want files) {
	t.Helper()
	got, err := load(from, root)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("loading %s: %v\n%s", root, err, diff)
	}
}

func expectError(t *testing.T, from trust.Files, root, want string) {
	t.Helper()
	if got, err := load(from, root); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("loading %s gave %v and %v, want an error with %q", root, got, err, want)
	}
}

func expectChanges(t *testing.T, revision *trust.Revision, want ...string) {
	t.Helper()
	notes, err := revision.Changes(t.Context())
	var got []string
	for _, note := range notes {
		change, _, _ := strings.Cut(note, ",")
		got = append(got, change)
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("changes: %v\n%s", err, diff)
	}
}

func TestAPullRequestCannotChangeWhatIsRead(t *testing.T) {
	target := files{"policy/a.rego": "strict", "policy/sub/b c.rego": "strict too"}
	for name, test := range map[string]struct {
		change files
		notes  []string
	}{
		"by changing other files": {files{"main.tf": "", "policy-2/a.rego": "lax"}, nil},
		"by an edit":              {files{"policy/a.rego": "lax"}, []string{"policy/a.rego is changed here"}},
		"by an addition":          {files{"policy/z.rego": "lax"}, []string{"policy/z.rego is added here"}},
		"by a deletion": {
			files{"policy/sub": gittest.Deleted}, []string{"policy/sub/b c.rego is deleted here"},
		},
		"by attributes": {files{".gitattributes": "policy/** export-ignore -diff"}, nil},
		"by a link for a file": {
			files{"policy/a.rego": link + "../lax", "lax": "lax"}, []string{"policy/a.rego is changed here"},
		},
		"by a link out of the checkout": {
			files{"policy": link + "../outside", "../outside/a.rego": "lax"},
			[]string{"policy is added here", "policy/a.rego is deleted here", "policy/sub/b c.rego is deleted here"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pullRequest(t, target).Commit(test.change)
			revision := openMain(t)
			expect(t, revision, "policy", target)
			expectChanges(t, revision, test.notes...)
		})
	}
}

func TestEverySpellingOfAPathLeadsToTheRevision(t *testing.T) {
	repository := pullRequest(t, files{"policy/a.rego": "strict", "infra/main.tf": ""})
	repository.Commit(files{"policy/a.rego": "lax", "../alias": link + "checkout"})
	t.Chdir("infra")
	revision := openMain(t)
	for _, root := range []string{
		"../policy", "../../alias/policy", "../../checkout/infra/../policy/", repository.Dir + "/policy",
	} {
		expect(t, revision, root, files{filepath.ToSlash(filepath.Join(root, "a.rego")): "strict"})
	}
	expect(t, revision, "../policy/a.rego", files{"../policy/a.rego": "strict"})
	expectError(t, revision, "../..", "holds the whole checkout")
}

func TestTheRevisionsOwnLinksAreFollowedWithinIt(t *testing.T) {
	pullRequest(t, files{
		"ci/policy": link + "../rules", "rules/a.rego": "strict", "rules/b.rego": link + "a.rego",
		"loop": link + "loop",
	}).
		Commit(files{"rules/a.rego": "lax", "ci/policy": link + "../other"})
	revision := openMain(t)
	expect(t, revision, "ci/policy", files{"ci/policy/a.rego": "strict", "ci/policy/b.rego": "strict"})
	expectChanges(t, revision, "ci/policy is changed here", "rules/a.rego is changed here")
	expectError(t, revision, "loop", "loop of symbolic links")
}

func TestNewPathsDifferFromMissingOnes(t *testing.T) {
	repository := pullRequest(t, files{"main.tf": ""})
	repository.Commit(files{"policy/a.rego": "new", "linked": link + "policy"})
	repository.Write(files{"generated.rego": "new"})
	revision := openMain(t)
	for path, want := range map[string]error{
		"policy": trust.ErrUnmerged, "linked/a.rego": trust.ErrUnmerged,
		"polcy": fs.ErrNotExist, "main.tf/below": fs.ErrNotExist, "../nowhere": fs.ErrNotExist,
	} {
		if _, err := revision.List(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	expectError(t, revision, "generated.rego", "is not committed, so main will never have it")
	if _, err := revision.Read("generated.rego", 100); !errors.Is(err, trust.ErrUnmerged) {
		t.Errorf("reading a file that is not committed: %v", err)
	}
	expectChanges(t, revision, "linked is added here", "policy/a.rego is added here", "generated.rego is not committed")
}

func TestOtherCheckoutsAreReadFromDisk(t *testing.T) {
	pullRequest(t, files{"vendor/README": ""})
	for _, dir := range []string{"shared", "vendor/deep/shared", "../beside"} {
		gittest.Init(t, dir, files{"policy/a.rego": "shared"})
		revision := openMain(t)
		expect(t, revision, dir, files{dir + "/policy/a.rego": "shared"})
		expectChanges(t, revision)
	}
}

func TestAPullRequestCannotDisplaceAnotherCheckout(t *testing.T) {
	for name, change := range map[string]files{
		"with files":              {"vendor/shared/lax.rego": "lax"},
		"with a link":             {"vendor/shared": link + "../lax", "lax/keep": ""},
		"with a link further out": {"vendor": link + "lax", "lax/keep": ""},
	} {
		t.Run(name, func(t *testing.T) {
			pullRequest(t, nil).Commit(change)
			gittest.Init(t, "vendor/shared", files{"a.rego": "shared"})
			expectError(t, openMain(t), "vendor/shared", "is committed where another checkout")
		})
	}
}

func TestSubmodules(t *testing.T) {
	t.Run("one that replaces a folder is not read", func(t *testing.T) {
		repository := pullRequest(t, files{"policy/a.rego": "strict"})
		repository.Commit(files{"policy": gittest.Deleted})
		repository.Git("submodule", "add", gittest.Init(t, t.TempDir(), files{"a.rego": "lax"}).Dir, "policy")
		expect(t, openMain(t), "policy", files{"policy/a.rego": "strict"})
	})
	t.Run("a new one is not another checkout", func(t *testing.T) {
		pullRequest(t, nil).Git("submodule", "add",
			gittest.Init(t, t.TempDir(), files{"rules/a.rego": "lax"}).Dir, "policy")
		revision := openMain(t)
		expectError(t, revision, "policy/rules", trust.ErrUnmerged.Error())
		expectChanges(t, revision, "policy is added here")
	})
	t.Run("the revision's is read at its pinned commit", func(t *testing.T) {
		repository, shared := pullRequest(t, nil), gittest.Init(t, t.TempDir(), files{"a.rego": "strict"})
		repository.Git("submodule", "add", shared.Dir, "policy/shared")
		repository.Git("branch", "--force", "main", repository.Commit(nil))
		shared.Commit(files{"a.rego": "lax"})
		repository.Git("submodule", "update", "--remote")
		repository.Commit(nil)
		for _, root := range []string{"policy", "policy/shared/a.rego"} {
			revision := openMain(t)
			expect(t, revision, root, files{"policy/shared/a.rego": "strict"})
			expectChanges(t, revision, "policy/shared is changed here")
		}
		repository.Git("submodule", "deinit", "--all")
		expectError(t, openMain(t), "policy", "Check out submodules")
	})
}

func TestReadRefusesFoldersAndLargeFiles(t *testing.T) {
	pullRequest(t, files{"policy/a.rego": "12345"})
	revision := openMain(t)
	for path, want := range map[string]string{"policy": "is a folder", "policy/a.rego": "larger than the limit"} {
		if _, err := revision.Read(path, 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestOpenRefusesWhatIsNoRevision(t *testing.T) {
	pullRequest(t, nil)
	for _, revision := range []string{"", "mian", "--all"} {
		if _, err := (trust.Repository{}).Open(t.Context(), revision, revision); err == nil ||
			!strings.Contains(err.Error(), "has no revision") {
			t.Errorf("%q: got %v", revision, err)
		}
	}
	if _, err := (trust.Repository{Dir: t.TempDir()}).Open(t.Context(), "main", "main"); err == nil ||
		!strings.Contains(err.Error(), "without a Git checkout") {
		t.Errorf("outside a checkout: got %v", err)
	}
}

func TestFetchKeepsACloneAsDeepAsItWas(t *testing.T) {
	origin := pullRequest(t, nil)
	origin.Git("branch", "--force", "main", origin.Commit(files{"a": ""}))
	origin.Commit(files{"b": ""})
	shallow, full := origin.Checkout(t.TempDir(), "change"), origin.Checkout(t.TempDir(), "change")
	full.Git("fetch", "--unshallow")
	for clone, depth := range map[gittest.Repository]string{shallow: "1", full: "2"} {
		commit, err := trust.Repository{Dir: clone.Dir, Env: gittest.Env}.Fetch(t.Context(), "origin",
			"refs/heads/main")
		if err != nil || commit != origin.Git("rev-parse", "main") {
			t.Fatalf("fetched %q: %v", commit, err)
		}
		if got := clone.Git("rev-list", "--count", commit); got != depth {
			t.Errorf("main has %s commits in the clone, want %s", got, depth)
		}
	}
}
