package reading_test

import (
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const account, otherAccount = "123456789012", "222222222222"

func constant(text string) *tfjson.Expression {
	return &tfjson.Expression{ExpressionData: &tfjson.ExpressionData{ConstantValue: text}}
}

func withProvider(key string, settings map[string]*tfjson.Expression) edit {
	return func(_ *testing.T, p *planparse.Plan) {
		p.Config.ProviderConfigs[key] = &tfjson.ProviderConfig{Name: "aws", Expressions: settings}
	}
}

func inEurope(key string) edit {
	return withProvider(key, map[string]*tfjson.Expression{"region": constant("eu-west-1")})
}

func assuming(arns ...string) edit {
	chain := &tfjson.ExpressionData{}
	for _, arn := range arns {
		chain.NestedBlocks = append(chain.NestedBlocks, map[string]*tfjson.Expression{"role_arn": constant(arn)})
	}
	return withProvider("aws", map[string]*tfjson.Expression{
		"region": constant("us-east-1"), "assume_role": {ExpressionData: chain},
	})
}

func underProvider(address, key string) edit {
	return changeBlock(address, func(block *tfjson.ConfigResource) { block.ProviderConfigKey = key })
}

// blockGone deletes a resource's block. The rest are the blocks that it depended on.
func blockGone(address string, dependsOn ...string) edit {
	return func(t *testing.T, p *planparse.Plan) {
		r, root := find(t, p, address), p.Config.RootModule
		r.Action, r.DependsOn = op.Delete, dependsOn
		root.Resources = slices.DeleteFunc(root.Resources, func(b *tfjson.ConfigResource) bool {
			return b.Address == address
		})
	}
}

func TestWhereAResourceLives(t *testing.T) {
	const (
		oldRole, newRole = "aws_iam_role.ops", "aws_iam_role.reporting"
		attachment       = "aws_iam_role_policy_attachment.cluster"
		foreignRole      = "arn:aws:iam::" + otherAccount + ":role/ops"
	)
	at := func(account, region string) []reading.Place {
		return surely(reading.Place{Partition: "aws", Account: account, Region: region})
	}
	home := at(account, "us-east-1")
	base := planOf("ok-entry-through-local-beside-new-role")
	foreign := base.with(withBefore(oldRole, "arn", val.String(foreignRole)))
	twoProviders := foreign.with(inEurope("aws.far"), underProvider(oldRole, "aws.far"))
	check(t, reading.Side.Place, map[string]row[reading.Place]{
		"by its ARN": {foreign, oldRole, at(otherAccount, "us-east-1")},
		"not by an ARN of AWS's own": {
			base.with(withBefore(oldRole, "arn", val.String("arn:aws:iam::aws:policy/x"))), oldRole, home,
		},
		"not by the ARN of a session":      {foreign.with(withType(oldRole, "aws_iam_session_context")), oldRole, home},
		"not by another provider's ARN":    {foreign.with(withType(oldRole, "vault_role")), oldRole, home},
		"by its own region":                {base.with(withAfter(newRole, "region", val.String("eu-west-1"))), newRole, at(account, "eu-west-1")},
		"with its provider's others":       {base, newRole, home},
		"with those of an alias":           {twoProviders.with(underProvider(newRole, "aws.far")), newRole, at(otherAccount, "eu-west-1")},
		"not with another provider's":      {base.with(inEurope("aws.far"), underProvider(newRole, "aws.far")), newRole, at("", "eu-west-1")},
		"by the role that is assumed":      {base.with(assuming(foreignRole)), newRole, at(otherAccount, "us-east-1")},
		"not by a chain of roles":          {base.with(assuming(foreignRole, foreignRole)), newRole, home},
		"by an old engine's module key":    {base.with(underProvider(newRole, "team:aws")), newRole, home},
		"by a module's empty provider":     {base.with(withProvider("team:aws", nil), underProvider(newRole, "team:aws")), newRole, home},
		"by a module's own provider":       {base.with(inEurope("team:aws"), underProvider(newRole, "team:aws")), newRole, at("", "eu-west-1")},
		"gone, with what it depended on":   {twoProviders.with(blockGone(attachment, oldRole)), attachment, at(otherAccount, "eu-west-1")},
		"gone, and depended on two places": {twoProviders.with(blockGone(attachment, oldRole, cluster)), attachment, home},
		"gone, and depended on nothing":    {twoProviders.with(blockGone(attachment)), attachment, home},
		"in GovCloud": {
			newSubnets.replacing("us-east-1", "us-gov-west-1"), cluster,
			surely(reading.Place{Partition: "aws-us-gov", Region: "us-gov-west-1"}),
		},
		"in China": {
			newSubnets.replacing("us-east-1", "cn-north-1"), cluster,
			surely(reading.Place{Partition: "aws-cn", Region: "cn-north-1"}),
		},
	})

	const vpc = "aws_vpc.this"
	successor := newSubnets.with(
		blockGone(cluster), withBefore(cluster, "arn", val.String("arn:aws:eks:us-east-1:"+account+":cluster/prod")),
	)
	check(t, reading.Side.Place, map[string]row[reading.Place]{
		"with a cluster that is gone":      {successor, vpc, home},
		"unless there are two providers":   {successor.with(inEurope("aws.far")), vpc, at("", "us-east-1")},
		"not with anything else that went": {successor.with(change(cluster, func(r *planparse.Resource) { r.Type = "aws_ecs_cluster" })), vpc, at("", "us-east-1")},
	})
}
