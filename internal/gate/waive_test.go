package gate

import (
	"context"
	"testing"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func TestAnIdleAcceptanceIsExplainedOnlyWhileSomethingBlocks(t *testing.T) {
	for accepted, notes := range map[string]int{"aaaa": 0, "cccc": 2} {
		r := runWithDefaults(t, Options{
			FailOn: finding.Error,
			Accept: func(context.Context, config.Accept) []finding.Acceptance {
				return []finding.Acceptance{{Fingerprint: accepted}, {Fingerprint: "bbbb"}}
			},
		})
		r.report.Findings = []finding.Finding{{Severity: finding.Error, Fingerprint: "aaaa"}}
		r.applyAcceptances(t.Context())
		subjecttest.Equal(t, "the notes, with "+accepted+" accepted", len(r.report.Notes), notes)
	}
}
