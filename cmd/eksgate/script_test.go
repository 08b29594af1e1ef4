package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite expected output, in the scripts and the docs")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"eksgate": main})
}

// TestScripts runs the program as a process. In a script, $PLANS and $STATES are folders of testdata,
// and "status N ARGS..." runs eksgate and checks its exit status.
func TestScripts(t *testing.T) {
	plans, err := filepath.Abs("../../testdata/plans")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PLANS", plans)
			env.Setenv("STATES", filepath.Join(plans, "../states"))
			env.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": func(ts *testscript.TestScript, _ bool, args []string) {
			status, err := 0, ts.Exec("eksgate", args[1:]...)
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				status, err = exit.ExitCode(), nil
			}
			ts.Check(err)
			if strconv.Itoa(status) != args[0] {
				ts.Fatalf("exit status %d, want %s", status, args[0])
			}
		}},
	})
}
