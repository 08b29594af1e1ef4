package schema

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/planparse"
)

var update = flag.Bool("update", false, "rewrite the schemas from the Go types")

var enums = map[reflect.Type]string{
	reflect.TypeFor[planparse.Action]():  "none create read update replace delete forget unknown",
	reflect.TypeFor[iam.Kind]():          "role user root session other unknown",
	reflect.TypeFor[inventory.Origin]():  "plan eks live",
	reflect.TypeFor[inventory.UseKind](): "cluster node-group self-managed karpenter fargate auto-mode node-class cni",
	reflect.TypeFor[model.Level]():       "admin node limited none unknown",
	reflect.TypeFor[model.Route]():       "entry aws-auth creator none",
	reflect.TypeFor[model.Status]():      "active stale shadowed ignored absent unknown",
	reflect.TypeFor[config.Level]():      "error warning note off",
	reflect.TypeFor[config.Role]():       "write maintain admin nobody",
}

func mapType(t reflect.Type) *jsonschema.Schema {
	if t == reflect.TypeFor[config.Date]() {
		return &jsonschema.Schema{Type: "string", Format: "date"}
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
		"eks.json":    {&jsonschema.Reflector{}, &model.EKS{}},
		"config.json": {&jsonschema.Reflector{FieldNameTag: "yaml", RequiredFromJSONSchemaTags: true}, &config.Config{}},
	} {
		reflector := subject.reflector
		reflector.ExpandedStruct, reflector.Anonymous, reflector.Mapper = true, true, mapType
		if err := reflector.AddGoComments("github.com/eksgate/eksgate", "internal", jsonschema.WithFullComment()); err != nil {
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
