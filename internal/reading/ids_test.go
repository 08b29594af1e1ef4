package reading_test

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const (
	cluster      = "aws_eks_cluster.this"
	firstSubnet  = "(aws_subnet.private[0] in plan.json)"
	secondSubnet = "(aws_subnet.private[1] in plan.json)"
)

var (
	newSubnets = planOf("ok-new-cluster-subnets-in-two-zones")
	subnets    = []string{"aws_subnet"}
)

func referring(references ...string) *tfjson.Expression {
	return &tfjson.Expression{ExpressionData: &tfjson.ExpressionData{
		References: references, ConstantValue: tfjson.UnknownConstantValue,
	}}
}

// reads rewrites the references of an argument of the cluster. With none, it is not written.
func reads(argument string, references ...string) edit {
	return changeBlock(cluster, func(block *tfjson.ConfigResource) {
		delete(block.Expressions, argument)
		if len(references) > 0 {
			block.Expressions[argument] = referring(references...)
		}
	})
}

func TestIDsOfNewResources(t *testing.T) {
	both := fact.IDs{List: []string{firstSubnet, secondSubnet}}
	partial := fact.IDs{Partial: true}
	check(t, func(s reading.Side) fact.IDs { return s.IDs(subnets, "vpc_config", "subnet_ids") }, map[string]row[fact.IDs]{
		"the source settles them": {newSubnets.withSource(), cluster, surely(both)},
		"the plan alone does not": {newSubnets, cluster, guessed(both, partial)},
	})

	listing := func(value val.Value, references ...string) plan {
		return newSubnets.with(withAfter(cluster, "ids", value), reads("ids", references...))
	}
	list := func(items ...val.Value) val.Value { return val.List(items) }
	old := val.String("subnet-old")
	notACluster := withType(cluster, "aws_eks_node_group")
	check(t, func(s reading.Side) fact.IDs { return s.IDs(subnets, "ids") }, map[string]row[fact.IDs]{
		"known":                {listing(list(old), "aws_subnet.private"), cluster, surely(fact.IDs{List: []string{"subnet-old"}})},
		"left to the provider": {listing(unknown), cluster, surely(partial)},
		"of another type":      {listing(unknown, "aws_vpc.this.id", "aws_vpc.this"), cluster, surely(partial)},
		"as many references as gaps": {
			listing(list(old, unknown, unknown), "aws_subnet.private"), cluster,
			surely(fact.IDs{List: []string{"subnet-old", firstSubnet, secondSubnet}}),
		},
		"two references to one resource": {
			listing(list(unknown), "aws_subnet.private[0].id", "aws_subnet.private[0].arn"), cluster,
			surely(fact.IDs{List: []string{firstSubnet}}),
		},
		"a reference to an ID that is listed": {
			listing(list(old, unknown), "aws_subnet.private").with(withAfter("aws_subnet.private[0]", "id", old)),
			cluster, surely(fact.IDs{List: []string{"subnet-old", secondSubnet}}),
		},
		"several candidates behind a local": {listing(list(unknown), "local.one"), cluster, surely(partial)},
		"more references than gaps":         {listing(list(unknown), "aws_subnet.private").with(notACluster), cluster, surely(partial)},
		"a local may hide more": {
			listing(unknown, "aws_subnet.private", "local.more").with(notACluster), cluster, surely(partial),
		},
		"the only candidate behind a local": {
			listing(list(unknown), "local.one").with(without("aws_subnet.private[1]")), cluster,
			surely(fact.IDs{List: []string{firstSubnet}}),
		},
		"one candidate does not fill two gaps": {
			listing(list(unknown, unknown), "local.two").with(without("aws_subnet.private[1]")), cluster, surely(partial),
		},
		"a whole block": {listing(unknown, "aws_subnet.private").with(notACluster), cluster, surely(both)},
		"a block and another": {
			listing(unknown, "aws_subnet.private", "aws_vpc.this").with(notACluster), cluster, guessed(both, partial),
		},
		"a block, where another ID was before": {
			listing(unknown, "aws_subnet.private").
				with(notACluster, withAction(cluster, op.Replace), withBefore(cluster, "ids", list(old))),
			cluster, guessed(both, partial),
		},
	})
}

func TestASingleID(t *testing.T) {
	holding := func(references ...string) plan {
		return newSubnets.with(withAfter(cluster, "subnet", unknown), reads("subnet", references...))
	}
	check(t, func(s reading.Side) string { return s.ID(subnets, "subnet") }, map[string]row[string]{
		"unset":          {newSubnets, cluster, surely("")},
		"one reference":  {holding("aws_subnet.private[1].id", "aws_subnet.private[1]"), cluster, surely(secondSubnet)},
		"two references": {holding("aws_subnet.private"), cluster, surely("")},
	})
}

func TestALookupGetsNoStandInForItsID(t *testing.T) {
	const subnet = "aws_subnet.private[0]"
	check(t, func(s reading.Side) string { return reading.PredictID(s).Text() }, map[string]row[string]{
		"a new resource": {newSubnets, subnet, surely(firstSubnet)},
		"a lookup":       {newSubnets.with(asLookup(subnet, "aws_subnet")), subnet, surely("")},
	})
}

func TestAClusterGivesTheIDOfItsOwnSecurityGroup(t *testing.T) {
	const vpc = "aws_vpc.this"
	from := func(reference string) plan {
		return newSubnets.with(
			withAfter(cluster, "vpc_config", val.Object(map[string]val.Value{
				"cluster_security_group_id": val.String("sg-own"),
			})),
			withAfter(vpc, "group", unknown),
			changeBlock(vpc, func(b *tfjson.ConfigResource) { b.Expressions["group"] = referring(reference) }),
		)
	}
	check(t, func(s reading.Side) [2]string {
		return [2]string{s.ID([]string{"aws_security_group"}, "group"), s.ID(subnets, "group")}
	}, map[string]row[[2]string]{
		"as a group, and not as a subnet": {from(cluster + ".vpc_config"), vpc, surely([2]string{"sg-own", ""})},
		"not by another attribute":        {from(cluster + ".name"), vpc, surely([2]string{})},
	})
}
