package live_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/teardown"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/support/wildcard"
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
	cloud := withPolicies(healthy())
	cloud.Start(t)
	read(t, live.Request{Caller: true, Doomed: []teardown.Doomed{{Kind: uses.Subnet, ID: "subnet-1"}}})
	read(t, live.Request{Permissions: live.Permissions{Of: func(*fact.Inventory) map[string][]string {
		return map[string][]string{role("node"): nil}
	}}})
	read(t, live.Request{Clusters: []live.Target{{ClusterRef: fact.ClusterRef{Name: "prod"}, NewVersion: "1.34"}}})
	read(t, live.Request{Touched: oneOfEachLead()})
	read(t, live.Request{Addons: []live.Addon{{Settings: compute.Settings{Addon: "coredns", Version: "v1"}}}})

	isRead := regexp.MustCompile(`^\w+:(Get|List|Describe)[A-Z]\w+$`)
	for _, call := range cloud.Calls("") {
		needsNoRight := call.Action == "sts:GetCallerIdentity" || strings.HasPrefix(call.Action, "kubernetes:")
		allowed := slices.ContainsFunc(policy.Statement, func(s statement) bool {
			return slices.Contains(s.Action, call.Action) && slices.ContainsFunc(s.Resource, func(pattern string) bool {
				return wildcard.Match(pattern, call.Resource)
			})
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

func TestDocumentedRolesAllowExactlyTheRequestsMade(t *testing.T) {
	type manifest struct {
		Metadata struct{ Namespace string }
		Rules    []map[string][]string
	}
	var manifests []manifest
	example(t, "rbac.yaml", func(text []byte, _ any) error {
		for document := range strings.SplitSeq(string(text), "\n---\n") {
			manifests = append(manifests, manifest{})
			if err := yaml.Unmarshal([]byte(document), &manifests[len(manifests)-1]); err != nil {
				return err
			}
		}
		return nil
	}, nil)
	cloud := healthy()
	cloud.Start(t)
	read(t, live.Request{Clusters: []live.Target{{ClusterRef: fact.ClusterRef{Name: "prod"}, Drains: true}}})

	var allowed, made []string
	for _, m := range manifests {
		for _, rule := range m.Rules {
			root := map[bool]string{
				true: "/api/v1/", false: "/apis/" + rule["apiGroups"][0] + "/v1/",
			}[rule["apiGroups"][0] == ""]
			for _, resource := range rule["resources"] {
				if m.Metadata.Namespace != "" {
					resource = "namespaces/" + m.Metadata.Namespace + "/" + resource + "/" +
						strings.Join(rule["resourceNames"], ",")
				}
				allowed = append(allowed, strings.Join(rule["verbs"], ",")+" "+root+resource)
			}
		}
	}
	for action, verb := range map[string]string{livetest.GetAWSAuth: "get", livetest.ListObjects: "list"} {
		for _, call := range cloud.Calls(action) {
			made = append(made, strings.Replace(call.Resource, "GET", verb, 1))
		}
	}
	equal(t, "requests", slices.Compact(slices.Sorted(slices.Values(made))), slices.Sorted(slices.Values(allowed)))
}
