package resolve

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const plansDir = "../../../testdata/plans/"

var cases = flag.String("cases", plansDir+"*", "the folders whose known values the source has to reproduce")

// load takes the source from a file or folder of the case, or from nowhere.
func load(t *testing.T, dir, source string) *Resolver {
	t.Helper()
	file, err := os.Open(filepath.Join(dir, "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	scanned, err := planparse.Scan(file, planparse.Options{Keep: func(string) bool { return true }})
	if err != nil {
		t.Fatal(err)
	}
	root := code.Root{Dir: filepath.Join(dir, "config")}
	if source == "tfplan" {
		root.Archive = filepath.Join(dir, source)
	}
	var tree *code.Tree
	if source != "" {
		if tree, err = code.Open(root, &scanned.Plans[0].Config); err != nil {
			t.Fatal(err)
		}
	}
	return New(scanned.Plans[0], tree, nil)
}

func (r *Resolver) at(t *testing.T, address string) *planparse.Resource {
	t.Helper()
	i := slices.IndexFunc(r.plan.Resources, func(resource *planparse.Resource) bool {
		return resource.Address == address
	})
	if i < 0 {
		t.Fatalf("the plan has no %s", address)
	}
	return r.plan.Resources[i]
}

// reproduces reports whether all that the source sets is in the plan. A provider adds defaults, and orders sets.
func reproduces(evaluated, planned val.Value) bool {
	if planned.Unknown == true || evaluated.Data == nil {
		return true
	}
	switch evaluated.Data.(type) {
	case map[string]any:
		return !slices.ContainsFunc(evaluated.Keys(), func(key string) bool {
			return !reproduces(evaluated.Get(key), planned.Get(key))
		})
	case []any:
		isMissing := func(item val.Value) bool {
			return !slices.ContainsFunc(append(planned.Items(), planned), func(other val.Value) bool {
				return reproduces(item, other)
			})
		}
		return !slices.ContainsFunc(evaluated.Items(), isMissing)
	}
	isLeftOut := evaluated.Data == "" && planned.Data == nil
	return isLeftOut || !evaluated.Known() || reflect.DeepEqual(canonical(evaluated.Data), canonical(planned.Data))
}

// canonical evens out what providers do to a value: they order sets, reformat JSON, and store numbers as text.
func canonical(value any) any {
	switch value := value.(type) {
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, fmt.Sprint(canonical(item)))
		}
		return slices.Sorted(slices.Values(items))
	case map[string]any:
		members := map[string]any{}
		for key, member := range value {
			if member != nil {
				members[key] = canonical(member)
			}
		}
		return members
	case string:
		var document map[string]any
		if json.Unmarshal([]byte(value), &document) == nil {
			return canonical(document)
		}
		return strings.TrimPrefix(value, "https://")
	}
	return fmt.Sprint(value)
}

// protocolNames has the spellings that the AWS provider changes while it plans.
var protocolNames = map[string]string{"6": "tcp", "all": "-1"}

func TestEvaluationReproducesThePlansKnownValues(t *testing.T) {
	plans, _ := filepath.Glob(*cases + "/plan.json")
	compared, unknown := 0, 0
	for _, plan := range plans {
		dir, source := filepath.Dir(plan), "config"
		if _, err := os.Stat(filepath.Join(dir, source)); err != nil {
			continue // an edited plan, which no source made
		}
		if _, err := os.Stat(filepath.Join(dir, "tfplan")); err == nil {
			source = "tfplan"
		}
		r := load(t, dir, source)
		for _, resource := range r.plan.Resources {
			block := r.tree.Block(r.spotOf(resource, nil).source())
			if block == nil || !resource.Planned || !resource.Remains() || resource.Action == op.Forget {
				continue
			}
			for _, name := range resource.After.Keys() {
				planned := resource.After.Get(name)
				evaluated := r.asPlanned.Evaluate(r.spotOf(resource, []string{name}).source())
				switch {
				case !planned.Known() || !evaluated.Set() || isIgnored(r, resource, name):
				case name == "protocol" && planned.Text() != "" &&
					protocolNames[fmt.Sprint(evaluated.Data)] == planned.Text():
				case !reproduces(evaluated, planned):
					t.Errorf("%s: %s.%s is %v in the plan, and evaluates to %v", plan, resource.Address, name,
						planned.Data, evaluated.Data)
				case !evaluated.Known():
					unknown++
					t.Logf("%s: %s.%s stays unknown", plan, resource.Address, name)
				default:
					compared++
				}
			}
		}
	}
	t.Logf("%d values agree, and %d stayed unknown", compared, unknown)
	if compared < 1000 || unknown*50 > compared {
		t.Error("too few values were reproduced")
	}
}

func isIgnored(r *Resolver, resource *planparse.Resource, attribute string) bool {
	return strings.Contains(r.tree.Text(r.spotOf(resource, []string{"lifecycle", "ignore_changes"}).source()),
		attribute)
}

func TestEveryFunctionGivesWhatTheEngineGave(t *testing.T) {
	for name, atLeast := range map[string]int{"ok-every-function": 110, "ok-tofu-functions": 3} {
		r := load(t, plansDir+name, "config")
		if len(r.plan.Resources) < atLeast {
			t.Errorf("%s calls only %d functions", name, len(r.plan.Resources))
		}
		for _, call := range r.plan.Resources {
			if got, want := r.Written(call, "input"), call.After.Get("input"); !got.Known() ||
				!reflect.DeepEqual(got.Data, want.Data) {
				t.Errorf("%s gives %v, want %v", call.Name, got.Data, want.Data)
			}
		}
	}
}

func TestWorkspace(t *testing.T) {
	t.Setenv("TF_WORKSPACE", "other")
	for _, c := range []struct {
		name, source, want string
		certainty          val.Certainty
	}{
		{"stale-entry-in-named-workspace", "config", "staging", val.Known},
		{"stale-entry-behind-workspace-module", "tfplan", "default", val.Known},
		{"stale-entry-behind-workspace-module", "config", "other", val.Candidate},
	} {
		if got := (values{Resolver: load(t, plansDir+c.name, c.source)}).Workspace(); got.Text() != c.want ||
			got.Certainty() != c.certainty {
			t.Errorf("%s with %s: %+v, want %s", c.name, c.source, got, c.want)
		}
	}
}

func TestSourceTurnsACandidateIntoACause(t *testing.T) {
	for source, opaque := range map[string]bool{"": true, "config": false} {
		r := load(t, plansDir+"helm3-locals-data-source-tag-change", source)
		lineage := r.Setting(r.plan.Config.ProviderConfigs["helm"], "kubernetes", "host")
		origin, isCandidate := lineage.Candidate(r.at(t, "data.aws_eks_cluster.prod"))
		if !opaque {
			origin = lineage.Origins[0]
		}
		if isCandidate != opaque || lineage.Opaque() != opaque || !origin.Unknown {
			t.Fatalf("with source %q: %+v", source, lineage)
		}
		var chain []string
		for _, step := range r.Cause(origin) {
			chain = append(chain, step.Kind+" "+step.Address)
		}
		if want := []string{
			"local local.api", "data data.aws_eks_cluster.prod", "depends_on data.aws_eks_cluster.prod",
			"resource module.eks.aws_eks_cluster.this",
		}; !slices.Equal(chain, want) {
			t.Errorf("with source %q, the chain is %v", source, chain)
		}
	}
}
