package live_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
)

// foretelling saves the report of a real plan, which takes one of two admins off the cluster prod.
func foretelling(t *testing.T, edit func(*report.Report)) string {
	t.Helper()
	r := check(t, "ok-one-admin-offboarded", gate.Options{})
	r.Clusters[0].Version = "1.33"
	edit(r)
	var text strings.Builder
	equal(t, "error", report.WriteJSON(&text, r), nil)
	return writeFile(t, "report.json", text.String())
}

func asItIs(*report.Report) {}

func withWorkload(r *report.Report) {
	r.Workloads = []eks.WorkloadRow{{
		Cluster: "prod", ClusterARN: r.Clusters[0].ARN, Namespace: "shop", ServiceAccount: "api",
		After: role("api"), AfterVia: eks.IRSA,
	}}
}

// applied serves the account as that report foretells it, and then as edit leaves it.
func applied(t *testing.T, edit func(*livetest.Cloud, *livetest.Cluster)) {
	t.Helper()
	r := check(t, "ok-one-admin-offboarded", gate.Options{})
	cloud := &livetest.Cloud{Clusters: []livetest.Cluster{{Name: "prod", Mode: eks.Mode(r.Clusters[0].Mode)}}}
	prod := &cloud.Clusters[0]
	for _, row := range r.Access {
		cloud.Add(row.Principal)
		if row.After == eks.Admin {
			prod.Entries = append(prod.Entries, livetest.Entry{Principal: row.Principal, Policies: admin})
		}
	}
	edit(cloud, prod)
	cloud.Start(t)
}

func differences(r *report.Report) string {
	lines := r.Problems
	for _, f := range r.Findings {
		lines = append(lines, f.Message, report.Details(f))
	}
	return strings.Join(lines, "\n")
}

func TestVerify(t *testing.T) {
	type account = func(*livetest.Cloud, *livetest.Cluster)
	untouched := func(*livetest.Cloud, *livetest.Cluster) {}
	for name, test := range map[string]struct {
		account account
		report  func(*report.Report)
		status  int
		want    []string
	}{
		"all is as foretold": {untouched, asItIs, 0, nil},
		"someone whom the report does not know gets in": {func(cloud *livetest.Cloud, c *livetest.Cluster) {
			cloud.Add(role("other"))
			c.Entries = append(c.Entries, livetest.Entry{Principal: role("other"), Policies: admin})
		}, asItIs, 0, nil},
		"the apply has not run": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.Entries = append(c.Entries, livetest.Entry{Principal: role("contractor-admin"), Policies: admin})
		}, asItIs, 1, []string{"role/contractor-admin", "foretold: none", "seen: admin (entry)"}},
		"an admin's entry is stale": {func(cloud *livetest.Cloud, c *livetest.Cluster) {
			cloud.Created[c.Entries[0].Principal] = livetest.EntriesMade.Add(time.Hour)
		}, asItIs, 1, []string{"seen: none", "an audit says, by stale-access-entry", "aws eks create-access-entry"}},
		"the version has not moved": {
			untouched, func(r *report.Report) { r.Clusters[0].Version = "1.34" }, 1, []string{"the Kubernetes version"},
		},
		"a node group is degraded": {func(cloud *livetest.Cloud, c *livetest.Cluster) {
			cloud.Add(role("node"))
			c.NodeGroups, c.GroupFields = map[string]string{"apps": role("node")}, map[string]fields{"apps": {
				"status": "DEGRADED", "health": fields{"issues": []fields{{"code": "AccessDenied"}}},
			}}
		}, asItIs, 1, []string{"node group apps", "DEGRADED, with AccessDenied"}},
		"the cluster is gone": {
			func(cloud *livetest.Cloud, _ *livetest.Cluster) { cloud.Clusters = nil }, asItIs, 1, []string{"does not exist"},
		},
		"it was meant to go": {
			func(cloud *livetest.Cloud, _ *livetest.Cluster) { cloud.Clusters = nil },
			func(r *report.Report) { r.Clusters[0].Deleted = true }, 0, nil,
		},
		"a name has become known": {func(cloud *livetest.Cloud, c *livetest.Cluster) {
			cloud.Add(role("ops-2031"))
			c.Entries = append(c.Entries, livetest.Entry{Principal: role("ops-2031"), Policies: admin})
		}, func(r *report.Report) {
			row := eks.AccessRow{Principal: role("ops-(new)"), After: eks.Admin, AfterVia: eks.ViaEntry}
			row.Cluster, row.ClusterARN = r.Clusters[0].Name, r.Clusters[0].ARN
			r.Access = append(r.Access, row)
		}, 0, nil},
		"a service account has no role": {untouched, withWorkload, 1, []string{"the role of shop/api", "foretold: role/api (irsa)"}},
		"the entries cannot be read": {func(cloud *livetest.Cloud, _ *livetest.Cluster) {
			cloud.Faults = refusing("eks:ListAccessEntries")
		}, asItIs, 2, []string{"could not be read"}},
		"nothing rests on an endpoint that refuses": {func(cloud *livetest.Cloud, _ *livetest.Cluster) {
			cloud.Faults = refusing(livetest.ListObjects)
		}, asItIs, 0, nil},
		"a service account does": {func(cloud *livetest.Cloud, _ *livetest.Cluster) {
			cloud.Faults = refusing(livetest.ListObjects)
		}, withWorkload, 2, []string{"cannot compare shop/api", "live.skip"}},
		"an update outlasts the timeout": {func(_ *livetest.Cloud, c *livetest.Cluster) {
			c.Fields = fields{"status": "UPDATING"}
		}, asItIs, 2, []string{"still working on cluster prod", "--timeout"}},
	} {
		t.Run(name, func(t *testing.T) {
			applied(t, test.account)
			options := gate.Options{}
			if strings.Contains(name, "timeout") {
				options.Timeout = 3 * time.Second
			}
			r := gate.Verify(t.Context(), options, foretelling(t, test.report))
			if r.ExitCode() != test.status {
				t.Errorf("the status is %d: %s", r.ExitCode(), differences(r))
			}
			contains(t, differences(r), test.want...)
			for _, f := range r.Findings {
				line := f.Chain[len(f.Chain)-1].Text
				for _, name := range []string{"prod", "role/", livetest.Account, "apps", "shop"} {
					equal(t, line+" holds "+name, strings.Contains(line, name), false)
				}
			}
		})
	}
}

func TestVerifyWaitsForAnUpdate(t *testing.T) {
	var asked atomic.Int32
	applied(t, func(cloud *livetest.Cloud, _ *livetest.Cluster) {
		updating := livetest.Answer(http.StatusOK, `{"cluster": {"name": "prod", "status": "UPDATING", "endpoint": "",
			"arn": "arn:aws:eks:us-east-1:123456789012:cluster/prod", "accessConfig": {"authenticationMode": "API"}}}`)
		cloud.Faults = map[string]livetest.Fault{"eks:DescribeCluster": func(w http.ResponseWriter, r *http.Request) bool {
			return asked.Add(1) == 1 && updating(w, r)
		}}
	})
	r := gate.Verify(t.Context(), gate.Options{}, foretelling(t, asItIs))
	equal(t, "differences", differences(r), "")
	equal(t, "reads", asked.Load(), 2)
}
