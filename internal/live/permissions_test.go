package live_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/wildcard"
)

func example(t *testing.T, name string, decode func([]byte, any) error, into any) {
	t.Helper()
	text, err := os.ReadFile("../../examples/live/" + name)
	if err == nil {
		err = decode(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestDocumentedPolicyAllowsExactlyTheCallsMade(t *testing.T) {
	type statement struct{ Action, Resource []string }
	var policy struct{ Statement []statement }
	example(t, "iam-policy.json", json.Unmarshal, &policy)
	cloud := healthy()
	cloud.Start(t)
	read(t, live.Request{Caller: true})
	read(t, live.Request{Clusters: []live.Target{{ClusterRef: domain.ClusterRef{Name: "prod"}, NewVersion: "1.34"}}})

	isRead := regexp.MustCompile(`^\w+:(Get|List|Describe)[A-Z]\w+$`)
	for _, call := range cloud.Calls("") {
		needsNoRight := call.Action == "sts:GetCallerIdentity" || call.Action == livetest.GetAWSAuth
		allowed := slices.ContainsFunc(policy.Statement, func(s statement) bool {
			return slices.Contains(s.Action, call.Action) && slices.ContainsFunc(s.Resource, func(pattern string) bool { return wildcard.Match(pattern, call.Resource) })
		})
		if !isRead.MatchString(call.Action) || !allowed && !needsNoRight {
			t.Errorf("%s on %s is not a read that the policy allows", call.Action, call.Resource)
		}
	}
	for _, s := range policy.Statement {
		for _, action := range s.Action {
			if len(cloud.Calls(action)) == 0 {
				t.Errorf("the policy allows %s, which is never called", action)
			}
		}
	}
}

func TestDocumentedRoleAllowsExactlyTheRequestMade(t *testing.T) {
	var rbac struct {
		Metadata struct{ Namespace string }
		Rules    []map[string][]string
	}
	example(t, "rbac.yaml", yaml.Unmarshal, &rbac)
	cloud := healthy()
	cloud.Start(t)
	read(t, live.Request{})

	var allowed []livetest.Call
	for _, rule := range rbac.Rules {
		only := func(key string) string { return strings.Join(rule[key], ",") }
		path := "/api/v1/namespaces/" + rbac.Metadata.Namespace + "/" + only("resources") + "/" + only("resourceNames")
		allowed = append(allowed, livetest.Call{Action: livetest.GetAWSAuth, Resource: strings.ToUpper(only("verbs")) + " " + path})
	}
	equal(t, "requests", cloud.Calls(livetest.GetAWSAuth), allowed)
}
