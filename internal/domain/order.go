package domain

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// OrderOf says when a resource is made, relative to the new node groups and Fargate profiles of its plan.
func (rd *Reader) OrderOf(subject *planparse.Resource) eks.Order {
	return rd.OrderAmong(subject, rd.Renewed("aws_eks_node_group", "aws_eks_fargate_profile"))
}

// OrderAmong says when a resource is made, relative to others.
func (rd *Reader) OrderAmong(subject *planparse.Resource, others []*planparse.Resource) eks.Order {
	order := eks.Order{Exact: true}
	for _, other := range others {
		switch rd.Resolver.Order(resolve.Making(subject), resolve.Making(other)) {
		case resolve.After:
			order.After = append(order.After, other.Address)
		case resolve.Before:
			order.Before = append(order.Before, other.Address)
		case resolve.Unclear:
			order.Exact = false
		}
	}
	return order
}

// Timing puts the relation of two operations into the model's terms.
func (rd *Reader) Timing(a, b resolve.Operation) eks.Timing {
	return map[resolve.Relation]eks.Timing{
		resolve.Before: eks.Earlier, resolve.After: eks.Later, resolve.Race: eks.Racing, resolve.Unclear: eks.Unclear,
	}[rd.Resolver.Order(a, b)]
}
