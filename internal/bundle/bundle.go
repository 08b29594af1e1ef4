// Package bundle fetches shared policies from a registry or from Git. A bundle is pinned, so it never changes, and
// a second run reads it from the cache.
package bundle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/support/suggest"
)

const fetchTimeout = 2 * time.Minute

// Bundle is a folder of policies and data.
type Bundle struct {
	// Root stands for its folder in paths and messages.
	Root string
	// Notes says what of it is not loaded, or may not be.
	Notes []string
	files files
}

// source is a pinned place to fetch from.
type source interface {
	fetch(context.Context) (contents, error)
}

// unreachableError is a failure to get a bundle, as opposed to a fault in it.
type unreachableError struct{ error }

func parse(reference string) (source, error) {
	if strings.HasPrefix(reference, "oci://") {
		if userOf(reference) != "" {
			return nil, errors.New("its address holds credentials. Take them out, and sign in with docker login")
		}
		return parseOCI(strings.TrimPrefix(shown(reference), "oci://"))
	}
	if rest, ok := strings.CutPrefix(reference, "git::"); ok {
		return parseGit(rest)
	}
	return nil, errors.New("write it as oci://HOST/NAME@sha256:DIGEST, or as git::URL//FOLDER?ref=COMMIT")
}

// Open returns a bundle, from the cache if that has it intact.
func Open(ctx context.Context, reference string) (*Bundle, error) {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(reference)))
	found, isPartial, err := load(ctx, reference, id)
	if err != nil {
		cause := withoutCredentials(err.Error(), reference)
		return nil, fmt.Errorf("cannot use the bundle %s: %s", shown(reference), cause)
	}
	opened := &Bundle{Root: "bundle-" + id[:8], files: found.Files}
	note := func(text string) { opened.Notes = append(opened.Notes, "the bundle "+shown(reference)+" "+text) }
	if len(found.PassedOver) > 0 {
		note("has hidden policies or archives, which are not loaded: " + suggest.Abridged(found.PassedOver))
	}
	if isPartial {
		note("cannot be fetched, so the copy that an older eksgate cached is used. " +
			"That copy lacks any linked, submodule or packed folder")
	}
	return opened, nil
}

// load falls back on a copy in the first cache format, which may be partial, only if the bundle cannot be reached.
func load(ctx context.Context, reference, id string) (found contents, isPartial bool, err error) {
	from, err := parse(reference)
	if err != nil {
		return found, false, err
	}
	if readCache(id, currentFormat, &found) {
		return found, false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	found, err = from.fetch(ctx)
	_, isUnreachable := errors.AsType[unreachableError](err)
	if isUnreachable && readCache(id, firstFormat, &found.Files) {
		return found, true, nil
	}
	if err != nil {
		return found, false, err
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(found.Files)), isPolicy) {
		return found, false, errors.New("it holds no .rego file")
	}
	writeCache(id, found)
	return found, false, nil
}
