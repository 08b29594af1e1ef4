// Package bundle fetches shared policies from a registry or from Git. A bundle is pinned, so it never changes, and
// a second run reads it from the cache.
package bundle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The limits on one bundle.
const (
	maxSize      = 32 << 20
	maxFiles     = 2000
	fetchTimeout = 2 * time.Minute
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB and %d files", maxSize>>20, maxFiles)

// Bundle is a folder of policies and data.
type Bundle struct {
	// Root stands for its folder in paths and messages.
	Root  string
	files files
}

// files holds texts by their paths, which have forward slashes.
type files map[string][]byte

// source is a pinned place to fetch from.
type source interface {
	fetch(context.Context) (files, error)
}

func parse(reference string) (source, error) {
	if rest, ok := strings.CutPrefix(reference, "oci://"); ok {
		return parseOCI(rest)
	}
	if rest, ok := strings.CutPrefix(reference, "git::"); ok {
		return parseGit(rest)
	}
	return nil, errors.New("write it as oci://HOST/NAME@sha256:DIGEST, or as git::URL//FOLDER?ref=COMMIT")
}

// Open returns a bundle, from the cache if that has it intact.
func Open(ctx context.Context, reference string) (*Bundle, error) {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(reference)))
	found, err := load(ctx, reference, id)
	if err != nil {
		return nil, fmt.Errorf("cannot use the bundle %s: %s", withoutCredentials(reference), withoutCredentials(err.Error()))
	}
	return &Bundle{Root: "bundle-" + id[:8], files: found}, nil
}

func load(ctx context.Context, reference, id string) (files, error) {
	from, err := parse(reference)
	if err != nil {
		return nil, err
	}
	if cached := readCache(id); cached != nil {
		return cached, nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	found, err := from.fetch(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(found)), func(name string) bool { return path.Ext(name) == ".rego" }) {
		return nil, errors.New("it holds no .rego file")
	}
	writeCache(id, found)
	return found, nil
}

var userInURL = regexp.MustCompile(`://[^/@\s]*:[^/@\s]*@`)

func withoutCredentials(text string) string { return userInURL.ReplaceAllString(text, "://") }

// admitted returns a file's path within the bundle, and whether it is a policy or data.
func admitted(name string) (clean string, isWanted bool, err error) {
	if clean = path.Clean(name); !fs.ValidPath(clean) || strings.ContainsAny(name, `\:`) {
		return "", false, fmt.Errorf("its file %q leaves the folder", name)
	}
	isHidden := strings.HasPrefix(clean, ".") || strings.Contains(clean, "/.")
	return clean, !isHidden && slices.Contains([]string{".rego", ".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(clean))), nil
}
