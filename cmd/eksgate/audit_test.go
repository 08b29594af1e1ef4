package main

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/live/livetest"
)

func TestBuiltBinaryReadsAnAccount(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "eksgate.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o",
		binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	ops, dev := livetest.Role("ops"), livetest.Role("dev")
	cloud := livetest.Cloud{
		Created: map[string]time.Time{ops: livetest.EntriesMade.Add(time.Hour), dev: livetest.EntriesMade},
		Clusters: []livetest.Cluster{
			{
				Name: "prod", Mode: "API",
				Entries: []livetest.Entry{{Principal: ops, Policies: []string{"AmazonEKSClusterAdminPolicy"}}},
			},
			{Name: "staging", Mode: "API", Entries: []livetest.Entry{{Principal: dev, Groups: []string{"developers"}}}},
		},
	}
	var refuses atomic.Bool
	cloud.Faults = map[string]livetest.Fault{"eks:ListAddons": func(w http.ResponseWriter, r *http.Request) bool {
		return refuses.Load() && livetest.Deny(w, r)
	}}
	cloud.Start(t)
	const unread = "note: the add-ons on cluster prod could not be read"
	const unchanged = "../../testdata/plans/ok-no-changes"
	for _, test := range []struct {
		args   string
		status int
		want   string
	}{
		{"audit", 1, "error[stale-access-entry]: role/ops is locked out of cluster prod"},
		{"audit --format markdown", 1, "BROKEN: stale entry (1)</b><br/>role/ops"},
		{"audit --format json", 1, `"live": true`},
		{"audit --format sarif", 1, `"ruleId": "stale-access-entry"`},
		{"audit --format junit", 1, "<failure"},
		{"audit --fail-on never", 0, "passed with 1 error"},
		{"audit --cluster staging", 0, "eksgate: passed; 1 cluster"},
		{"audit --cluster gone", 2, "there is no such cluster"},
		{"audit prod", 2, "Name a cluster with --cluster"},
		{"fix --live --source " + unchanged + "/config " + unchanged + "/plan.json", 0, unread},
		{"migrate --live " + unchanged + "/plan.json", 0, unread},
	} {
		refuses.Store(strings.Contains(test.args, "--live"))
		command := exec.CommandContext(t.Context(), binary, strings.Fields(test.args)...)
		out, _ := command.CombinedOutput() // the status is checked below
		if status := command.ProcessState.ExitCode(); status != test.status ||
			!strings.Contains(string(out), test.want) {
			t.Errorf("eksgate %s: got status %d, want %d and %q:\n%s", test.args, status, test.status, test.want, out)
		}
	}
}
