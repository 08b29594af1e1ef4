package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
)

func isSameRight(a, b eks.Right) bool {
	return a.Role == b.Role && a.Scope == b.Scope && a.ClusterWide == b.ClusterWide && a.Via == b.Via
}

func holds(rights []eks.Right, right eks.Right) bool {
	return slices.ContainsFunc(rights, func(other eks.Right) bool { return isSameRight(right, other) })
}

// holding is one role, held in one way, in all its scopes. The scopes that the other side lacks come first.
type holding struct {
	eks.Right
	scopes  []string
	differs bool
}

func holdingsOf(rights, others []eks.Right) []*holding {
	kept := map[[3]string]bool{}
	for _, other := range others {
		kept[[3]string{other.Role, other.Via, other.Namespaces}] = len(other.Gains)+len(other.Loses) == 0
	}
	isKept := func(r eks.Right) bool {
		return kept[[3]string{r.Role, r.Via, r.Namespaces}] && len(r.Gains)+len(r.Loses) == 0
	}
	var holdings []*holding
	byRole := map[[3]string]*holding{}
	for _, right := range slices.Concat(filter(rights, func(r eks.Right) bool { return !isKept(r) }),
		filter(rights, isKept)) {
		key := [3]string{right.Role, right.Via, fmt.Sprint(right.ClusterWide, right.Gains, right.Loses)}
		if byRole[key] == nil {
			byRole[key] = &holding{Right: right, differs: !isKept(right)}
			holdings = append(holdings, byRole[key])
		}
		byRole[key].scopes = append(byRole[key].scopes, right.Scope)
	}
	return holdings
}

// rights words one side's rights, as in "Edit on payments, web". Of many, it counts those that the other side has too.
func (s speech) rights(rights, others []eks.Right) string {
	const few, most = 3, 6
	holdings := holdingsOf(rights, others)
	differing := len(filter(holdings, func(h *holding) bool { return h.differs }))
	shown := min(len(holdings), max(few, min(differing, most)))
	texts := each(holdings[:shown], s.holding)
	if shown < len(holdings) {
		texts = append(texts, "and "+counted(len(holdings)-shown, "other role"))
	}
	return strings.Join(texts, "; ")
}

var policyName = regexp.MustCompile(`^AmazonEKS(\w+)Policy$`)

func (s speech) holding(h *holding) string {
	const shownScopes, shownRules = 5, 3
	role, scope := h.Role, "the cluster"
	if h.Via == eks.ViaPolicy {
		role = policyName.ReplaceAllString(role, "$1")
	}
	if !h.ClusterWide {
		scope = s.names(slices.Compact(h.scopes), shownScopes)
	}
	text := s.word(role) + " on " + scope + bracketed(s.via(h.Right))
	switch {
	case h.Rules != nil && h.Rules.Missing:
		return text + ", a role that does not exist"
	case h.Doubtful:
		return "perhaps " + text
	}
	var edits []string
	if len(h.Gains) > 0 {
		edits = append(edits, "gains "+s.names(h.Gains, shownRules))
	}
	if len(h.Loses) > 0 {
		edits = append(edits, "loses "+s.names(h.Loses, shownRules))
	}
	if len(edits) > 0 {
		text += ", which " + strings.Join(edits, " and ")
	}
	return text
}

// via names the group or user through which a right is held, if any.
func (s speech) via(right eks.Right) string {
	for _, kind := range []string{"group ", "user "} {
		if name, ok := strings.CutPrefix(right.Via, kind); ok {
			return kind + s.name(name)
		}
	}
	return ""
}
