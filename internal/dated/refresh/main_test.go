package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/dated"
)

const (
	versions = `{"clusterVersions": [{"clusterVersion": "1.99", "releaseDate": 1893456000,
		"endOfStandardSupportDate": 1924992000, "endOfExtendedSupportDate": 1956528000}]}`
	instances = `<DescribeInstanceTypesResponse><instanceTypeSet><item><instanceType>%s.large</instanceType>
		<processorInfo><supportedArchitectures><item>i386</item><item>%s</item></supportedArchitectures></processorInfo>
		</item></instanceTypeSet>%s</DescribeInstanceTypesResponse>`
	matrix = `compatibility: [{appVersion: 8.0.x, maxK8sVersion: 1.88}, {appVersion: 8.0.5, maxK8sVersion: 1.90},
  {appVersion: 8.1.x, maxK8sVersion: 1.90}, {appVersion: 8.2.x, maxK8sVersion: 1.91}]`
)

// refresh runs the command on a copy of the table, against sources on loopback.
func refresh(t *testing.T, karpenter string) (before, after []byte, said string, _ error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/cluster-versions":
			fmt.Fprint(w, versions)
		case r.URL.Path == "/karpenter":
			fmt.Fprint(w, karpenter)
		case r.FormValue("NextToken") == "":
			fmt.Fprintf(w, instances, "z9g", "arm64", "<nextToken>more</nextToken>")
		default:
			fmt.Fprintf(w, instances, "z9i", "x86_64", "")
		}
	}))
	defer server.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_CONFIG_FILE": os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	before, _ = os.ReadFile("../facts.json")
	path, out := filepath.Join(t.TempDir(), "facts.json"), &strings.Builder{}
	if err := os.WriteFile(path, before, 0o600); err != nil {
		t.Fatal(err)
	}
	err := run(t.Context(), path, server.URL+"/karpenter", time.Date(2031, 2, 3, 0, 0, 0, 0, time.UTC), out)
	after, _ = os.ReadFile(path)
	return before, after, out.String(), err
}

func TestRefreshAddsWhatIsNewAndKeepsTheRest(t *testing.T) {
	_, text, said, err := refresh(t, matrix)
	var got dated.Table
	if err != nil || json.Unmarshal(text, &got) != nil {
		t.Fatal(err)
	}
	was := dated.Facts()
	for _, pair := range [][2]any{
		{got.Kubernetes.Versions["1.99"], dated.Support{
			Released: "2030-01-01", StandardEnds: "2031-01-01", ExtendedEnds: "2032-01-01",
		}},
		{got.Kubernetes.Versions["1.24"], was.Kubernetes.Versions["1.24"]},
		{got.Instances.Architecture["z9g"], "arm64"}, {got.Instances.Architecture["z9i"], "x86_64"},
		{got.Instances.Architecture["m5"], "x86_64"},
		{got.Karpenter.Minimum["1.88"], ""}, {got.Karpenter.Minimum["1.89"], "8.0.5"},
		{got.Karpenter.Minimum["1.90"], "8.0.5"}, {got.Karpenter.Minimum["1.91"], "8.2"},
		{got.Instances.Checked, "2031-02-03"}, {got.Zones.Stamp, was.Zones.Stamp},
		{strings.Contains(said, was.Zones.Source), true}, {strings.Contains(said, "DescribeInstanceTypes"), false},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
}

func TestASourceThatGivesNothingChangesNothing(t *testing.T) {
	if before, after, _, err := refresh(t, "renamed: []"); err == nil || string(before) != string(after) {
		t.Errorf("the error is %v, want one and an unchanged file", err)
	}
}
