package scenario

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/policies"
)

var constraints = sync.OnceValues(func() ([]constraint.Entry, error) {
	_, entries, err := constraint.Parse(policies.FS)
	return entries, err
})

func eachConstraint(t *testing.T, test func(*testing.T, constraint.Entry)) {
	entries, err := constraints()
	if err != nil || len(entries) == 0 {
		t.Fatal("no entries:", err)
	}
	for i, entry := range entries {
		if isSkipped(i) {
			continue
		}
		t.Run(entry.ID, func(t *testing.T) {
			t.Parallel()
			test(t, entry)
		})
	}
}

// judge returns the report on an example, and the entry's finding in it, if any.
func (e example) judge(entry constraint.Entry) (*report.Report, *finding.Finding) {
	e.t.Helper()
	result := checkValue(e.t, gate.Options{}, e.plan)
	if len(result.Problems) > 0 {
		e.t.Fatal(result.Problems)
	}
	for _, f := range result.Findings {
		resourceType, _, _ := strings.Cut(f.Address, ".")
		if f.Rule == entry.Rule && strings.Contains(f.Message, entry.Title) && slices.Contains(entry.Types, resourceType) {
			return result, &f
		}
	}
	return result, nil
}

func TestEachConstraintHoldsToItsExamples(t *testing.T) {
	eachConstraint(t, func(t *testing.T, entry constraint.Entry) {
		result, found := exampleOf(t, entry, entry.Bad).judge(entry)
		if found == nil || found.Severity != entry.Level || strings.Contains(asJSON(found), "undefined") {
			t.Errorf("want a sound %s of the bad example, got %s", entry.Level, asJSON(result.Findings))
		}
		if _, found := exampleOf(t, entry, entry.Good).judge(entry); found != nil {
			t.Errorf("the good example gives %s", asJSON(found))
		}
	})
}

// What tells the bad example from the good one is made unknown.
func TestNoConstraintMakesAFindingOfAnUnknown(t *testing.T) {
	eachConstraint(t, func(t *testing.T, entry constraint.Entry) {
		e, hidden := exampleOf(t, entry, entry.Bad), 0
		for _, path := range slices.Concat(slices.Collect(maps.Keys(entry.Bad)), slices.Collect(maps.Keys(entry.Good))) {
			if _, change, steps := e.change(path); change["after"] != nil && steps[0] != "before" {
				e.hide(path)
				hidden++
			}
		}
		if _, found := e.judge(entry); found != nil && hidden > 0 {
			t.Error(asJSON(found))
		}
	})
}

func TestNoConstraintJudgesWhatIsNotSent(t *testing.T) {
	eachConstraint(t, func(t *testing.T, entry constraint.Entry) {
		entry.On = "update"
		e := exampleOf(t, entry, entry.Bad)
		visit(e.plan["resource_changes"], func(change object) {
			if after, ok := change["after"].(object); ok {
				before := maps.Clone(after)
				before["tags"] = object{"changed": "yes"}
				change["actions"], change["before"] = []any{"update"}, before
			}
		})
		if _, found := e.judge(entry); found != nil {
			t.Error(asJSON(found))
		}
	})
}

func TestEachConstraintJudgesASensitiveValueAndNeverShowsIt(t *testing.T) {
	eachConstraint(t, func(t *testing.T, entry constraint.Entry) {
		e := exampleOf(t, entry, entry.Bad)
		markSensitive(e.plan, func() bool { return true })
		result, found := e.judge(entry)
		if found == nil || found.Severity != entry.Level {
			t.Fatal(asJSON(result.Findings))
		}
		const vocabulary = "EC2_LINUX\n" // the model shows what EKS defines
		printed, public := asJSON(found), vocabulary+entry.Title+string(readFile(t, "../../policies/"+entry.File))
		public = strings.Join(slices.DeleteFunc(strings.Split(public, "\n"), isExampleLine), "\n")
		for _, leaf := range (val.Value{Data: object(entry.Bad)}).Leaves() {
			if text := leaf.Text(); len(text) > 3 && strings.Contains(printed, text) && !strings.Contains(public, text) &&
				!strings.Contains(found.Address+found.ClusterARN, text) {
				t.Errorf("%q is shown: %s", text, printed)
			}
		}
	})
}

func isExampleLine(line string) bool {
	return slices.ContainsFunc([]string{"#   bad:", "#   good:", "#   both:", "#     "}, func(start string) bool {
		return strings.HasPrefix(line, start)
	})
}
