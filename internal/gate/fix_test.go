package gate

import (
	"testing"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// A block with several instances is edited only if each of them wants the edit.
func TestASourceKnowsEveryEditThatItsPlanWants(t *testing.T) {
	r := newRun(Options{})
	r.units = []*input.Unit{{Name: "a.json", Plan: &plan{}, Root: &code.Root{Dir: t.TempDir()}}}
	r.report.Findings = []finding.Finding{
		{Plan: "a.json", Changes: []fix.Edit{{Remark: "its own"}, {Plan: "b.json", Remark: "for another"}}},
		{Plan: "b.json", Changes: []fix.Edit{{Remark: "another's"}, {Plan: "a.json", Remark: "from another"}}},
	}
	var got []string
	for _, edit := range r.sourcesOf(r.report.Findings)["a.json"].Wanted {
		got = append(got, edit.Remark)
	}
	subjecttest.Equal(t, "the edits", got, []string{"its own", "from another"})
}
