package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/subject/iam"
)

const readerPattern = "arn:aws:iam::*:role/" + livetest.Reader

func accountID(n int) string { return fmt.Sprintf("%012d", n+1) }

// placed is a healthy account with so many clusters, moved to another account and region.
func placed(account int, region string, clusters int) *livetest.Cloud {
	cloud, model := healthy(), healthy().Clusters[0]
	move := strings.NewReplacer(livetest.Account, accountID(account)).Replace
	cloud.Account, cloud.Region, cloud.Clusters, cloud.PageSize = accountID(account), region, nil, 100
	for _, arn := range []string{
		role("prod-cluster"), role("teams/ops"), role("oncall"), role("node"), role("pods"), role("auto"),
		livetest.User("auditor"),
	} {
		cloud.Add(move(arn))
	}
	for i := range model.Entries {
		model.Entries[i].Principal = move(model.Entries[i].Principal)
	}
	for _, roles := range []map[string]string{model.AWSAuth, model.NodeGroups, model.FargateProfiles} {
		for name, arn := range roles {
			roles[name] = move(arn)
		}
	}
	model.Role = move(model.Role)
	model.PodIdentities[0]["roleArn"] = move(role("pods"))
	model.Fields["computeConfig"].(fields)["nodeRoleArn"] = move(role("auto"))
	for n := range clusters {
		model.Name = strings.TrimSuffix(fmt.Sprint("prod-", n), "-0")
		cloud.Clusters = append(cloud.Clusters, model)
	}
	return cloud
}

func fleetConfig(t testing.TB, accounts int, regions string) string {
	t.Helper()
	var ids []string
	for n := range accounts {
		ids = append(ids, accountID(n))
	}
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, "live:\n  role: %s\n  accounts: [%s]\n  regions: [%s]\n",
		readerPattern, strings.Join(ids, ", "), regions), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// threeAccounts has a cluster named prod in two regions of each. In the second account, the role of ops is recreated.
func threeAccounts(t *testing.T, third map[string]livetest.Fault) (clouds []*livetest.Cloud) {
	t.Helper()
	for account := range 3 {
		clouds = append(clouds, placed(account, "us-east-1", 1), placed(account, "eu-west-1", 1))
	}
	clouds[2].Created["arn:aws:iam::"+accountID(1)+":role/teams/ops"] = livetest.EntriesMade.Add(time.Hour)
	clouds[4].Faults, clouds[5].Faults = third, third
	livetest.StartFleet(t, clouds...)
	return clouds
}

func TestOneAccountThatRefusesHidesNothingOfTheOthers(t *testing.T) {
	for lacks, faults := range map[string]map[string]livetest.Fault{
		"sts:AssumeRole": {"sts:AssumeRole": livetest.Deny}, "eks:ListClusters": {"eks:ListClusters": livetest.Deny},
	} {
		t.Run(lacks, func(t *testing.T) {
			clouds := threeAccounts(t, faults)
			result := gate.Audit(t.Context(), gate.Options{Config: fleetConfig(t, 3, "us-east-1, EU-west-1")})
			equal(t, "exit, clusters and assumptions",
				[]int{result.ExitCode(), len(result.Clusters), len(clouds[0].Calls("sts:AssumeRole"))}, []int{2, 4, 1})
			contains(t, result.Problems[0], "account "+accountID(2), lacks)
			lines := strings.Split(report.Markdown(result, report.MarkdownOptions{}), "\n")
			contains(t, lines[4], "| prod | "+accountID(1)+" | `eu-west-1` | 1 warning |")
			contains(t, lines[6], "| prod | "+accountID(0)+" | `eu-west-1` | passed |")
			contains(t, strings.Join(lines, "\n"), "on `arn:aws:eks:eu-west-1:"+accountID(1)+":cluster/prod`")
		})
	}
}

func TestASlowAccountIsNamed(t *testing.T) {
	threeAccounts(t, map[string]livetest.Fault{"eks:ListAccessEntries": livetest.Hang})
	result := gate.Audit(t.Context(), gate.Options{Config: fleetConfig(t, 3, "us-east-1"), Timeout: 8 * time.Second})
	equal(t, "clusters and problems", []int{len(result.Clusters), len(result.Problems)}, []int{2, 1})
	contains(t, said(result), "cannot read account "+accountID(2)+": reading AWS took more than", "role/teams/ops")
}

func TestANameIsLookedForEverywhere(t *testing.T) {
	threeAccounts(t, nil)
	options := gate.Options{
		Config: fleetConfig(t, 3, "us-east-1"), Regions: []string{"eu-west-1"}, Clusters: []string{"prod"},
	}
	result := gate.Audit(t.Context(), options)
	equal(t, "clusters", len(result.Clusters), 3)
	contains(t, result.Clusters[0].ARN, "eu-west-1")
	options.Clusters = []string{"staging"}
	contains(t, said(gate.Audit(t.Context(), options)), "cannot read cluster staging: there is no such cluster")
}

func TestAPrincipalIsCheckedInItsOwnAccount(t *testing.T) {
	clouds := threeAccounts(t, map[string]livetest.Fault{"sts:AssumeRole": livetest.Deny})
	gone, hidden := "arn:aws:iam::"+accountID(1)+":role/gone", "arn:aws:iam::"+accountID(2)+":role/hidden"
	clouds[0].Clusters[0].Entries = append(clouds[0].Clusters[0].Entries,
		livetest.Entry{Principal: gone, Policies: admin}, livetest.Entry{Principal: hidden, Policies: admin})
	result := gate.Audit(t.Context(), gate.Options{Config: fleetConfig(t, 1, "us-east-1")})
	equal(t, "problems", result.Problems, nil)
	contains(t, said(result), "role/gone", "would not show: "+hidden)
}

func TestTheReadingRoleIsNeverTheRunner(t *testing.T) {
	threeAccounts(t, nil)
	for pattern, want := range map[string]int{readerPattern: 1, "arn:aws:iam::*:role/" + livetest.Caller: 0} {
		callers := fact.All[iam.Caller](&read(t, live.Request{
			Caller: true, Role: pattern, Accounts: []string{accountID(0)},
		}).Inventory)
		equal(t, "callers", len(callers), want)
		if want == 1 {
			equal(t, "caller", callers[0].ARN, role(livetest.Caller))
		}
	}
}

func TestALargeFleetShowsOnlyWhatIsWrong(t *testing.T) {
	sound, broken := placed(0, "us-east-1", 20), placed(1, "us-east-1", 1)
	broken.Created["arn:aws:iam::"+accountID(1)+":role/teams/ops"] = livetest.EntriesMade.Add(time.Hour)
	livetest.StartFleet(t, sound, broken)
	visible, _, _ := strings.Cut(report.Markdown(gate.Audit(t.Context(),
		gate.Options{Config: fleetConfig(t, 2, "us-east-1")}), report.MarkdownOptions{}), "<details")
	equal(t, "lines that pass, graphs and rows", []int{strings.Count(visible, "| passed |"), strings.Count(visible,
		"```mermaid"), strings.Count(visible, "user/auditor` |")}, []int{20, 1, 0})
}

func BenchmarkFleet(b *testing.B) {
	for _, size := range []struct{ accounts, clusters int }{{1, 1}, {10, 10}} {
		b.Run(fmt.Sprint(size.accounts*size.clusters, " clusters"), func(b *testing.B) {
			var clouds []*livetest.Cloud
			for account := range size.accounts {
				clouds = append(clouds, placed(account, "us-east-1", size.clusters))
				clouds[account].Latency = 50 * time.Millisecond
			}
			livetest.StartFleet(b, clouds...)
			options := gate.Options{Config: fleetConfig(b, size.accounts, "us-east-1")}
			for b.Loop() {
				if result := gate.Audit(b.Context(), options); result.Verdict != report.Pass ||
					len(result.Clusters) != size.accounts*size.clusters {
					b.Fatal(said(result))
				}
			}
		})
	}
}
