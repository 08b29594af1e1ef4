//go:build unix

// Command bench runs eksgate and conftest side by side, and measures how eksgate's cost grows.
// Run it from the repository's root: go run ./bench
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

var (
	plan     = flag.String("plan", "testdata/plans/stale-entry-module-for-each/plan.json", "the small plan")
	large    = flag.String("large", "", "the large plan (default: -copies copies of the small one)")
	copies   = flag.Int("copies", 300, "how many copies make the large plan")
	policy   = flag.String("policy", "bench/policy", "the policy for conftest")
	runs     = flag.Int("runs", 5, "runs of each command on the large plan; the small one gets five times as many")
	conftest = flag.String("conftest", "conftest", "the conftest program")
	validate = flag.String("validate", "", "only run json.Valid on this file, which is the floor")
	grow     = flag.String("grow", "", "only write the scaled plans into this folder")
)

func main() {
	log.SetFlags(0)
	switch flag.Parse(); {
	case *validate != "":
		if !json.Valid(must(os.ReadFile(*validate))) {
			log.Fatalf("%s is not JSON", *validate)
		}
	case *grow != "":
		writeScaled(*grow, must(os.ReadFile(*plan)), *copies)
	default:
		dir := must(os.MkdirTemp("", "eksgate-bench"))
		defer os.RemoveAll(dir)
		compare(dir)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compare(dir string) {
	eksgate, self := filepath.Join(dir, "eksgate"), must(os.Executable())
	must(0, os.Setenv("CGO_ENABLED", "0")) // as a release is built
	// A child's peak memory starts at its parent's, so another process does the scaling.
	for _, command := range []*exec.Cmd{
		exec.Command("go", "build", "-o", eksgate, "./cmd/eksgate"),
		exec.Command(self, "-grow", dir, "-plan", *plan, "-copies", fmt.Sprint(*copies)),
	} {
		command.Stderr = os.Stderr
		must(0, command.Run())
	}
	if *large == "" {
		*large = filepath.Join(dir, "size-large.json")
	}
	check := func(args ...string) []string { return append([]string{eksgate, "check"}, args...) }

	fmt.Println("| Plan | eksgate | conftest | Faster | Less memory | `json.Valid` | Times the floor |\n|---|---|---|---|---|---|---|")
	for _, row := range []struct {
		file, note string
		runs       int
		flags      []string
	}{{*plan, "", 5 * *runs, nil}, {*large, "", *runs, nil}, {*large, ", with `--policy`", *runs, []string{"--policy", *policy}}} {
		costs := measure(row.runs, check(append(row.flags, row.file)...), []string{*conftest, "test", "-p", *policy, row.file}, []string{self, "-validate", row.file})
		ours, theirs, floor := costs[0], costs[1], costs[2]
		fmt.Printf("| %.1f MB%s | %s | %s | %.1f× | %.1f× | %s | %.1f× |\n", float64(must(os.Stat(row.file)).Size())/1e6, row.note,
			ours, theirs, theirs.seconds/ours.seconds, theirs.megabytes/ours.megabytes, floor, ours.seconds/floor.seconds)
	}

	fmt.Println("\n| Ten times the | From | To | Time |\n|---|---|---|---|")
	for _, row := range [][2]string{
		{"size", fmt.Sprintf("plan (%d copies)", *copies)}, {"principals", fmt.Sprintf("principals on one cluster (%d)", principals)}, {"plans", fmt.Sprintf("plans (%d)", plans)},
		{"workloads", fmt.Sprintf("workloads (%d)", members)}, {"bindings", fmt.Sprintf("principals with a binding each (%d)", members)},
	} {
		costs := measure(*runs, check(filepath.Join(dir, row[0]+"-small*")), check(filepath.Join(dir, row[0]+"-large*")))
		fmt.Printf("| %s | %s | %s | %.1f× |\n", row[1], costs[0], costs[1], costs[1].seconds/costs[0].seconds)
	}

	var result struct{ Findings []struct{ Rule string } }
	output, _ := exec.Command(eksgate, "check", "--format", "json", *large).Output() // it blocks
	must(0, json.Unmarshal(output, &result))
	counts := map[string]int{}
	for _, finding := range result.Findings {
		counts[finding.Rule]++
	}
	fmt.Printf("\nFindings in the large plan: %v\n", counts)
}
