package finding

import (
	"cmp"
	"slices"
	"strings"
)

// Precedence says how a rule stands to the others.
type Precedence struct {
	Family string
	// Supersedes lists the rules, and the families of rules, whose findings of the same cause it stands for.
	Supersedes []string
}

// Reduce leaves one finding for each cause: it drops repeats, and the findings that another's rule supersedes.
func Reduce(findings []Finding, rules map[string]Precedence) []Finding {
	slices.SortStableFunc(findings, Compare)
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return Compare(a, b) == 0 })
	r := reduction{findings: findings, rules: rules, byScope: map[scope][]int{}}
	for i, f := range findings {
		if f.Diagnosis || f.Rule == RunFailed {
			findings[i].failure = f.Severity
		}
		if len(rules[f.Rule].Supersedes) > 0 || f.Diagnosis || f.Severity == Error {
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
		last, ok := lastOwner(owners, i)
		if !ok {
			owners[i] = -1 // rules that supersede each other in a circle must not all vanish
		} else if findings[i].failure != "" {
			findings[last].failure = findings[i].failure
		}
	}
	var kept []Finding
	for i, f := range findings {
		if owners[i] < 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// lastOwner follows the owners from the ith finding to the one that is kept. It fails if they lead back to the ith.
func lastOwner(owners []int, i int) (last int, ok bool) {
	last = i
	for range owners {
		if owners[last] < 0 {
			break
		}
		last = owners[last]
		if last == i {
			return i, false
		}
	}
	return last, true
}

type scope struct{ plan, cluster, principal string }

func scopeOf(f Finding) scope {
	return scope{cluster: cmp.Or(f.ClusterARN, f.Cluster), principal: f.Principal}
}

type reduction struct {
	findings []Finding
	rules    map[string]Precedence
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
		asNew := !other.Existing || f.Existing
		asGrave := asNew && other.Severity.Rank() >= f.Severity.Rank()
		if !other.Diagnosis && asGrave && r.supersedes(other, f) && !r.supersedes(f, other) {
			return j
		}
	}
	return -1
}

func (r reduction) supersedes(a, b Finding) bool {
	names := r.rules[a.Rule].Supersedes
	named := slices.Contains(names, b.Rule) || slices.Contains(names, r.rules[b.Rule].Family)
	return named && a.Rule != b.Rule && !a.StandsAlone
}

// diagnosed returns the finding that has said already what an error in the log means: best the one
// that the partial plan gave, since that knows the cause.
func (r reduction) diagnosed(i int) int {
	f, repeated := r.findings[i], -1
	for _, j := range r.byScope[scope{plan: f.Plan}] {
		other := r.findings[j]
		supersedesIt := f.Address != "" && strings.Contains(other.Message, f.Address) && r.supersedes(other, f)
		sameCause := other.Rule == f.Rule || supersedesIt
		switch {
		case !other.Diagnosis && !other.Existing && other.Severity == f.Severity && sameCause:
			return j
		case other.Diagnosis && j < i && repeated < 0 && other.Message == f.Message:
			repeated = j
		}
	}
	return repeated
}

// absorb keeps what the owner would otherwise not say.
func absorb(owner *Finding, f Finding) {
	const quotes = 3
	switch {
	case f.Diagnosis && len(f.Chain) > 0:
		owner.Also = append(owner.Also, f.Chain[0].Text)[:min(len(owner.Also)+1, quotes)]
	case owner.Principal != "" && f.Message != owner.Message && !slices.Contains(owner.Also, f.Message):
		owner.Also = append(owner.Also, f.Message)
	}
}
