package timeline_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// span holds the positions of an operation's first and last event in the output of apply -json.
type span struct{ start, end int }

// observed holds what lab/order recorded. The events do not tell a deposed object from the one that replaced it.
type observed map[timeline.Operation][]span

func asReported(operation timeline.Operation) timeline.Operation {
	if operation.Kind == timeline.DestroyDeposed {
		operation.Kind = timeline.Destroy
	}
	return operation
}

func (o observed) showsBefore(a, b timeline.Operation) bool {
	return slices.ContainsFunc(o[asReported(a)], func(first span) bool {
		return slices.ContainsFunc(o[asReported(b)], func(second span) bool { return first.end < second.start })
	})
}

func recordedCases(t *testing.T) (names []string) {
	t.Helper()
	paths, err := filepath.Glob(plansDir + "*/order.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		names = append(names, filepath.Base(filepath.Dir(path)))
	}
	return names
}

func observe(t *testing.T, name string) observed {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(plansDir, name, "order.txt"))
	if err != nil {
		t.Fatal(err)
	}
	seen := observed{}
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 4)
		start, startErr := strconv.Atoi(fields[0])
		end, endErr := strconv.Atoi(fields[1])
		if startErr != nil || endErr != nil {
			t.Fatalf("%s: the line %q does not start with two numbers", name, line)
		}
		operation := timeline.Operation{Kind: timeline.Kind(fields[2]), Address: fields[3]}
		seen[operation] = append(seen[operation], span{start, end})
	}
	return seen
}

// checkClaims returns how many pairs of operations the timeline puts in order.
func checkClaims(t *testing.T, name, source string) (claims int) {
	t.Helper()
	order, seen := load(t, name, source), observe(t, name)
	_, err := os.Stat(filepath.Join(plansDir, name, "apply.log"))
	unexplained, hasFailed := maps.Clone(seen), err == nil
	for _, b := range order.Operations() {
		delete(unexplained, asReported(b))
		if len(seen[asReported(b)]) == 0 && hasFailed {
			continue
		}
		if len(seen[asReported(b)]) == 0 {
			t.Errorf("%s: the apply did not %s %s", name, b.Kind, b.Address)
		}
		for _, a := range order.Predecessors(b) {
			claims++
			if !seen.showsBefore(a, b) {
				t.Errorf("%s with source %q: %v did not end before %v started", name, source, a, b)
			}
		}
	}
	if len(unexplained) > 0 {
		t.Errorf("%s: the timeline lacks %v", name, unexplained)
	}
	return claims
}

func TestEveryBeforeAgreesWithARealApply(t *testing.T) {
	names, claims := recordedCases(t), map[string]int{}
	for _, name := range names {
		sources := []string{planAlone, withFolder}
		if _, err := os.Stat(filepath.Join(plansDir, name, withBinary)); err == nil {
			sources = append(sources, withBinary)
		}
		for _, source := range sources {
			claims[source] += checkClaims(t, name, source)
		}
	}
	t.Logf("%d cases: %d claims from the plan alone, %d with its folder, %d with the binary plan",
		len(names), claims[planAlone], claims[withFolder], claims[withBinary])
	if len(names) < 30 || claims[planAlone] < 500 || claims[withBinary] == 0 {
		t.Error("too little was compared")
	}
}
