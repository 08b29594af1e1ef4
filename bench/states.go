//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// The limits that the states are held to.
const (
	statesAtLimit   = 200
	megabytesAtMost = 250
	growthAtMost    = 12
)

var stateCounts = []int{statesAtLimit / 10, statesAtLimit, statesAtLimit * 10}

const estateCase = "testdata/states/terraform"

// stateGrowths each write plan.json, and a folder of states beside it.
var stateGrowths = []growth{
	{what: "five for each cluster", write: func(dir string, count int) {
		units := must(filepath.Glob(estateCase + "/pull/*.json"))
		write(filepath.Join(dir, "plan.json"), inEstate(planOf(estateCase), 0))
		for n := range count {
			unit, estate := units[n%len(units)], n/len(units)
			write(filepath.Join(dir, "states", fmt.Sprint(estate), filepath.Base(unit)),
				inEstate(must(os.ReadFile(unit)), estate))
		}
		// The plan's own state would not count, so one more takes its place.
		write(filepath.Join(dir, "states", "more.json"), inEstate(must(os.ReadFile(units[0])), count))
	}},
	{what: "a cluster in each", write: func(dir string, count int) {
		plan := planOf(entriesCase)
		write(filepath.Join(dir, "plan.json"), inEstate(plan, count))
		state := must(json.Marshal(decode(plan)["prior_state"]))
		for n := range count {
			write(filepath.Join(dir, "states", fmt.Sprint(n, ".json")), inEstate(state, n))
		}
	}},
}

// generatedID fits the start of what a service makes up: a UID, an issuer's ID, or when a release was installed.
var generatedID = regexp.MustCompile(`("uid": ?"|/id/|"first_deployed": ?)[0-9A-Fa-f]{6}`)

// inEstate gives a plan or a state an account, a cluster and objects that are its own.
func inEstate(original []byte, n int) []byte {
	return generatedID.ReplaceAll(inAccount(original, n), fmt.Appendf(nil, "${1}%d", 100_000+n))
}

func writeStates(dir string) {
	for _, g := range stateGrowths {
		for _, count := range stateCounts {
			g.write(g.folder(dir, count), count)
		}
	}
}

// measureStates prints what states cost beside one plan, and reports whether that is within the limits.
func measureStates(dir, eksgate string) (holds bool) {
	holds = true
	fmt.Println("\n| States beside one plan | Count | Costs | CPU time | CPU time grows |\n|---|---|---|---|---|")
	for _, g := range stateGrowths {
		var commands [][]string
		for _, count := range stateCounts {
			in := g.folder(dir, count)
			command := []string{
				eksgate, "check", "--state", filepath.Join(in, "states"), filepath.Join(in, "plan.json"),
			}
			if used := len(reportOf(command).States); used != count {
				panic(fmt.Sprintf("%s: eksgate took %d of %d states, and would do less than is claimed", in, used,
					count))
			}
			commands = append(commands, command)
		}
		costs := measure(*runs, commands...)
		for i, c := range costs {
			growth := c.cpuSeconds / costs[max(0, i-1)].cpuSeconds
			fmt.Printf("| %s | %d | %s | %.0f ms | %.1f× |\n", g.what, stateCounts[i], c, 1000*c.cpuSeconds, growth)
			holds = holds && growth <= growthAtMost && (stateCounts[i] > statesAtLimit || c.megabytes < megabytesAtMost)
		}
	}
	return holds
}
