//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// cost is the wall time, CPU time and peak memory of a command.
type cost struct{ seconds, cpuSeconds, megabytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.0f ms, %.0f MB", 1000*c.seconds, c.megabytes) }

// measure runs the commands in turn, so that they share whatever else the machine is doing, and returns each one's
// medians.
func measure(runs int, commands ...[]string) []cost {
	samples := make([][]cost, len(commands))
	for range runs {
		for i, command := range commands {
			samples[i] = append(samples[i], run(command))
		}
	}
	var costs []cost
	for _, sample := range samples {
		costs = append(costs, cost{
			median(sample, func(c cost) float64 { return c.seconds }),
			median(sample, func(c cost) float64 { return c.cpuSeconds }),
			median(sample, func(c cost) float64 { return c.megabytes }),
		})
	}
	return costs
}

func run(args []string) cost {
	command, start := exec.Command(args[0], args[1:]...), time.Now()
	var stderr strings.Builder
	command.Stderr = &stderr
	err := command.Run()
	elapsed := time.Since(start)
	// Status 1 is a finding. conftest also uses it for a breakdown, but then says so.
	if state := command.ProcessState; state == nil || state.ExitCode() > 1 || state.ExitCode() < 0 || stderr.Len() > 0 {
		panic(fmt.Sprintf("%v: %v: %s", args, err, &stderr))
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" { // bytes there, and kilobytes elsewhere
		peak /= 1 << 10
	}
	return cost{
		elapsed.Seconds(), (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), peak,
	}
}

func median(sample []cost, of func(cost) float64) float64 {
	slices.SortFunc(sample, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
	return of(sample[len(sample)/2])
}
