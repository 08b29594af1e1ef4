package scenario

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/query"
	"github.com/eksgate/eksgate/internal/subject/rbac"
)

type observed map[string]map[string]struct{ Groups []string }

func (o observed) level(cluster, principal string) eks.Level {
	switch groups := o[cluster][principal].Groups; {
	case slices.Contains(groups, "system:masters"):
		return eks.Admin
	case slices.Contains(groups, "system:nodes"):
		return eks.Node
	case len(groups) > 0:
		return eks.Limited
	}
	return eks.NoAccess
}

// verifyAccess holds the predicted table against who really got in after the apply.
func (s scenario) verifyAccess(t *testing.T, rows []eks.AccessRow) {
	t.Helper()
	var outcome struct {
		Apply  string   `json:"apply"`
		Before observed `json:"access_before"`
		After  observed `json:"access_after"`
	}
	if _, err := os.Stat(s.path("outcome.json")); err == nil {
		readJSON(t, s.path("outcome.json"), &outcome)
	}
	if outcome.Apply != "ok" {
		return
	}
	for cluster, principals := range outcome.Before {
		for principal := range principals {
			before := outcome.Before.level(cluster, principal)
			after := outcome.After.level(cluster, principal)
			predicted := eks.UnknownLevel
			if i := slices.IndexFunc(rows, func(row eks.AccessRow) bool {
				return row.Cluster == cluster && row.Principal == principal
			}); i >= 0 {
				predicted = rows[i].After
			}
			lost := after != before && after != eks.Admin && before != eks.NoAccess &&
				!slices.Contains(s.Unseen, principal)
			if predicted != after && (lost || predicted != eks.UnknownLevel) {
				t.Errorf("%s on %s went from %s to %s, and the table says %s", principal, cluster, before,
					after, predicted)
			}
		}
	}
}

// verifyWorkloads holds the table against the roles that pods really got.
func (s scenario) verifyWorkloads(t *testing.T, rows []eks.WorkloadRow) {
	t.Helper()
	type pods map[string]map[string]struct{ Obstacle string }
	var outcome struct {
		Before pods `json:"workloads_before"`
		After  pods `json:"workloads_after"`
	}
	readJSON(t, s.path("outcome.json"), &outcome)
	said := map[[2]string]string{}
	for _, row := range rows {
		said[[2]string{row.Cluster, row.Namespace + "/" + row.ServiceAccount}] = row.After
	}
	for cluster, accounts := range outcome.After {
		for name, after := range accounts {
			before, existed := outcome.Before[cluster][name]
			predicted := cmp.Or(said[[2]string{cluster, name}], "unknown")
			isUnchanged := existed && (before.Obstacle == "") == (after.Obstacle == "")
			isRight := map[bool]bool{
				true: isUnchanged, false: (predicted == "none") == (after.Obstacle != ""),
			}[predicted == "unknown"]
			if !isRight && !slices.Contains(s.Unseen, name) {
				t.Errorf("%s ends with the obstacle %q, and the table says %s", name, after.Obstacle, predicted)
			}
		}
	}
}

// verifyRights holds the rights against what the API server allowed. A change must be predicted, and no certain answer
// may be wrong.
func (s scenario) verifyRights(t *testing.T, rows []eks.AccessRow) {
	t.Helper()
	type reviews map[string]struct {
		Asked   []string
		Allowed map[string][]string
	}
	var outcome struct {
		Apply  string
		Before reviews `json:"rights_before"`
		After  reviews `json:"rights_after"`
	}
	readJSON(t, s.path("outcome.json"), &outcome)
	if outcome.Apply != "ok" {
		return
	}
	for _, row := range rows {
		for _, asked := range outcome.After[row.Cluster].Asked {
			words := append(strings.Fields(asked), "", "")
			question, err := query.ParseQuestion(words[0], words[1], words[3])
			predicted, _ := rbac.Best(question.Request, row.RightsAfter, row.UnlistedAfter)
			could := slices.Contains(outcome.Before[row.Cluster].Allowed[row.Principal], asked)
			can := slices.Contains(outcome.After[row.Cluster].Allowed[row.Principal], asked)
			if isRight := map[bool]bool{
				true: could == can, false: (predicted == fact.Yes) == can,
			}[predicted == fact.Maybe]; err != nil || !isRight {
				t.Errorf("%s, %s: the API server says %t, and eksgate %s (%v)", row.Principal, asked, can,
					predicted, err)
			}
		}
	}
}
