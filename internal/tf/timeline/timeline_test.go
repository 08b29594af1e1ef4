package timeline_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

const plansDir = "../../../testdata/plans/"

// The sources that a case's plan can be read with.
const (
	planAlone  = ""
	withFolder = "config"
	withBinary = "tfplan"
)

func planOf(t *testing.T, name string) *planparse.Plan {
	t.Helper()
	file, err := os.Open(filepath.Join(plansDir, name, "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	scanned, err := planparse.Scan(file, planparse.Options{Keep: func(string) bool { return true }})
	if err != nil {
		t.Fatal(err)
	}
	return scanned.Plans[0]
}

func load(t *testing.T, name, source string) *timeline.Timeline {
	t.Helper()
	plan := planOf(t, name)
	if source == planAlone {
		return resolve.New(plan, nil, nil).Timeline()
	}
	root := code.Root{Dir: filepath.Join(plansDir, name, withFolder)}
	if source == withBinary {
		root.Archive = filepath.Join(plansDir, name, withBinary)
	}
	tree, err := code.Open(root, &plan.Config)
	if err != nil {
		t.Fatal(err)
	}
	return resolve.New(plan, tree, nil).Timeline()
}

// operation reads "-ADDRESS" as a destroy and "~ADDRESS" as that of a deposed object. "@" is short for a type.
func operation(text string) timeline.Operation {
	text = strings.ReplaceAll(text, "@", "terraform_data.")
	switch text[0] {
	case '-':
		return timeline.Destroying(text[1:])
	case '~':
		return timeline.Operation{Kind: timeline.DestroyDeposed, Address: text[1:]}
	}
	return timeline.Making(text)
}

func TestOrder(t *testing.T) {
	const (
		before, after, race, unclear = timeline.Before, timeline.After, timeline.Race, timeline.Unclear

		moved     = "stale-entry-in-named-workspace"
		parameter = "ok-entry-from-parameter-beside-new-role"
		chain     = "ok-order-create-before-destroy"
		teardown  = "ok-order-of-a-teardown"
		modules   = "ok-order-across-modules"
		instances = "ok-order-of-instances"
		deposed   = "ok-order-of-a-deposed-object"
		unchanged = "ok-order-through-unchanged-objects"
		provider  = "ok-order-behind-a-provider"
	)
	reversed := map[timeline.Relation]timeline.Relation{before: after, after: before, race: race, unclear: unclear}
	for _, c := range []struct {
		name, source, a, b string
		want               timeline.Relation
	}{
		{moved, planAlone, "aws_eks_cluster.this", "aws_iam_role.operators", before}, // by a data source's depends_on
		{moved, planAlone, "aws_eks_access_entry.ops", "aws_iam_role.operators", after},
		{moved, planAlone, "-aws_iam_role.ops", "aws_eks_cluster.this", unclear},
		{moved, withBinary, "-aws_iam_role.ops", "aws_eks_cluster.this", before},
		{moved, withBinary, "aws_iam_role.operators", "-aws_iam_role.ops", after},  // the cluster's update lies between
		{moved, withBinary, "-aws_eks_cluster.this", "-aws_iam_role.ops", unclear}, // the plan has no such operation

		{parameter, planAlone, "aws_iam_role.reporting", "aws_ssm_parameter.vendor", race},
		{parameter, planAlone, "aws_eks_access_entry.vendor", "aws_ssm_parameter.vendor", unclear},
		{parameter, withFolder, "aws_eks_access_entry.vendor", "aws_ssm_parameter.vendor", after},

		{chain, planAlone, "-@apart", "@apart", before},
		{chain, planAlone, "-@middle", "@middle", after},
		{chain, planAlone, "-@top", "@base", before},
		{chain, planAlone, "-@middle", "@user", after},
		{chain, planAlone, "-@base", "@newcomer", after},
		{chain, planAlone, "-@middle", "@newcomer", race},
		{chain, planAlone, "-@middle", "-@base", before},
		{chain, planAlone, "-@apart", "-@base", race},

		{teardown, planAlone, "-@earliest[0]", "-@early[0]", before},
		{teardown, planAlone, "-@alone[0]", "-@early[0]", race},
		{teardown, planAlone, "-@early[0]", "@newcomer", unclear},
		{teardown, withBinary, "-@early[0]", "@newcomer", before},
		{teardown, planAlone, "-@late[0]", "@other_ground", unclear},
		{teardown, withBinary, "-@late[0]", "@other_ground", after},
		{teardown, planAlone, "@user", "@on_late", race}, // the destroy is before both, or after both

		{modules, withFolder, "-module.twin[0].@top", "-module.twin[0].@base", before},
		{modules, withFolder, "-module.twin[0].@top", "-module.twin[1].@base", race},
		{modules, withFolder, "module.twin[1].@top", "module.after.@quick", before},
		{modules, withFolder, "module.after.@slow", "@on_output", race},
		{modules, withFolder, "module.after.@slow", "@on_whole", before},
		{modules, withFolder, "-@on_whole", "@on_output", before},

		{instances, planAlone, "@pair[0]", "@behind", before},
		{instances, planAlone, "@pair[1]", "@on_first", race},
		{instances, withFolder, "@pair[1]", "@on_first", race},
		{instances, planAlone, "@pair[1]", "@told", race},
		{instances, planAlone, "@pair[1]", "@on_all", before},
		{instances, planAlone, "@mixed[1]", "@on_unchanged", before},
		{instances, planAlone, "module.twin[1].@base", "module.twin[0].@top", before},

		{deposed, planAlone, "~@twice", "@twice", after},
		{deposed, planAlone, "~@twice", "@user", after},
		{deposed, planAlone, "~@twice", "@apart", race},

		{unchanged, withFolder, "@ground", "@top", before},
		{unchanged, withFolder, "@ground", "@still", before},
		{unchanged, withFolder, "-@old_top", "-@old_ground", before},
		{unchanged, withFolder, "@former", "@freed", race},
		{unchanged, planAlone, "@former", "@freed", unclear},

		{provider, planAlone, "@host", "-aws_iam_role.replaced", before},
		{provider, planAlone, "@host", "-aws_iam_role.dropped", before},
	} {
		order, a, b := load(t, c.name, c.source), operation(c.a), operation(c.b)
		if got, back := order.Order(a, b), order.Order(b, a); got != c.want || back != reversed[c.want] {
			t.Errorf("%s with source %q: %s to %s is %s and back %s, want %s",
				c.name, c.source, c.a, c.b, got, back, c.want)
		}
	}
}

func TestTheStateMakesAnOrderBehindALocalLikely(t *testing.T) {
	order := load(t, "ok-principals-behind-locals", planAlone)
	entry, role := operation(`module.former.aws_eks_access_entry.this["x"]`), operation("module.former.aws_iam_role.a")
	if got := order.LikelyOrder(entry, role); got != timeline.After {
		t.Errorf("the likely order is %s", got)
	}
}

func TestAPlanWithNoChangeHasNoTimeline(t *testing.T) {
	order := load(t, "ok-no-changes", planAlone)
	if order != nil || order.Steps() != nil || order.Predecessors(operation("aws_eks_cluster.this")) != nil {
		t.Errorf("it has %v", order.Operations())
	}
}

func TestStepsLeadToExactlyThePredecessors(t *testing.T) {
	junctions := 0
	for _, name := range recordedCases(t) {
		order := load(t, name, withFolder)
		steps := order.Steps()
		pasts := make([]map[timeline.Operation]bool, len(steps))
		for i, step := range steps {
			pasts[i] = map[timeline.Operation]bool{}
			for _, j := range step.WaitsFor {
				maps.Copy(pasts[i], pasts[j])
				pasts[i][steps[j].Operation] = true
			}
			if step.Kind == "" {
				junctions++
				continue
			}
			got := slices.DeleteFunc(order.Operations(), func(o timeline.Operation) bool { return !pasts[i][o] })
			if want := order.Predecessors(step.Operation); !slices.Equal(got, want) {
				t.Errorf("%s: %v follows %v, want %v", name, step.Operation, got, want)
			}
		}
	}
	if junctions == 0 {
		t.Error("no case has a junction")
	}
}

// Each of many instances waits for each of many others, both to be made and to be destroyed.
func TestStepsGrowInLineWithThePlan(t *testing.T) {
	const copies = 500
	plan := planOf(t, "ok-order-create-before-destroy")
	originals := plan.Resources
	plan.Resources = nil
	for _, original := range originals {
		for n := range copies {
			instance := *original
			instance.Key = fmt.Sprintf("[%d]", n)
			instance.Address += instance.Key
			plan.Resources = append(plan.Resources, &instance)
		}
	}
	order, edges := resolve.New(plan, nil, nil).Timeline(), 0
	for _, step := range order.Steps() {
		edges += len(step.WaitsFor)
	}
	if operations := len(order.Operations()); edges > 10*operations {
		t.Errorf("%d operations have %d edges", operations, edges)
	}
	if got := order.Order(operation("-@top[7]"), operation("-@base[400]")); got != timeline.Before {
		t.Errorf("the order is %s", got)
	}
}

func TestACycleInTheStateIsNoOrder(t *testing.T) {
	plan := planOf(t, "ok-order-of-a-teardown")
	for _, r := range plan.Resources {
		if r.Name == "early" {
			r.DependsOn = []string{"terraform_data.earliest"}
		}
	}
	order := resolve.New(plan, nil, nil).Timeline()
	if got := order.Order(operation("-@early[0]"), operation("-@earliest[0]")); got != timeline.Unclear {
		t.Errorf("the order is %s", got)
	}
	if steps := order.Steps(); len(steps) < len(order.Operations()) {
		t.Errorf("the steps are %v", steps)
	}
}
