//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const harmlessPlan = "../../testdata/plans/ok-no-changes/plan.json"

func TestInterruptIsNeverAPass(t *testing.T) {
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), "eksgate", "check", "--report-dir", dir, "-")
	stdin, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so that the program is reading, with its handler set, when the write returns.
	if _, err := stdin.Write([]byte(read(t, harmlessPlan) + strings.Repeat("a line of a log\n", 100_000))); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	// Standard input stays open: the interrupt alone has to end the run.
	if err := command.Wait(); command.ProcessState.ExitCode() != 2 {
		t.Errorf("the run ended with %v", err)
	}
	if report := read(t, filepath.Join(dir, "eksgate.json")); !strings.Contains(report, `"verdict": "block"`) ||
		!strings.HasSuffix(report, "}\n") || !strings.Contains(report, "interrupted") ||
		strings.Contains(report, "bug") {
		t.Errorf("the report is %s", report)
	}
}

func TestFullDiskIsNeverAPass(t *testing.T) {
	dir := t.TempDir()
	// With no room for any file, each write fails as on a full disk.
	command := exec.CommandContext(t.Context(), "sh", "-c",
		`trap "" XFSZ; ulimit -f 0; exec eksgate check --report-dir "$0" "$1"`, dir, harmlessPlan)
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 ||
		!strings.Contains(string(out), "cannot write") {
		t.Errorf("exit status %d:\n%s", command.ProcessState.ExitCode(), out)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	command = exec.CommandContext(t.Context(), "sh", "-c",
		`trap "" XFSZ; ulimit -f 0; exec eksgate check "$1" > "$0/out"`, dir, harmlessPlan)
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 {
		t.Errorf("with standard output on a full disk, exit status %d:\n%s", command.ProcessState.ExitCode(), out)
	}
}
