package finding

import (
	"slices"
)

// Acceptance sets aside the finding with one fingerprint. By is empty unless it was made in a comment.
type Acceptance struct {
	Fingerprint, By, Reason string
	// Refusal says why it does not count. It then has no fingerprint.
	Refusal string
}

// Refused words the refusal.
func (a Acceptance) Refused() string {
	return "the acceptance by " + a.By + " does not count: " + a.Refusal
}

// Accept sets aside the findings that an acceptance names, and explains the acceptances that had no effect.
func Accept(findings []Finding, acceptances []Acceptance) (standing, accepted []Finding, idle []string) {
	for _, f := range findings {
		i := slices.IndexFunc(acceptances, func(a Acceptance) bool { return f.answersTo(a.Fingerprint) })
		if i < 0 {
			standing = append(standing, f)
			continue
		}
		f.Reason, f.AcceptedBy, f.WaiverExpired = acceptances[i].Reason, acceptances[i].By, ""
		accepted = append(accepted, f)
	}
	for _, a := range acceptances {
		if a.Refusal != "" {
			idle = append(idle, a.Refused())
		} else if !slices.ContainsFunc(accepted, func(f Finding) bool { return f.answersTo(a.Fingerprint) }) {
			idle = append(idle, a.unmatched())
		}
	}
	return standing, accepted, idle
}

func (a Acceptance) unmatched() string {
	subject := "the acceptance of " + a.Fingerprint
	if a.By != "" {
		subject += " by " + a.By
	}
	return subject + " matches no finding that stands. It is mistyped, or the finding has changed or gone since"
}
