package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
)

func grantee(name string, route eks.Route, status eks.Status, level eks.Level) eks.Principal {
	return eks.Principal{
		ARN: "arn:aws:iam::123456789012:role/" + name, After: eks.Access{Exists: true},
		Grants: []eks.Grant{{Kind: route, After: eks.GrantState{Status: status, Rights: eks.Rights{Level: level}}}},
	}
}

func chartOf(principals ...eks.Principal) string {
	cluster := eks.Cluster{
		Core:   eks.Core{Name: "prod", Live: eks.Survey{Entries: true, AWSAuth: true}},
		SignIn: eks.SignIn{Principals: principals},
	}
	cluster.After.Mode = eks.APIMode
	return flowchart(cluster, boxesOf(cluster))
}

func TestFlowchartMarksBrokenRoutes(t *testing.T) {
	got := chartOf(
		grantee("ops", eks.ViaEntry, eks.Active, eks.Admin),
		grantee("ci", eks.ViaEntry, eks.Stale, eks.Admin),
		grantee("old", eks.ViaAWSAuth, eks.Shadowed, eks.Admin),
		eks.Principal{ARN: "arn:aws:iam::123456789012:role/node", Uses: []eks.Use{{Kind: eks.UseNodeGroup}}},
		eks.Principal{
			ARN: "arn:aws:iam::123456789012:role/control-plane", Uses: []eks.Use{{Kind: eks.UseControlPlane}},
		},
	)
	const want = layout + `flowchart LR
  eks(["<b>prod</b><br/>API"])
  box0["<b>BROKEN: nodes with no grant (1)</b><br/>role/node"]:::broken -.-x eks
  route1{{"access entries"}} ==> eks
  box1["<b>BROKEN: stale entry (1)</b><br/>role/ci"]:::broken -.-x route1
  box2["<b>admin (1)</b><br/>role/ops"]:::working --> route1
  route3{{"aws-auth"}} ==> eks
  box3["<b>shadowed by an entry (1)</b><br/>role/old"]:::overridden -.- route3
`
	got, _, _ = strings.Cut(got, "  classDef")
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestFlowchartStaysSmallOnALargeCluster(t *testing.T) {
	var principals []eks.Principal
	for i := range 500 {
		principals = append(principals,
			grantee(fmt.Sprint(strings.Repeat("team/", 40), i), eks.ViaEntry, eks.Active, eks.Limited))
	}
	got := chartOf(append(principals, grantee("last", eks.ViaEntry, eks.Stale, eks.Admin))...)
	if len(got) > 1000 || !strings.Contains(got, "and 494 more") || !strings.Contains(got, "role/last") {
		t.Errorf("want a short chart that counts the many and names the broken one, got:\n%s", got)
	}
}

func TestFlowchartLabelsAreInert(t *testing.T) {
	inert := regexp.MustCompile(`^([A-Za-z0-9/-]|#\d+;)+$`)
	for _, name := range []string{
		`a"] --> b["`, "<img src=x>", "a\n```\n# b", "%%{init: {}}%%", "**a** _b_ www.example.com", "fa:fa-user $$x$$",
		"##[error]", "#quot;\u202e",
	} {
		if got := label(name); !inert.MatchString(got) {
			t.Errorf("label(%q) = %q", name, got)
		}
	}
}
