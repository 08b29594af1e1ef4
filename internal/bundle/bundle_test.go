package bundle_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/eksgate/eksgate/internal/bundle"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/trust/gittest"
)

type object = map[string]any

const rule = `package main

deny contains $"{change.address} is {data.word}" if {
	some change in input.resource_changes
	change.type == "aws_eks_cluster"
}`

// isolate returns the folder that takes the place of the user's cache and of Docker's settings.
func isolate(t testing.TB) string {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "DOCKER_CONFIG"} {
		t.Setenv(name, dir)
	}
	return dir
}

// registry serves what conftest push writes, to whoever has the password.
type registry struct {
	*httptest.Server
	blobs    map[string][]byte
	password atomic.Value
}

func newRegistry(t testing.TB) *registry {
	r := &registry{blobs: map[string][]byte{}}
	r.password.Store("")
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		blob, isThere := r.blobs[path.Base(request.URL.Path)]
		if _, password, _ := request.BasicAuth(); password != r.password.Load() {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else if isThere {
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			w.Header().Set("Content-Length", fmt.Sprint(len(blob)))
			_, _ = w.Write(blob) // the client may have gone
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *registry) store(blob []byte) string {
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(blob))
	r.blobs[digest] = blob
	return digest
}

func (r *registry) layer(name, text string) object {
	return object{
		"digest": r.store([]byte(text)), "size": len(text),
		"annotations": object{"org.opencontainers.image.title": name},
	}
}

func (r *registry) reference(manifest []byte) string {
	return "oci://" + strings.TrimPrefix(r.URL, "http://") + "/platform/policies@" + r.store(manifest)
}

func (r *registry) push(layers ...object) string {
	manifest, _ := json.Marshal(object{"schemaVersion": 2, "layers": layers}) // it holds only what JSON can
	return r.reference(manifest)
}

func outcome(t *testing.T, reference string) string {
	t.Helper()
	config := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, "policy:\n  bundles: [%q]\n", reference), 0o644); err != nil {
		t.Fatal(err)
	}
	result := gate.Check(t.Context(), gate.Options{
		Config: config, Inputs: []string{"../../testdata/plans/ok-no-changes/plan.json"},
	})
	if len(result.Problems) > 0 || len(result.Findings) == 0 {
		return fmt.Sprint(result.ExitCode(), result.Problems, result.Notes)
	}
	return fmt.Sprint(result.ExitCode(), " ", result.Findings[0].Message, result.Notes)
}

func gives(t *testing.T, reference string, parts ...string) {
	t.Helper()
	got := outcome(t, reference)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s gives %q, which lacks %q", reference, got, part)
		}
	}
}

func TestABundleIsFetchedOnceWithDockersCredentials(t *testing.T) {
	home, r := isolate(t), newRegistry(t)
	r.password.Store("sesame")
	reference := r.push(r.layer("policy/main.rego", rule), r.layer("policy/data.json", `{"word": "shared"}`))
	gives(t, reference, "2 [", "docker login")

	logins := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, strings.TrimPrefix(r.URL, "http://"),
		base64.StdEncoding.EncodeToString([]byte("ci:sesame")))
	if err := os.WriteFile(filepath.Join(home, "config.json"), []byte(logins), 0o600); err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { gives(t, reference, "1 aws_eks_cluster.", "is shared") })
	}
	runs.Wait()
	r.Close()
	gives(t, reference, "is shared")

	cache, _ := os.UserCacheDir() // isolate has set it
	cached, _ := filepath.Glob(filepath.Join(cache, "eksgate/bundles/*"))
	if text, err := os.ReadFile(cached[0]); len(cached) != 1 || err != nil ||
		os.WriteFile(cached[0], []byte(strings.Replace(string(text), "main.rego", "mine.rego", 1)), 0o600) != nil {
		t.Fatal(cached, err)
	}
	gives(t, reference, "2 [cannot use the bundle")
}

func TestWhatIsNotAsPinnedIsRefused(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	swapped, huge, forged := r.layer("a.rego", rule+" "), r.layer("b.rego", rule), r.push(r.layer("c.rego", rule))
	r.blobs[swapped["digest"].(string)], huge["size"] = []byte(rule+"#"), 1<<40
	_, digest, _ := strings.Cut(forged, "@")
	r.blobs[digest] = []byte(`{"layers": []}`)
	for reference, want := range map[string]string{
		r.push(swapped):                          "digest",
		forged:                                   "digest",
		r.push(huge):                             "larger than the limit",
		r.push(r.layer("../main.rego", rule)):    "leaves the folder",
		r.push(r.layer("/etc/main.rego", rule)):  "leaves the folder",
		r.push(r.layer("data.json", "{}")):       "no .rego file",
		"oci://127.0.0.1:1/policies:v1":          "Write it as oci://127.0.0.1:1/policies@sha256:DIGEST",
		"git::file:///nowhere//eks?ref=main":     "Write it as git::file:///nowhere//eks?ref=COMMIT",
		"git::https://me:pw@127.0.0.1:1/p?ref=1": "bundle git::https://127.0.0.1:1/p?ref=1: it is not pinned",
		"https://127.0.0.1:1/policies.zip":       "write it as oci://",
	} {
		gives(t, reference, "2 [", want)
	}
}

func TestAFolderInGit(t *testing.T) {
	isolate(t)
	repository := gittest.Init(t, t.TempDir(), gittest.Files{
		"eks/main.rego": rule, "eks/data.yaml": "word: pinned", "other/broken.rego": "{",
	})
	pinned := repository.Git("rev-parse", "HEAD")
	repository.Commit(gittest.Files{"eks/data.yaml": "word: later"})
	url := "git::file://" + filepath.ToSlash(repository.Dir)
	gives(t, url+"//eks?ref="+pinned, "is pinned")
	gives(t, url+"//nothing?ref="+pinned, "2 [", "no such folder")
	gives(t, url+"//../x?ref="+pinned, "2 [", "leaves the repository")
	gives(t, url+"//eks?ref="+strings.Repeat("a", 40), "2 [", "no such commit")
	gives(t, "git::ext::false?ref="+pinned, "2 [", "not allowed")
	if os.Symlink("../other/broken.rego", filepath.Join(repository.Dir, "eks/link.rego")) == nil {
		gives(t, url+"//eks?ref="+repository.Commit(nil), "2 [", "is a link")
	}
	if err := os.RemoveAll(repository.Dir); err != nil {
		t.Fatal(err)
	}
	gives(t, url+"//eks?ref="+pinned, "is pinned")
}

func TestNoFolderInGitIsDroppedInSilence(t *testing.T) {
	isolate(t)
	for _, c := range []struct{ mode, name, target, want string }{
		{"120000", "eks/common", "../common", `"common" is a link`},
		{"120000", "eks/top", "..", `"top" is a link`},
		{"120000", "eks/LICENSE", "../LICENSE", "is pinned"},
		{"160000", "eks/common", "", `"common" is a submodule`},
		{"100644", "eks/.more/a.rego", "", "not loaded: .more/a.rego"},
		{"100644", "eks/more.tar.gz", "", "not loaded: more.tar.gz"},
	} {
		repository := gittest.Init(t, t.TempDir(), gittest.Files{
			"eks/main.rego": rule, "eks/data.yaml": "word: pinned",
			"common/a.rego": rule, "LICENSE": "", "target": c.target,
		})
		object := repository.Git("rev-parse", "HEAD:target")
		if c.mode == "160000" {
			object = repository.Git("rev-parse", "HEAD")
		}
		repository.Git("update-index", "--add", "--cacheinfo", c.mode+","+object+","+c.name)
		repository.Git("commit", "--message", "more")
		pinned := repository.Git("rev-parse", "HEAD")
		gives(t, "git::file://"+filepath.ToSlash(repository.Dir)+"//eks?ref="+pinned, c.want)
	}
}

func (r *registry) packed(t *testing.T, folder fstest.MapFS) object {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	if err := errors.Join(archive.AddFS(folder), archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	layer := r.layer("policy", packed.String())
	layer["annotations"].(object)["io.deis.oras.content.unpack"] = "true"
	return layer
}

func TestAPackedFolderIsRun(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	folder := fstest.MapFS{"policy/main.rego": {Data: []byte(rule)}, "policy/data.yaml": {Data: []byte("word: packed")}}
	gives(t, r.push(r.packed(t, folder)), "1 ", "is packed")
	folder["policy/large.txt"] = &fstest.MapFile{Data: make([]byte, 32<<20)}
	gives(t, r.push(r.packed(t, folder)), "2 [", "larger than the limit")
	linked := fstest.MapFS{"policy/common": {Mode: os.ModeSymlink, Data: []byte("..")}}
	gives(t, r.push(r.packed(t, linked)), "2 [", "is a link")
}

func TestDataIsKeyedFromTheFolderThatWasPushed(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	for _, c := range []struct{ flags, policy, data, read string }{
		{"-p policy", "policy/main.rego", "policy/data.json", "data.word"},
		{"-p policy", "policy/eks/main.rego", "policy/eks/data.json", "data.eks.word"},
		{"-p policies/eks", "policies/eks/main.rego", "policies/eks/data.json", "data.word"},
		{"-p policy -d data", "policy/main.rego", "data/data.json", "data.word"},
		{"-p policy -d data", "policy/main.rego", "data/teams/data.json", `data["teams"].word`},
		{"-p policy -d policy/data", "policy/main.rego", "policy/data/data.json", "data.word"},
		{"-p .github/policy", ".github/policy/main.rego", ".github/policy/data.json", "data.word"},
		{"-p .github/policy -d data", ".github/policy/main.rego", "data/data.json", "data.word"},
		{"-p .", "main.rego", "teams/data.json", "data.teams.word"},
		{"-p .", "policy/main.rego", "teams/data.json", "data.teams.word"},
	} {
		t.Run(c.flags, func(t *testing.T) {
			policy := r.layer(c.policy, strings.Replace(rule, "data.word", c.read, 1))
			gives(t, r.push(policy, r.layer(c.data, `{"word": "found"}`)), "1 ", "is found")
		})
	}
}

func TestNoCredentialInAnAddressIsPrinted(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	r.password.Store("another")
	host, commit := strings.TrimPrefix(r.URL, "http://"), strings.Repeat("0", 40)
	users := []string{"SECRET", "me:SECRET", "SECRET:", "me:a@SECRET", "me:SECRET/a", "me:SECRET?a", "me:SECRET%2F"}
	for _, user := range users {
		references := []string{
			"oci://" + user + "@" + host + "/p@sha256:" + strings.Repeat("0", 64),
			"oci://" + user + "@" + host + "/p:v1",
			"git::http://" + user + "@" + host + "/p?ref=main", "http://" + user + "@" + host + "/p.zip",
			"git::http://" + host + "/p?token=SECRET&ref=" + commit,
		}
		if !strings.Contains(user, "@") { // Git would take the rest for the name of a host, and look it up
			references = append(references, "git::http://"+user+"@"+host+"/p//eks?ref="+commit)
		}
		for _, reference := range references {
			_, err := bundle.Open(t.Context(), reference)
			if err == nil || strings.Contains(err.Error(), "SECRET") || !strings.Contains(err.Error(), host) {
				t.Errorf("%s gives %v", reference, err)
			}
		}
	}
}

// cacheAsFirstReleased writes a cache file in the first format.
func cacheAsFirstReleased(t *testing.T, reference string, files map[string][]byte) {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(reference)))
	content, _ := json.Marshal(files) // it holds only what JSON can
	cache, _ := os.UserCacheDir()     // isolate has set it
	dir := filepath.Join(cache, "eksgate/bundles")
	text := fmt.Appendf(nil, "%x\n%s", sha256.Sum256([]byte(id+string(content))), content)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, id), text, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestACopyInTheFirstCacheFormatOpensAndIsRenewed(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	reference := r.push(r.layer("policy/main.rego", rule), r.layer("policy/data.yaml", "word: fetched"))
	cacheAsFirstReleased(t, reference, map[string][]byte{
		"main.rego": []byte(rule), "data.yaml": []byte("word: cached"),
	})
	r.password.Store("refused")
	gives(t, reference, "1 ", "is cached", "an older eksgate")
	r.password.Store("")
	gives(t, reference, "1 ", "is fetched")
	r.Close()
	gives(t, reference, "1 ", "is fetched")
}

func FuzzManifest(f *testing.F) {
	isolate(f)
	r := newRegistry(f)
	for _, name := range []string{"main.rego", "a/../../b.rego", `a\..\b.rego`, "./a//b.rego"} {
		manifest, _ := json.Marshal(object{"layers": []object{r.layer(name, rule)}}) // it holds only what JSON can
		f.Add(manifest)
	}
	f.Fuzz(func(t *testing.T, manifest []byte) {
		opened, err := bundle.Open(t.Context(), r.reference(manifest))
		if err != nil {
			return
		}
		paths, _ := bundle.Mounted{Bundle: opened}.List(opened.Root)
		for _, name := range paths {
			if !filepath.IsLocal(name) || !strings.HasPrefix(name, opened.Root+string(filepath.Separator)) {
				t.Errorf("%s is outside %s", name, opened.Root)
			}
		}
	})
}
