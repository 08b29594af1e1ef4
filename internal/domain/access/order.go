package access

import (
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
)

func orderOf(rd *domain.Reader, subject *planparse.Resource) eks.Order {
	compute := slices.DeleteFunc(rd.Managed("aws_eks_node_group", "aws_eks_fargate_profile"), func(r *planparse.Resource) bool { return !r.Action.Adds() })
	order := eks.Order{Exact: true}
	if len(compute) == 0 {
		return order
	}
	var waitsFor []*planparse.Resource
	waitsFor, order.Exact = rd.Resolver.Prerequisites(subject)
	for _, r := range compute {
		if slices.Contains(waitsFor, r) {
			order.After = append(order.After, r.Address)
		} else if before, exact := rd.Resolver.Prerequisites(r); slices.Contains(before, subject) {
			order.Before = append(order.Before, r.Address)
		} else {
			order.Exact = order.Exact && exact
		}
	}
	return order
}
