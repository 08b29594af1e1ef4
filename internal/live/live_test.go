package live_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
)

var (
	role  = livetest.Role
	admin = []string{"AmazonEKSClusterAdminPolicy"}
)

func row(arn string, groups ...string) string {
	return "- {rolearn: '" + arn + "', username: someone, groups: ['" + strings.Join(groups, "', '") + "']}\n"
}

// healthy is an account whose one cluster has a little of everything, and no fault.
func healthy() *livetest.Cloud {
	cloud := &livetest.Cloud{Clusters: []livetest.Cluster{{
		Name: "prod", Mode: eks.MixedMode, Role: role("prod-cluster"),
		Entries: []livetest.Entry{
			{
				Principal: role("teams/ops"),
				Policies:  []string{"AmazonEKSViewPolicy", "AmazonEKSEditPolicy", "AmazonEKSClusterAdminPolicy"},
			},
			{Principal: livetest.User("auditor"), Groups: []string{"readers"}},
			{Principal: role("node"), Type: "EC2_LINUX"},
			{Principal: role("pods"), Type: "FARGATE_LINUX"},
			{Principal: role("auto"), Type: "EC2", Policies: []string{"AmazonEKSAutoNodePolicy"}},
		},
		AWSAuth: map[string]string{
			"mapRoles": row(role("oncall"), "system:masters") + row(role("ops"), "system:masters"),
		},
		NodeGroups:        map[string]string{"a": role("node"), "b": role("node"), "c": role("node")},
		GroupFields:       map[string]fields{"a": {"launchTemplate": fields{"id": "lt-1", "version": "1"}}},
		FargateProfiles:   map[string]string{"jobs": role("pods")},
		IdentityProviders: map[string]string{"sso": "ACTIVE"},
		Updates: []livetest.Update{
			{Type: "AssociateIdentityProviderConfig", Status: "Successful", Started: livetest.EntriesMade},
		},
		Addons: map[string]map[string]any{
			"coredns": {"addonVersion": "v1"}, "eks-pod-identity-agent": {"addonVersion": "v1"},
		},
		PodIdentities: []fields{{"namespace": "media", "serviceAccount": "uploader", "roleArn": role("pods")}},
		Objects:       map[string][]fields{"clusterrolebindings": {bindingOf("", "view", "readers")}},
		Fields: fields{
			"computeConfig":      fields{"enabled": true, "nodeRoleArn": role("auto")},
			"resourcesVpcConfig": fields{"endpointPublicAccess": true, "vpcId": "vpc-1"},
			"identity":           fields{"oidc": fields{"issuer": "https://" + issuer}},
		},
	}}, EC2: map[string]string{"DescribeLaunchTemplateVersions": "<item/>"}}
	cloud.Add(role("prod-cluster"), role("teams/ops"), role("oncall"), role("node"), role("pods"), role("auto"),
		role(livetest.Caller), livetest.User("auditor"))
	return cloud
}

func read(t *testing.T, request live.Request) *live.Snapshot {
	t.Helper()
	request.EveryCluster = len(request.Clusters)+len(request.Touched) == 0
	snapshot, err := live.Read(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func facts[T, Out any](changes []fact.Change[T], pick func(*T) Out) []Out {
	var picked []Out
	for _, change := range changes {
		picked = append(picked, pick(change.Before))
	}
	return picked
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestReadsEveryPageOfEverything(t *testing.T) {
	healthy().Start(t)
	got := read(t, live.Request{Caller: true})
	equal(t, "survey", *fact.Objects[cluster.State](&got.Inventory)[0].Before.Survey, eks.Survey{
		Entries: true, AWSAuth: true, Addons: true, RBAC: true, ServiceAccounts: true, Status: "ACTIVE",
		GroupHealth: []eks.Health{{Name: "a", Status: "ACTIVE"}, {Name: "b", Status: "ACTIVE"}, {Name: "c", Status: "ACTIVE"}},
		AddonHealth: []eks.Health{{Name: "coredns"}, {Name: "eks-pod-identity-agent"}},
	})
	equal(t, "entries", facts(fact.Objects[access.Entry](&got.Inventory), func(e *access.Entry) string {
		return e.Principal
	}),
		[]string{role("auto"), role("node"), role("pods"), role("teams/ops"), livetest.User("auditor")})
	equal(t, "policies", facts(fact.Objects[access.Association](&got.Inventory), func(a *access.Association) string {
		return a.Policy.Name
	}),
		[]string{
			"AmazonEKSAutoNodePolicy", "AmazonEKSViewPolicy", "AmazonEKSEditPolicy", "AmazonEKSClusterAdminPolicy",
		})
	equal(t, "uses", facts(fact.Objects[access.Use](&got.Inventory), func(u *access.Use) string {
		return string(u.Kind) + " " + u.Name
	}),
		[]string{"cluster prod", "auto-mode prod", "node-group a", "node-group b", "node-group c", "fargate jobs"})
	equal(t, "rows", len(fact.Objects[access.Writer](&got.Inventory)[0].Before.Sections[eks.MapRoles].Rows), 2)
	equal(t, "since", fact.Objects[cluster.IdentityProvider](&got.Inventory)[0].Before.Since, livetest.EntriesMade)
	equal(t, "callers", fact.All[iam.Caller](&got.Inventory), []iam.Caller{
		{ARN: role(livetest.Caller), Source: "live"},
	})
	equal(t, "unknowns", fact.All[fact.Unknown](&got.Inventory), nil)
}

func TestEmptyListsAreAnswers(t *testing.T) {
	(&livetest.Cloud{Clusters: []livetest.Cluster{{Name: "bare", Mode: eks.MixedMode}}}).Start(t)
	got := read(t, live.Request{})
	equal(t, "survey", *fact.Objects[cluster.State](&got.Inventory)[0].Before.Survey, eks.Survey{
		Entries: true, AWSAuth: true, Addons: true, RBAC: true, ServiceAccounts: true, Status: "ACTIVE",
	})
	equal(t, "facts", len(fact.Objects[access.Entry](&got.Inventory))+len(fact.Objects[access.Use](&got.Inventory))+
		len(fact.Objects[access.Writer](&got.Inventory))+len(fact.All[fact.Unknown](&got.Inventory)), 0)
}

func TestSkipsWhatTheModeIgnores(t *testing.T) {
	for mode, skipped := range map[eks.Mode]string{
		eks.ConfigMapMode: "eks:ListAccessEntries", eks.APIMode: livetest.GetAWSAuth,
	} {
		t.Run(string(mode), func(t *testing.T) {
			cloud := healthy()
			cloud.Clusters[0].Mode = mode
			cloud.Start(t)
			survey := fact.Objects[cluster.State](&read(t, live.Request{}).Inventory)[0].Before.Survey
			equal(t, "settled", survey.Entries && survey.AWSAuth, true)
			equal(t, skipped, cloud.Calls(skipped), nil)
		})
	}
}

func TestFetchesEachPrincipalOnceAndOnlyInItsOwnAccount(t *testing.T) {
	const foreign = "arn:aws:iam::210987654321:role/vendor"
	cloud := healthy()
	second := cloud.Clusters[0]
	second.Name = "staging"
	second.Entries = []livetest.Entry{{Principal: role("teams/ops")}, {Principal: foreign}, {Principal: role("gone")}}
	cloud.Clusters = append(cloud.Clusters, second)
	cloud.Start(t)
	got := read(t, live.Request{Principals: []string{role("OPS"), role("node-(new)")}})
	var asked []string
	for _, call := range cloud.Calls("iam:GetRole") {
		asked = append(asked, strings.ToLower(strings.TrimPrefix(call.Resource, role(""))))
	}
	equal(t, "roles asked for", slices.Sorted(slices.Values(asked)), []string{
		"auto", "gone", "node", "oncall", "ops", "pods", "prod-cluster",
	})
	equal(t, "foreign", got.Foreign, []string{foreign})
	missing := map[string]bool{}
	for _, principal := range fact.Objects[iam.Principal](&got.Inventory) {
		missing[principal.Before.ARN] = principal.Before.Missing
	}
	equal(t, "missing", missing, map[string]bool{
		role("auto"): false, role("gone"): true, role("node"): false, role("oncall"): false, role("teams/ops"): false,
		role("pods"): false, role("prod-cluster"): false, livetest.User("auditor"): false,
	})
}

func TestRetriesWhenThrottled(t *testing.T) {
	cloud := healthy()
	cloud.Faults = map[string]livetest.Fault{"eks:DescribeAccessEntry": livetest.ThrottleOnce()}
	cloud.Start(t)
	got := read(t, live.Request{})
	equal(t, "unknowns", fact.All[fact.Unknown](&got.Inventory), nil)
	equal(t, "calls", len(cloud.Calls("eks:DescribeAccessEntry")), len(fact.Objects[access.Entry](&got.Inventory))+1)
}

func TestLeavesOutWhatIsDeletedMeanwhile(t *testing.T) {
	cloud := healthy()
	cloud.Faults = map[string]livetest.Fault{
		"eks:DescribeAccessEntry": livetest.Vanish, "eks:DescribeNodegroup": livetest.Vanish,
	}
	cloud.Start(t)
	got := read(t, live.Request{})
	equal(t, "entries and unknowns",
		len(fact.Objects[access.Entry](&got.Inventory))+len(fact.All[fact.Unknown](&got.Inventory)), 0)
	equal(t, "uses", facts(fact.Objects[access.Use](&got.Inventory), func(u *access.Use) string { return u.Name }),
		[]string{"prod", "prod", "jobs"})
}

func TestGivesUpOnAHang(t *testing.T) {
	for _, action := range []string{"sts:GetCallerIdentity", "eks:DescribeAccessEntry", livetest.GetAWSAuth} {
		t.Run(action, func(t *testing.T) {
			cloud := healthy()
			cloud.Faults = map[string]livetest.Fault{action: livetest.Hang}
			cloud.Start(t)
			snapshot, err := live.Read(t.Context(), live.Request{EveryCluster: true, Timeout: 200 * time.Millisecond})
			if snapshot != nil || err == nil {
				t.Fatalf("got %v and %v, want an error only", snapshot, err)
			}
			contains(t, err.Error(), "more than 200ms", "--timeout")
		})
	}
}

func TestSaysHowToSignIn(t *testing.T) {
	for name, test := range map[string]struct{ unset, denied, want string }{
		"no credentials":      {unset: "AWS_ACCESS_KEY_ID", want: "found no AWS credentials. Set AWS_PROFILE"},
		"no region":           {unset: "AWS_REGION", want: "Set AWS_REGION"},
		"refused credentials": {denied: "sts:GetCallerIdentity", want: "Renew the credentials"},
		"no right to list":    {denied: "eks:ListClusters", want: "name the clusters with --cluster"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := healthy()
			cloud.Faults = map[string]livetest.Fault{test.denied: livetest.Deny}
			cloud.Start(t)
			os.Unsetenv(test.unset)
			snapshot, err := live.Read(t.Context(), live.Request{EveryCluster: true})
			if err == nil {
				err = errors.Join(snapshot.Problems...)
			}
			if err == nil {
				t.Fatal("no error")
			}
			contains(t, err.Error(), test.want)
		})
	}
}

func TestNeverTakesANamesake(t *testing.T) {
	for name, test := range map[string]struct {
		ref       fact.ClusterRef
		want      string
		askedOfIn []string
	}{
		"another account": {
			fact.ClusterRef{Name: "prod", Account: "210987654321"}, "it is in account 210987654321", nil,
		},
		"another region": {
			fact.ClusterRef{Name: "prod", Region: "eu-west-1"}, "not in account 123456789012, region eu-west-1",
			[]string{"eu-west-1"},
		},
		"a host for a region": {fact.ClusterRef{Name: "prod", Region: "localhost/"}, "not an AWS region", nil},
		"another endpoint": {
			fact.ClusterRef{Name: "prod", Endpoint: "https://localhost"}, "another endpoint", []string{livetest.Region},
		},
		"no such cluster": {
			fact.ClusterRef{Name: "gone"}, "no such cluster in account 123456789012, region us-east-1",
			[]string{livetest.Region},
		},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := healthy()
			cloud.Start(t)
			got := read(t, live.Request{Clusters: []live.Target{{ClusterRef: test.ref}}})
			if len(got.Problems) != 1 || len(fact.Objects[cluster.State](&got.Inventory)) > 0 {
				t.Fatalf("got problems %v and %d clusters, want one problem only", got.Problems,
					len(fact.Objects[cluster.State](&got.Inventory)))
			}
			contains(t, got.Problems[0].Error(), test.want)
			var regions []string
			for _, call := range cloud.Calls("eks:DescribeCluster") {
				regions = append(regions, call.Region)
			}
			equal(t, "regions asked", regions, test.askedOfIn)
			equal(t, "tokens sent", cloud.Calls(livetest.GetAWSAuth), nil)
		})
	}
}

func TestOnlyKubernetesCanSayThatAWSAuthIsAbsent(t *testing.T) {
	redirect := func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
		return true
	}
	for want, fault := range map[string]livetest.Fault{
		"does not admit":    livetest.Answer(http.StatusUnauthorized, ""),
		"RBAC does not let": livetest.Answer(http.StatusForbidden, `{"kind": "Status", "reason": "Forbidden"}`),
		"status 404":        livetest.Answer(http.StatusNotFound, "<html>no route</html>"),
		"status 200":        livetest.Answer(http.StatusOK, "<html>sign in</html>"),
		"status 302":        redirect,
	} {
		t.Run(want, func(t *testing.T) {
			cloud := healthy()
			cloud.Faults = map[string]livetest.Fault{livetest.GetAWSAuth: fault}
			cloud.Start(t)
			got := read(t, live.Request{})
			equal(t, "read", fact.Objects[cluster.State](&got.Inventory)[0].Before.Survey.AWSAuth, false)
			equal(t, "requests", len(cloud.Calls(livetest.GetAWSAuth)), 1)
			contains(t, fact.All[fact.Unknown](&got.Inventory)[0].Error, want)
		})
	}
}

func TestSendsTheTokenOnlyOverTrustedTLS(t *testing.T) {
	cloud := healthy()
	cloud.Start(t)
	fields := cloud.Clusters[0].Fields

	fields["certificateAuthority"] = nil
	contains(t, fact.All[fact.Unknown](&read(t, live.Request{}).Inventory)[0].Error, "--ca-bundle")
	equal(t, "requests without trust", cloud.Calls(livetest.GetAWSAuth), nil)

	bundle := writeFile(t, "proxy.pem", string(cloud.CA()))
	equal(t, "unknowns with a bundle", fact.All[fact.Unknown](&read(t, live.Request{CABundle: bundle}).Inventory), nil)

	fields["endpoint"] = os.Getenv("AWS_ENDPOINT_URL")
	contains(t, fact.All[fact.Unknown](&read(t, live.Request{}).Inventory)[0].Error, "no HTTPS endpoint")

	if _, err := live.Read(t.Context(), live.Request{CABundle: writeFile(t, "empty.pem", "text")}); err == nil {
		t.Error("a bundle with no certificate was accepted")
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := t.TempDir() + "/" + name
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBoundsCallsAndReportsProgress(t *testing.T) {
	cloud := large(150, 5*time.Millisecond)
	cloud.Start(t)
	var endings []int
	read(t, live.Request{Progress: func(done, total int) {
		if done == total {
			endings = append(endings, done)
		}
	}})
	if peak := cloud.Peak(); peak < 2 || peak > 60 {
		t.Errorf("%d calls were in flight at once, want 2 to 60: 20 each to the region, to IAM and to the cluster",
			peak)
	}
	equal(t, "times that progress was complete", endings, []int{len(cloud.Calls("")) + 1})
}

func TestAReplyWithoutItsListIsNoAnswer(t *testing.T) {
	cloud := healthy()
	cloud.Faults = map[string]livetest.Fault{"eks:ListAccessEntries": func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = io.WriteString(w, "{}")
		return true
	}}
	cloud.Start(t)
	got := read(t, live.Request{})
	equal(t, "entries surveyed", fact.Objects[cluster.State](&got.Inventory)[0].Before.Survey.Entries, false)
	equal(t, "unknowns", len(fact.All[fact.Unknown](&got.Inventory)), 1)
}
