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
	plan       = flag.String("plan", entriesCase+"/plan.json", "the small plan")
	large      = flag.String("large", "", "the large plan (default: -copies copies of the small one)")
	unrelated  = flag.String("unrelated", "", "a plan with nothing of EKS in it, to hold against starting the process")
	copies     = flag.Int("copies", 300, "how many copies make the large plan")
	policy     = flag.String("policy", "bench/policy", "the policy for conftest")
	runs       = flag.Int("runs", 5, "runs of each command on the large plan; the small one gets five times as many")
	conftest   = flag.String("conftest", "conftest", "the conftest program")
	validate   = flag.String("validate", "", "only run json.Valid on this file, which is the floor")
	onlyStates = flag.Bool("states", false, "only measure states beside one plan, which needs no conftest")
	grow       = flag.String("grow", "", "only write the scaled plans into this folder")
)

func main() {
	log.SetFlags(0)
	switch flag.Parse(); {
	case *validate != "":
		if !json.Valid(must(os.ReadFile(*validate))) {
			log.Fatalf("%s is not JSON", *validate)
		}
	case *grow != "":
		writeStates(*grow)
		if !*onlyStates {
			writeScaled(*grow, must(os.ReadFile(*plan)), *copies)
		}
	default:
		dir := must(os.MkdirTemp("", "eksgate-bench"))
		eksgate := prepare(dir)
		if !*onlyStates {
			compare(dir, eksgate)
		}
		holds := measureStates(dir, eksgate)
		must(0, os.RemoveAll(dir))
		if !holds {
			log.Fatalf("%d states must take under %d MB, and ten times the states at most %d times the CPU",
				statesAtLimit, megabytesAtMost, growthAtMost)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// prepare writes the inputs into a folder, and builds eksgate there.
func prepare(dir string) string {
	eksgate, self := filepath.Join(dir, "eksgate"), must(os.Executable())
	must(0, os.Setenv("CGO_ENABLED", "0")) // as a release is built
	// A child's peak memory starts at its parent's, so another process does the scaling.
	for _, command := range []*exec.Cmd{
		exec.Command("go", "build", "-o", eksgate, "./cmd/eksgate"),
		exec.Command(self, "-grow", dir, "-plan", *plan, "-copies", fmt.Sprint(*copies),
			fmt.Sprint("-states=", *onlyStates)),
	} {
		command.Stderr = os.Stderr
		must(0, command.Run())
	}
	return eksgate
}

func compare(dir, eksgate string) {
	self := must(os.Executable())
	if *large == "" {
		*large = filepath.Join(dir, "large.json")
	}
	check := func(args ...string) []string { return append([]string{eksgate, "check"}, args...) }

	fmt.Println("| Plan | eksgate | conftest | Faster | Less memory | `json.Valid` | Times the floor " +
		"|\n|---|---|---|---|---|---|---|")
	for _, row := range []struct {
		file, note string
		runs       int
		flags      []string
	}{
		{*plan, "", 5 * *runs, nil}, {*large, "", *runs, nil},
		{*large, ", with `--policy`", *runs, []string{"--policy", *policy}},
	} {
		costs := measure(row.runs, check(append(row.flags, row.file)...),
			[]string{*conftest, "test", "-p", *policy, row.file}, []string{self, "-validate", row.file})
		ours, theirs, floor := costs[0], costs[1], costs[2]
		fmt.Printf("| %.1f MB%s | %s | %s | %.1f× | %.1f× | %s | %.1f× |\n",
			float64(must(os.Stat(row.file)).Size())/1e6, row.note,
			ours, theirs, theirs.seconds/ours.seconds, theirs.megabytes/ours.megabytes, floor,
			ours.seconds/floor.seconds)
	}

	if *unrelated != "" {
		costs := measure(5**runs, []string{eksgate, "--version"}, check(*unrelated))
		fmt.Printf("\nStarting the process: %s. A plan with nothing of EKS in it: %s.\n", costs[0], costs[1])
	}

	fmt.Println(
		"\n| Ten times the | To | Costs | CPU time grows | With source | CPU time grows |\n|---|---|---|---|---|---|")
	for _, g := range growths {
		from, to := g.folder(dir, g.count/10), g.folder(dir, g.count)
		if notes := reportOf(check("--source", from, from)).Notes; len(notes) > 0 {
			panic(notes[0]) // eksgate has set the source aside, and would do less than is claimed
		}
		costs := measure(*runs, check(from), check(to), check("--source", from, from), check("--source", to, to))
		fmt.Printf("| %s | %d | %s | %.1f× | %s | %.1f× |\n", g.what, g.count,
			costs[1], costs[1].cpuSeconds/costs[0].cpuSeconds, costs[3], costs[3].cpuSeconds/costs[2].cpuSeconds)
	}

	counts := map[string]int{}
	for _, finding := range reportOf(check(*large)).Findings {
		counts[finding.Rule]++
	}
	fmt.Printf("\nFindings in the large plan: %v\n", counts)
}

type report struct {
	Findings      []struct{ Rule string }
	Notes, States []string
}

func reportOf(command []string) (result report) {
	output, _ := exec.Command(command[0], append(command[1:], "--format", "json")...).Output() // it may block
	must(0, json.Unmarshal(output, &result))
	return result
}
