package bundle

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/eksgate/eksgate/internal/trust"
)

// folder is a folder at one commit of a repository.
type folder struct{ remote, path, commit string }

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

func parseGit(text string) (source, error) {
	if strings.ContainsAny(userOf(text), "/?#") {
		return nil,
			errors.New("its address has a /, ? or # before an @. In a password, write those as %2F, %3F and %23")
	}
	place, query, _ := strings.Cut(text, "?")
	options, _ := url.ParseQuery(query) // what does not parse has no ref
	f := folder{remote: place, commit: strings.ToLower(options.Get("ref"))}
	start := 0
	if scheme := strings.Index(place, "://"); scheme >= 0 {
		start = scheme + len("://") + 1
	}
	if i := strings.Index(place[min(start, len(place)):], "//"); i >= 0 {
		f.remote, f.path = place[:start+i], strings.Trim(place[start+i:], "/")
	}
	if !commitID.MatchString(f.commit) {
		return nil, fmt.Errorf("it is not pinned. Write it as git::%s?ref=COMMIT, with all 40 digits. "+
			"git ls-remote %s lists them", place, f.remote)
	}
	if _, err := cleaned(f.path); err != nil {
		return nil, fmt.Errorf("the folder %q leaves the repository", f.path)
	}
	return f, nil
}

// fetch checks nothing out, so no hook, filter or link of the repository is ever used. Git checks the commit's ID.
func (f folder) fetch(ctx context.Context) (contents, error) {
	dir, err := os.MkdirTemp("", "eksgate-bundle-")
	if err != nil {
		return contents{}, unreachableError{err}
	}
	defer os.RemoveAll(dir)
	git := trust.Repository{Dir: dir, Env: []string{"GIT_DIR=" + dir, "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh"}}
	if _, err := git.Run(ctx, "init", "--quiet", "--bare"); err != nil {
		return contents{}, unreachableError{err}
	}
	if _, err := git.Run(ctx, "fetch", "--quiet", "--depth=1", "--", f.remote, f.commit); err != nil {
		// Some servers hand out only what a branch or tag names.
		if _, err := git.Run(ctx, "fetch", "--quiet", "--tags", "--", f.remote,
			"+refs/heads/*:refs/heads/*"); err != nil {
			return contents{}, unreachableError{fmt.Errorf("%w. Check the URL, and Git's credentials for it", err)}
		}
	}
	return f.read(ctx, git)
}

// The modes of the entries of a tree that are no plain files.
const linkMode, submoduleMode = "120000", "160000"

const howToInclude = "Put its files in its place, or remove it and name them as a bundle of their own"

var treeEntry = regexp.MustCompile(`(\d+) \w+ (\w+) +(\S+)\t([^\x00]+)\x00`)

func (f folder) read(ctx context.Context, git trust.Repository) (contents, error) {
	listing, err := git.Run(ctx, "ls-tree", "-r", "-l", "-z", f.commit+":"+f.path)
	if err != nil {
		return contents{}, errors.New("the repository has no such commit, or the commit no such folder")
	}
	found, taken := contents{Files: files{}}, room{}
	for _, entry := range treeEntry.FindAllStringSubmatch(string(listing), -1) {
		mode, object := entry[1], entry[2]
		name, err := cleaned(entry[4])
		switch {
		case err != nil:
			return contents{}, err
		case isHidden(name):
		case mode == submoduleMode:
			return contents{}, fmt.Errorf("%q is a submodule. %s", name, howToInclude)
		case mode == linkMode && (isLoadable(name) || !f.linksToFile(ctx, git, name, object)):
			return contents{}, fmt.Errorf("%q is a link, which may leave the folder. %s", name, howToInclude)
		}
		if !found.admit(name, isHidden(name)) {
			continue
		}
		size, err := strconv.ParseInt(entry[3], 10, 64)
		if err != nil || taken.take(size) != nil {
			return contents{}, errTooLarge
		}
		if found.Files[name], err = git.Run(ctx, "cat-file", "blob", object); err != nil {
			return contents{}, err
		}
	}
	return found, nil
}

// linksToFile reports whether a link leads straight to a plain file, such as a licence, and so hides no folder.
func (f folder) linksToFile(ctx context.Context, git trust.Repository, name, object string) bool {
	const plainFileModes = "100"
	text, err := git.Run(ctx, "cat-file", "blob", object)
	target := path.Join(f.path, path.Dir(name), string(text))
	if err != nil || target == "." || path.IsAbs(string(text)) {
		return false
	}
	entry, err := git.Run(ctx, "ls-tree", f.commit, "--", target)
	return err == nil && strings.HasPrefix(string(entry), plainFileModes)
}
