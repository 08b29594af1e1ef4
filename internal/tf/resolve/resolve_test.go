package resolve

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/config"
)

func noPrediction(*planparse.Resource, string) (string, bool) { return "", false }

func load(t *testing.T, dir string, withSource bool) *Resolver {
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
	var tree *config.Tree
	if withSource {
		if tree, err = config.Open(filepath.Join(dir, "config"), &scanned.Plans[0].Config); err != nil {
			t.Fatal(err)
		}
	}
	return New(scanned.Plans[0], tree, noPrediction)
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

func TestEvaluationReproducesThePlansKnownValues(t *testing.T) {
	plans, _ := filepath.Glob("../../../testdata/plans/*/plan.json")
	compared, computed, unknown := 0, 0, 0
	for _, plan := range plans {
		if _, err := os.Stat(filepath.Join(filepath.Dir(plan), "config")); err != nil {
			continue // an edited plan, which no source made
		}
		r := load(t, filepath.Dir(plan), true)
		for _, resource := range r.plan.Resources {
			config := r.Config(resource)
			if config == nil || !resource.Planned || !resource.Remains() || resource.Action == planparse.Forget {
				continue
			}
			for name, expression := range config.Expressions {
				planned := resource.After.Get(name)
				if len(expression.NestedBlocks) > 0 || !planned.Known() || planned.Data == nil {
					continue
				}
				switch evaluated := r.asPlanned.Evaluate(r.spotOf(resource, []string{name}).source()); {
				case !evaluated.Known():
					unknown++
				case evaluated.Data == nil: // null leaves the value to the provider
				case !reflect.DeepEqual(canonical(evaluated.Data), canonical(planned.Data)):
					t.Errorf("%s: %s.%s is %v in the plan, and evaluates to %v", plan, resource.Address, name, planned.Data, evaluated.Data)
				default:
					compared, computed = compared+1, computed+min(1, len(expression.References))
				}
			}
		}
	}
	if t.Logf("%d values agree, %d of them computed; %d stayed unknown", compared, computed, unknown); computed < 1000 || unknown*50 > compared {
		t.Error("too few values were reproduced")
	}
}

func TestSourceTurnsACandidateIntoACause(t *testing.T) {
	for withSource, want := range map[bool]bool{false: true, true: false} {
		r := load(t, "../../../testdata/plans/helm3-locals-data-source-tag-change", withSource)
		origins := r.Setting(r.plan.Config.ProviderConfigs["helm"], "kubernetes", "host").Origins
		i := slices.IndexFunc(origins, func(o Origin) bool { return o.Resource.Address == "data.aws_eks_cluster.prod" })
		if i < 0 || origins[i].Candidate != want || !origins[i].Unknown {
			t.Fatalf("with source %v: %+v", withSource, origins)
		}
		var chain []string
		for _, step := range r.Cause(origins[i]) {
			chain = append(chain, step.Kind+" "+step.Address)
		}
		if want := []string{"local local.api", "data data.aws_eks_cluster.prod", "depends_on data.aws_eks_cluster.prod", "resource module.eks.aws_eks_cluster.this"}; !slices.Equal(chain, want) {
			t.Errorf("with source %v, the chain is %v", withSource, chain)
		}
	}
}
