package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/model"
)

func grantee(name string, route model.Route, status model.Status, level model.Level) model.Principal {
	return model.Principal{
		ARN: "arn:aws:iam::123456789012:role/" + name, After: model.Access{Exists: true},
		Grants: []model.Grant{{Kind: route, After: model.GrantState{Status: status, Rights: model.Rights{Level: level}}}},
	}
}

func chartOf(principals ...model.Principal) string {
	cluster := model.Cluster{Name: "prod", Principals: principals, Live: inventory.Survey{Entries: true, AWSAuth: true}}
	cluster.After.Mode = inventory.APIMode
	return flowchart(cluster, boxesOf(cluster))
}

func TestFlowchartMarksBrokenRoutes(t *testing.T) {
	got := chartOf(
		grantee("ops", model.Entry, model.Active, model.Admin),
		grantee("ci", model.Entry, model.Stale, model.Admin),
		grantee("old", model.AWSAuth, model.Shadowed, model.Admin),
		model.Principal{ARN: "arn:aws:iam::123456789012:role/node", Uses: []model.Use{{Kind: inventory.NodeGroup}}},
		model.Principal{ARN: "arn:aws:iam::123456789012:role/control-plane", Uses: []model.Use{{Kind: inventory.ControlPlane}}},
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
	if got, _, _ = strings.Cut(got, "  classDef"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestFlowchartStaysSmallOnALargeCluster(t *testing.T) {
	var principals []model.Principal
	for i := range 500 {
		principals = append(principals, grantee(fmt.Sprint(strings.Repeat("team/", 40), i), model.Entry, model.Active, model.Limited))
	}
	got := chartOf(append(principals, grantee("last", model.Entry, model.Stale, model.Admin))...)
	if len(got) > 1000 || !strings.Contains(got, "and 494 more") || !strings.Contains(got, "role/last") {
		t.Errorf("want a short chart that counts the many and names the broken one, got:\n%s", got)
	}
}

func TestFlowchartLabelsAreInert(t *testing.T) {
	inert := regexp.MustCompile(`^([A-Za-z0-9/-]|#\d+;)+$`)
	for _, name := range []string{`a"] --> b["`, "<img src=x>", "a\n```\n# b", "%%{init: {}}%%", "**a** _b_ www.example.com", "fa:fa-user $$x$$", "##[error]", "#quot;\u202e"} {
		if got := label(name); !inert.MatchString(got) {
			t.Errorf("label(%q) = %q", name, got)
		}
	}
}
