package reading_test

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// engineSays sets what the engine reports. Old ones report neither.
func engineSays(complete, errored *bool) edit {
	return func(_ *testing.T, p *planparse.Plan) { p.Complete, p.Errored = complete, errored }
}

func leftOut(address string, dependsOn ...string) edit {
	return change(address, func(r *planparse.Resource) { r.Planned, r.DependsOn = false, dependsOn })
}

func TestHowMuchAPlanCovers(t *testing.T) {
	type coverage struct {
		Complete, Errored              bool
		Unplanned, First, Unrecognized []string
	}
	const role, entry = "aws_iam_role.ops", "aws_eks_access_entry.ops"
	yes, no := true, false
	whole := planOf("ok-entry-recreated-with-role")
	quiet, old := whole.with(engineSays(nil, &no)), whole.with(engineSays(nil, nil))
	complete := surely(coverage{Complete: true})
	emptied := func(apply func(*tfjson.ConfigResource)) plan {
		return old.with(changeBlock(role, apply), without(role))
	}
	const inModule = "module.sole.aws_iam_role.b"
	call := func(apply func(*tfjson.ModuleCall)) plan {
		return behindLocals.with(engineSays(nil, nil), without(inModule), func(_ *testing.T, p *planparse.Plan) {
			apply(p.Config.RootModule.ModuleCalls["sole"])
		})
	}
	check(t, func(s reading.Side) coverage {
		p := s.Reader.Found.Plan
		return coverage{p.Complete, p.Errored, p.Unplanned, p.FirstUnplanned, p.Unrecognized}
	}, map[string]row[coverage]{
		"a whole plan":               {whole, cluster, complete},
		"one of an old engine":       {old, cluster, complete},
		"an error":                   {whole.with(engineSays(nil, &yes)), cluster, surely(coverage{Errored: true})},
		"incomplete is believed":     {whole.with(engineSays(&no, &no)), cluster, surely(coverage{})},
		"complete is believed":       {whole.with(leftOut(role)), cluster, complete},
		"a lookup is never left out": {quiet.with(leftOut(role), asLookup(role, "aws_iam_role")), cluster, complete},
		"what is left out, and where that begins": {
			quiet.with(leftOut(role, cluster), leftOut(entry, role)), cluster,
			surely(coverage{Unplanned: []string{entry, role}, First: []string{role}}),
		},
		"an action of a later engine": {
			whole.with(withAction(role, op.Unrecognized)), cluster,
			surely(coverage{Complete: true, Unrecognized: []string{role}}),
		},
		"a block without instances":       {old.with(without(role)), cluster, surely(coverage{Unplanned: []string{role}})},
		"unless errors are reported":      {quiet.with(without(role)), cluster, complete},
		"unless completeness is reported": {whole.with(engineSays(&yes, nil), without(role)), cluster, complete},
		"unless it has a count": {
			emptied(func(b *tfjson.ConfigResource) { b.CountExpression = constant("0") }),
			cluster, complete,
		},
		"unless it has a for_each": {
			emptied(func(b *tfjson.ConfigResource) { b.ForEachExpression = constant("") }),
			cluster, complete,
		},
		"unless it is a lookup": {
			emptied(func(b *tfjson.ConfigResource) { b.Mode = tfjson.DataResourceMode }),
			cluster, complete,
		},
		"such a block in a module":         {call(func(*tfjson.ModuleCall) {}), cluster, surely(coverage{Unplanned: []string{inModule}})},
		"unless the module has a count":    {call(func(c *tfjson.ModuleCall) { c.CountExpression = constant("0") }), cluster, complete},
		"unless the module has a for_each": {call(func(c *tfjson.ModuleCall) { c.ForEachExpression = constant("") }), cluster, complete},
	})
}
