package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/report"
)

// Reduce leaves one finding for each cause: it drops repeats, and the findings that another's rule supersedes.
func Reduce(findings []report.Finding, rules map[string]Rule) []report.Finding {
	slices.SortStableFunc(findings, report.Compare)
	findings = slices.CompactFunc(findings, func(a, b report.Finding) bool { return report.Compare(a, b) == 0 })
	r := reduction{findings: findings, rules: rules, byScope: map[scope][]int{}}
	for i, f := range findings {
		if len(rules[f.Rule].Supersedes) > 0 || f.Diagnosis || f.Severity == report.Error {
			r.byScope[scope{plan: f.Plan}] = append(r.byScope[scope{plan: f.Plan}], i)
		}
		if f.Cluster != "" && len(rules[f.Rule].Supersedes) > 0 {
			r.byScope[scopeOf(f)] = append(r.byScope[scopeOf(f)], i)
		}
	}
	// Going by the findings as they were found lets a superseded one still stand for those below it.
	owners := make([]int, len(findings))
	for i := range findings {
		owners[i] = r.owner(i)
	}
	for i, owner := range owners {
		if owner >= 0 && owners[owner] < 0 {
			absorb(&findings[owner], findings[i])
		}
	}
	var kept []report.Finding
	for i, f := range findings {
		if owners[i] < 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

type scope struct{ plan, cluster, principal string }

func scopeOf(f report.Finding) scope {
	return scope{cluster: cmp.Or(f.ClusterARN, f.Cluster), principal: f.Principal}
}

type reduction struct {
	findings []report.Finding
	rules    map[string]Rule
	byScope  map[scope][]int
}

// owner returns the finding that stands for the ith, or -1. It is about the same principal, or about the whole
// cluster. Where no cluster is named, it is in the same plan.
func (r reduction) owner(i int) int {
	f := r.findings[i]
	if f.Diagnosis {
		return r.diagnosed(i)
	}
	candidates := slices.Concat(r.byScope[scopeOf(f)], r.byScope[scope{cluster: scopeOf(f).cluster}])
	if f.Cluster == "" {
		candidates = r.byScope[scope{plan: f.Plan}]
	}
	for _, j := range candidates {
		other := r.findings[j]
		if !other.Diagnosis && r.supersedes(other, f) && other.Severity.Rank() >= f.Severity.Rank() && (!other.Existing || f.Existing) && !r.supersedes(f, other) {
			return j
		}
	}
	return -1
}

func (r reduction) supersedes(a, b report.Finding) bool {
	names := r.rules[a.Rule].Supersedes
	return a.Rule != b.Rule && (slices.Contains(names, b.Rule) || slices.Contains(names, r.rules[b.Rule].Family))
}

// diagnosed returns the finding that has said already what an error in the log means: best the one
// that the partial plan gave, since that knows the cause.
func (r reduction) diagnosed(i int) int {
	f, repeated := r.findings[i], -1
	for _, j := range r.byScope[scope{plan: f.Plan}] {
		other := r.findings[j]
		namesIt := f.Address != "" && strings.Contains(other.Message, f.Address)
		switch {
		case !other.Diagnosis && !other.Existing && other.Severity == f.Severity && (other.Rule == f.Rule || namesIt && r.supersedes(other, f)):
			return j
		case other.Diagnosis && j < i && repeated < 0 && other.Message == f.Message:
			repeated = j
		}
	}
	return repeated
}

// absorb keeps what the owner would otherwise not say.
func absorb(owner *report.Finding, f report.Finding) {
	const quotes = 3
	switch {
	case f.Diagnosis && len(f.Chain) > 0:
		owner.Also = append(owner.Also, f.Chain[0].Text)[:min(len(owner.Also)+1, quotes)]
	case owner.Principal != "" && f.Message != owner.Message && !slices.Contains(owner.Also, f.Message):
		owner.Also = append(owner.Also, f.Message)
	}
}
