package schema

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

var update = flag.Bool("update", false, "rewrite the schemas from the Go types")

var enums = map[reflect.Type]string{
	reflect.TypeFor[op.Action]():  "none create read update replace delete forget unknown",
	reflect.TypeFor[eks.Kind]():   "role user root session other unknown",
	reflect.TypeFor[eks.Origin](): "plan eks live",
	reflect.TypeFor[eks.UseKind](): "cluster node-group self-managed karpenter fargate auto-mode node-class " +
		"cni capability",
	reflect.TypeFor[eks.Level]():          "admin node limited none unknown",
	reflect.TypeFor[eks.Route]():          "entry aws-auth creator none",
	reflect.TypeFor[eks.Status]():         "active stale shadowed ignored absent unknown",
	reflect.TypeFor[eks.Mode]():           "CONFIG_MAP API_AND_CONFIG_MAP API unknown",
	reflect.TypeFor[eks.StepKind]():       "resource data variable local output depends_on",
	reflect.TypeFor[eks.DependencyKind](): "kms-key irsa identity-provider",
	reflect.TypeFor[eks.Writes]():         "object data script",
	reflect.TypeFor[eks.Method]():         "create patch apply",
	reflect.TypeFor[eks.ProviderType]():   "kubernetes helm kubectl",
	reflect.TypeFor[eks.SettingState]():   "known unknown opaque",
	reflect.TypeFor[eks.Timing]():         "before after race unclear none",
	reflect.TypeFor[eks.Operation]():      "make destroy destroy-deposed wait",
	reflect.TypeFor[eks.AddonKind]():      "addon release daemonset",
	reflect.TypeFor[eks.Via]():            "irsa pod-identity none",
	reflect.TypeFor[eks.ChainState]():     "works broken unknown absent",
	reflect.TypeFor[eks.Link]():           "none role trust oidc-provider agent node-permission fargate association",
	reflect.TypeFor[eks.Ability](): "everything bind escalate impersonate act-as-service-accounts " +
		"read-secrets write-secrets run-workloads exec write-aws-auth write-rbac",
	reflect.TypeFor[eks.LossCause](): "grant-renamed subject-renamed unbound role-missing role-unseen " +
		"empty-scope weaker-policy",
	reflect.TypeFor[eks.MentionKind]():  "object access-scope association fargate-profile",
	reflect.TypeFor[eks.FlowKind]():     "nodes-to-api api-to-kubelet api-to-webhook dns nodes-to-aws outside-to-api",
	reflect.TypeFor[eks.FlowState]():    "open closed unknown absent",
	reflect.TypeFor[eks.Part]():         "none ingress egress route gateway public-address",
	reflect.TypeFor[eks.ConflictKind](): "duplicate race erased mixed",
	reflect.TypeFor[config.Level]():     "error warning note off",
	reflect.TypeFor[config.Part]():      "kubernetes " + strings.Trim(fmt.Sprint(eks.LiveParts), "[]"),
	reflect.TypeFor[config.Role]():      "write maintain admin nobody",
}

func mapType(t reflect.Type) *jsonschema.Schema {
	if t == reflect.TypeFor[config.Date]() {
		return &jsonschema.Schema{Type: "string", Format: "date"}
	}
	if t == reflect.TypeFor[eks.ResourceMode]() {
		return &jsonschema.Schema{Type: "string", Enum: []any{eks.ManagedResource, eks.DataSource, eks.NoResource}}
	}
	if enums[t] == "" {
		return nil
	}
	enum := &jsonschema.Schema{Type: "string"}
	for value := range strings.FieldsSeq(enums[t]) {
		enum.Enum = append(enum.Enum, value)
	}
	return enum
}

func TestSchemasMatchTheTypes(t *testing.T) {
	t.Chdir("..")
	for file, subject := range map[string]struct {
		reflector *jsonschema.Reflector
		value     any
	}{
		"eks.json": {&jsonschema.Reflector{}, &eks.Model{}},
		"config.json": {
			&jsonschema.Reflector{FieldNameTag: "yaml", RequiredFromJSONSchemaTags: true}, &config.Config{},
		},
	} {
		reflector := subject.reflector
		reflector.ExpandedStruct, reflector.Anonymous, reflector.Mapper = true, true, mapType
		if err := reflector.AddGoComments("github.com/eksgate/eksgate", "internal",
			jsonschema.WithFullComment()); err != nil {
			t.Fatal(err)
		}
		for name, comment := range reflector.CommentMap {
			reflector.CommentMap[name] = strings.Join(strings.Fields(comment), " ")
		}
		want, err := json.MarshalIndent(reflector.Reflect(subject.value), "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, '\n')
		if *update {
			if err := os.WriteFile("schema/"+file, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		got, _ := os.ReadFile("schema/" + file)
		if diff := cmp.Diff(string(got), string(want)); diff != "" {
			t.Errorf("%s is out of date; run go test ./schema -update\n%s", file, diff)
		}
	}
}
