package reading_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var readLate = planOf("ok-names-read-late")

func TestNamesThatTheApplySettles(t *testing.T) {
	type name struct {
		Own, MadeUp string
		IsStandIn   bool
	}
	const node, other, late = "aws_iam_role.node", "aws_iam_role.cluster", "module.late.aws_iam_role.ops"
	prefixed := planOf("ok-node-role-name-prefix")
	madeUp := func(text string) []name { return surely(name{text, text, true}) }
	twin := prefixed.with(
		withAction(other, op.Replace), withAfter(other, "name", unknown),
		withAfter(other, "name_prefix", val.String("prod-node-")),
	)
	check(t, func(s reading.Side) name { return name{s.OwnName(), s.MadeUpName(), s.HasStandInName()} },
		map[string]row[name]{
			"a known name":             {prefixed, other, surely(name{Own: "prod-cluster"})},
			"a prefix":                 {prefixed, node, madeUp("prod-node-(new)")},
			"a sensitive prefix":       {prefixed.with(withAfter(node, "name_prefix", secret("x-"))), node, madeUp("(new)")},
			"no name and no prefix":    {prefixed.with(withAfter(node, "name_prefix", unknown)), node, madeUp("(new)")},
			"the first with a prefix":  {twin, other, madeUp("prod-node-(new)")},
			"the second with it":       {twin, node, madeUp("prod-node-(new-2)")},
			"a deleted one takes none": {twin.with(withAction(other, op.Delete)), node, madeUp("prod-node-(new)")},
			"read late":                {readLate, late, surely(name{Own: "ops-123456789012"})},
			"read late, and new":       {readLate.with(withAction(late, op.Create)), late, surely(name{"(new)", "", true})},
			"read late, from what may change": {
				readLate.replacing("aws_caller_identity", "aws_account_alias"), late,
				guessed(name{Own: "ops-123456789012"}, name{"(new)", "", true}),
			},
			"read late, and was made up": {
				readLate.with(withBefore(late, "name_prefix", val.String("ops-"))), late, surely(name{"(new)", "", true}),
			},
			"read late, and is made up": {
				readLate.with(withAfter(late, "name_prefix", val.String("ops-"))), late, madeUp("ops-(new)"),
			},
		})
	check(t, func(s reading.Side) name {
		s = s.Reader.Before(s.Resource)
		return name{Own: s.OwnName(), IsStandIn: s.HasStandInName()}
	}, map[string]row[name]{
		"none stands in before the apply": {prefixed.with(withBefore(node, "name", val.Value{})), node, surely(name{})},
	})
}

func TestAValueThatIsReadLate(t *testing.T) {
	const role = "module.late.aws_iam_role.ops"
	check(t, func(s reading.Side) bool { return s.ReadLate("name") }, map[string]row[bool]{
		"from a steady source": {readLate, role, surely(true)},
		"from any other":       {readLate.replacing("aws_caller_identity", "aws_account_alias"), role, guessed(true, false)},
		"from none":            {readLate, cluster, surely(false)},
	})
	const parameter = "aws_ssm_parameter.cluster"
	named := func(references ...string) plan {
		return readLate.with(withAfter(cluster, "name", unknown), reads("name", references...))
	}
	check(t, func(s reading.Side) bool { return s.ReadLate("name") }, map[string]row[bool]{
		"from lookups behind a local": {named("local.name"), cluster, guessed(true, false)},
		"from a resource that stays":  {named(parameter + ".value"), cluster, surely(false)},
		"from a new resource as well": {
			named("local.name", parameter+".value").
				with(withAction(parameter, op.Create), withAfter(parameter, "value", unknown)),
			cluster, surely(false),
		},
	})
}
