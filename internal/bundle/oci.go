package bundle

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/retry"
)

// image is what conftest push writes: a manifest with one layer for each file. oras push also packs folders.
type image struct{ registry.Reference }

func parseOCI(text string) (source, error) {
	reference, err := registry.ParseReference(text)
	if err != nil {
		return nil, fmt.Errorf("%w. Write it as oci://HOST/NAME@sha256:DIGEST", err)
	}
	if _, err := reference.Digest(); err != nil {
		return nil,
			fmt.Errorf("it is not pinned. Write it as oci://%s/%s@sha256:DIGEST. conftest push prints the digest, "+
				"and so does oras resolve %s",
				reference.Registry, reference.Repository, reference)
	}
	return image{reference}, nil
}

// fetch has the library check the manifest against the pin, and each layer against the manifest.
func (i image) fetch(ctx context.Context) (contents, error) {
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return contents{}, unreachableError{fmt.Errorf("cannot read Docker's credentials: %w", err)}
	}
	repository := &remote.Repository{
		Reference: i.Reference, PlainHTTP: isLoopback(i.Registry),
		Client: &auth.Client{
			Client: retry.DefaultClient, Cache: auth.NewCache(), Credential: credentials.Credential(logins),
		},
	}
	_, text, err := oras.FetchBytes(ctx, repository, i.Reference.Reference, oras.DefaultFetchBytesOptions)
	if err != nil {
		return contents{}, unreachableError{fmt.Errorf("%w. Check the digest, and sign in with docker login", err)}
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return contents{}, fmt.Errorf("its manifest is not JSON: %w", err)
	}
	pushed := download{files: files{}}
	for _, layer := range manifest.Layers {
		if err := pushed.addLayer(ctx, repository, layer); err != nil {
			return contents{}, err
		}
	}
	return asPushed(pushed.files)
}

// isLoopback finds the registries that are reached without TLS, as in conftest.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}
