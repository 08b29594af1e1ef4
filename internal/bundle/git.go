package bundle

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/eksgate/eksgate/internal/trust"
)

// folder is a folder at one commit of a repository.
type folder struct{ remote, path, commit string }

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

func parseGit(text string) (source, error) {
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
		return nil, fmt.Errorf("it is not pinned. Write it as git::%s?ref=COMMIT, with all 40 digits. git ls-remote %s lists them", place, f.remote)
	}
	if _, _, err := admitted(f.path); err != nil {
		return nil, fmt.Errorf("the folder %q leaves the repository", f.path)
	}
	return f, nil
}

// fetch checks nothing out, so no hook, filter or link of the repository is ever used. Git checks the commit's ID.
func (f folder) fetch(ctx context.Context) (files, error) {
	dir, err := os.MkdirTemp("", "eksgate-bundle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	git := trust.Repository{Dir: dir, Env: []string{"GIT_DIR=" + dir, "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh"}}
	if _, err := git.Run(ctx, "init", "--quiet", "--bare"); err != nil {
		return nil, err
	}
	if _, err := git.Run(ctx, "fetch", "--quiet", "--depth=1", "--", f.remote, f.commit); err != nil {
		// Some servers hand out only what a branch or tag names.
		if _, err := git.Run(ctx, "fetch", "--quiet", "--tags", "--", f.remote, "+refs/heads/*:refs/heads/*"); err != nil {
			return nil, fmt.Errorf("%w. Check the URL, and Git's credentials for it", err)
		}
	}
	listing, err := git.Run(ctx, "ls-tree", "-r", "-l", "-z", f.commit+":"+f.path)
	if err != nil {
		return nil, errors.New("the repository has no such commit, or the commit no such folder")
	}
	objects, err := wantedObjects(string(listing))
	if err != nil {
		return nil, err
	}
	found := files{}
	for name, object := range objects {
		if found[name], err = git.Run(ctx, "cat-file", "blob", object); err != nil {
			return nil, err
		}
	}
	return found, nil
}

var treeEntry = regexp.MustCompile(`(?s)^(\d+) blob (\w+) +(\d+)\t(.+)$`)

func wantedObjects(listing string) (map[string]string, error) {
	const link = "120000"
	objects, room := map[string]string{}, maxSize
	for record := range strings.SplitSeq(listing, "\x00") {
		entry := treeEntry.FindStringSubmatch(record)
		if entry == nil {
			continue
		}
		name, isWanted, err := admitted(entry[4])
		size, sizeErr := strconv.Atoi(entry[3])
		switch {
		case err != nil:
			return nil, err
		case !isWanted:
			continue
		case entry[1] == link:
			return nil, fmt.Errorf("its file %q is a link, which may leave the folder", name)
		case sizeErr != nil || size > room || len(objects) >= maxFiles:
			return nil, errTooLarge
		}
		objects[name], room = entry[2], room-size
	}
	return objects, nil
}
