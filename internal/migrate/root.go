package migrate

import (
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// Root is what new code in the root module of a plan has to know about it.
type Root struct {
	// references gives, by address, an expression for a principal's ARN or a cluster's name.
	references map[string]string
	// providers gives, by a cluster's address, its AWS provider where that has an alias.
	providers map[string]string
	// regions gives, by a cluster's address, the region that its own block sets.
	regions map[string]string
	// labels holds the labels that access entries and associations have taken.
	labels map[string]bool
}

var referable = map[string]string{"aws_iam_role": "arn", "aws_iam_user": "arn", "aws_eks_cluster": "name"}

// ReadRoot surveys a plan's root module. The tree is nil when there is no source.
func ReadRoot(plan *planparse.Plan, tree *code.Tree) Root {
	root := Root{
		references: map[string]string{}, providers: map[string]string{}, regions: map[string]string{},
		labels: map[string]bool{},
	}
	resolver := resolve.New(plan, tree, nil)
	for _, r := range plan.Resources {
		config := resolver.Config(r)
		if referable[r.Type] == "" || r.IsData() || config == nil || !r.Remains() {
			continue
		}
		if expression, ok := resolver.Exposed(r, referable[r.Type]); ok {
			root.references[r.Address] = expression
		}
		if strings.HasPrefix(config.ProviderConfigKey, "aws.") {
			root.providers[r.Address] = config.ProviderConfigKey
		}
		if config.Expressions["region"] != nil {
			root.regions[r.Address] = r.After.Get("region").Text()
		}
	}
	for _, r := range plan.Resources {
		if r.Module == "" && strings.HasPrefix(r.Type, "aws_eks_access_") {
			root.labels[r.Name] = true
		}
	}
	for _, block := range plan.Config.RootModule.Resources {
		if block != nil && strings.HasPrefix(block.Type, "aws_eks_access_") {
			root.labels[block.Name] = true
		}
	}
	return root
}
