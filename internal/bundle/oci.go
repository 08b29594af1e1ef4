package bundle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/retry"
)

// image is what conftest push writes: a manifest with one layer for each file.
type image struct{ registry.Reference }

func parseOCI(text string) (source, error) {
	reference, err := registry.ParseReference(text)
	if err != nil {
		return nil, fmt.Errorf("%w. Write it as oci://HOST/NAME@sha256:DIGEST", err)
	}
	if _, err := reference.Digest(); err != nil {
		return nil, fmt.Errorf("it is not pinned. Write it as oci://%s/%s@sha256:DIGEST. conftest push prints the digest, and so does oras resolve %s",
			reference.Registry, reference.Repository, reference)
	}
	return image{reference}, nil
}

// fetch has the library check the manifest against the pin, and each layer against the manifest.
func (i image) fetch(ctx context.Context) (files, error) {
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot read Docker's credentials: %w", err)
	}
	repository := &remote.Repository{
		Reference: i.Reference, PlainHTTP: isLoopback(i.Registry),
		Client: &auth.Client{Client: retry.DefaultClient, Cache: auth.NewCache(), Credential: credentials.Credential(logins)},
	}
	_, text, err := oras.FetchBytes(ctx, repository, i.Reference.Reference, oras.DefaultFetchBytesOptions)
	if err != nil {
		return nil, fmt.Errorf("%w. Check the digest, and sign in with docker login", err)
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, fmt.Errorf("its manifest is not JSON: %w", err)
	}
	layers, err := wantedLayers(manifest)
	if err != nil {
		return nil, err
	}
	found := files{}
	for name, layer := range layers {
		if found[name], err = content.FetchAll(ctx, repository, layer); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return withoutCommonFolder(found), nil
}

func wantedLayers(manifest ocispec.Manifest) (map[string]ocispec.Descriptor, error) {
	layers, room := map[string]ocispec.Descriptor{}, int64(maxSize)
	for _, layer := range manifest.Layers {
		title := layer.Annotations[ocispec.AnnotationTitle]
		if title == "" {
			return nil, errors.New("it has a layer with no file name, so conftest push did not write it")
		}
		name, isWanted, err := admitted(title)
		if err != nil {
			return nil, err
		}
		if layer.Size < 0 || layer.Size > room || len(layers) >= maxFiles {
			return nil, errTooLarge
		}
		if _, isRepeat := layers[name]; isRepeat {
			return nil, fmt.Errorf("it has %s twice", name)
		}
		if room -= layer.Size; isWanted {
			layers[name] = layer
		}
	}
	return layers, nil
}

// withoutCommonFolder drops the folder that was pushed, such as policy, which would otherwise be a key of the data.
func withoutCommonFolder(found files) files {
	inner, top := files{}, ""
	for name, text := range found {
		first, rest, isInFolder := strings.Cut(name, "/")
		if !isInFolder || top != "" && first != top {
			return found
		}
		inner[rest], top = text, first
	}
	return inner
}

// isLoopback finds the registries that are reached without TLS, as in conftest.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}
