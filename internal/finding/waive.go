package finding

import (
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/support/wildcard"
	"github.com/eksgate/eksgate/internal/wording"
)

// RunFailed is the rule for a plan or an apply that ended in an error.
const RunFailed = "plan-failed"

// Waive sets aside the findings that a waiver covers. A waiver of the rule that explains a failed run sets aside the
// explanation only: the failure takes its place, as a finding of RunFailed.
func Waive(findings []Finding, waivers []config.Waiver, now time.Time) (standing, waived []Finding) {
	var failures []Finding
	for _, f := range findings {
		if !f.waive(waivers, now) {
			standing = append(standing, f)
			continue
		}
		waived = append(waived, f)
		if f.failure == "" || f.Rule == RunFailed {
			continue
		}
		failure := f.bareFailure()
		isRepeat := slices.ContainsFunc(failures, func(other Finding) bool {
			return other.Fingerprint == failure.Fingerprint
		})
		if !isRepeat && !failure.waive(waivers, now) {
			failures = append(failures, failure)
		}
	}
	return append(standing, failures...), waived
}

// waive gives the finding the reason of the last waiver in force that covers it, and reports whether there is one.
func (f *Finding) waive(waivers []config.Waiver, now time.Time) bool {
	for _, waiver := range waivers {
		switch {
		case !f.isCoveredBy(waiver):
		case waiver.Expires.Passed(now):
			f.WaiverExpired = max(f.WaiverExpired, waiver.Expires.String())
		default:
			f.Reason = waiver.Reason
		}
	}
	if f.Reason != "" {
		f.WaiverExpired = ""
	}
	return f.Reason != ""
}

func (f *Finding) isCoveredBy(waiver config.Waiver) bool {
	hasAddress := f.Address != "" && wildcard.Match(waiver.Address, f.Address)
	addressFits := waiver.Address == "" || hasAddress
	planFits := waiver.Plan == "" || wildcard.Match(waiver.Plan, f.Plan)
	namesFit := Names{f.Cluster, f.ClusterARN, f.Principal}.fit(waiver) || f.Real.fit(waiver)
	return wildcard.Match(waiver.Rule, f.Rule) && addressFits && planFits && namesFit
}

func (n Names) fit(waiver config.Waiver) bool {
	return config.MatchesCluster(waiver.Cluster, n.Cluster, n.ClusterARN) &&
		config.MatchesPrincipal(waiver.Principal, n.Principal)
}

// bareFailure is what remains of a finding about a failed run once its explanation is waived.
func (f *Finding) bareFailure() Finding {
	failure := Finding{
		Rule: RunFailed, Severity: f.failure, Certainty: Known, Plan: f.Plan,
		Message: wording.FailureMessage.Words(),
		Chain:   []Step{{Text: wording.FailureStep.With(wording.Rule(f.Rule))}},
		Fix:     wording.FailureFix.Words(),
	}
	failure.Identify()
	return failure
}
