package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
)

func viewer(name, arn string, scopes ...string) eks.AccessRow {
	row := eks.AccessRow{
		Cluster: "prod", ClusterARN: arn, ClusterID: arn, Principal: "arn:aws:iam::111111111111:role/" + name,
		Before: eks.NoAccess, BeforeVia: eks.NoRoute, After: eks.Limited, AfterVia: eks.ViaEntry,
	}
	for _, scope := range scopes {
		row.RightsAfter = append(row.RightsAfter, eks.Right{
			Role: "AmazonEKSViewPolicy", Scope: scope, Namespaces: scope, Via: eks.ViaPolicy,
		})
	}
	return row
}

func shows(t *testing.T, r *Report, want string) string {
	t.Helper()
	visible, _, _ := strings.Cut(Markdown(r, MarkdownOptions{}), "<details")
	if !strings.Contains(visible, want) {
		t.Errorf("%s is missing from:\n%s", want, visible)
	}
	return visible
}

func TestManyChangesStayShortAndNoneIsLost(t *testing.T) {
	r := &Report{}
	for n := range 200 {
		r.Access = append(r.Access,
			viewer(fmt.Sprint("p", n), "", map[bool]string{true: "web", false: fmt.Sprint("team-", n)}[n < 150]))
	}
	r.Access[199].Before, r.Access[199].After = eks.Admin, eks.NoAccess
	visible := shows(t, r, "| prod | `role/p0`, `role/p1`, `role/p2` and 147 more | none | View on `web` |")
	if lines := strings.Split(visible, "\n"); len(lines) > 27 || !strings.Contains(lines[4], "role/p199") ||
		strings.Count(Markdown(r, MarkdownOptions{}), "`role/p") != 200 {
		t.Error(visible)
	}
}

func TestARenamedRoleIsOneRow(t *testing.T) {
	next := viewer("new", "", "web")
	old := eks.AccessRow{
		Cluster: "prod", Principal: "arn:aws:iam::111111111111:role/old", Successor: next.Principal,
		Before: eks.Limited, BeforeVia: eks.ViaEntry, RightsBefore: next.RightsAfter, After: eks.NoAccess,
		AfterVia: eks.NoRoute,
	}
	shows(t, &Report{Access: []eks.AccessRow{next, old}},
		"---|\n| prod | `role/old`, renamed `role/new` | View on `web` | View on `web` |\n\n")
}

func TestClustersOfOneNameAreToldApart(t *testing.T) {
	r := &Report{}
	for _, region := range []string{"us-east-1", "eu-west-1"} {
		arn := "arn:aws:eks:" + region + ":111111111111:cluster/prod"
		r.Clusters = append(r.Clusters, Cluster{Name: "prod", ARN: arn})
		r.Access = append(r.Access, viewer("dev", arn, "a", "b"))
	}
	shows(t, r, "| prod (`eu-west-1`) | `role/dev` | none | View on `a`, `b` |")
}
