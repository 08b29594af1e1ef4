package inventory

import (
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
)

// Order says when something new is made, relative to the new node groups and Fargate profiles of its plan.
type Order struct {
	// After lists those that it waits for, and Before those that wait for it.
	After  []string `json:"after"`
	Before []string `json:"before"`
	// Exact is false when a local hides a part of the order.
	Exact bool `json:"exact"`
}

func (rd *reader) orderOf(subject *planparse.Resource) Order {
	compute := slices.DeleteFunc(rd.managed("aws_eks_node_group", "aws_eks_fargate_profile"), func(r *planparse.Resource) bool { return !r.Action.Adds() })
	order := Order{Exact: true}
	if len(compute) == 0 {
		return order
	}
	var waitsFor []*planparse.Resource
	waitsFor, order.Exact = rd.resolver.Prerequisites(subject)
	for _, r := range compute {
		if slices.Contains(waitsFor, r) {
			order.After = append(order.After, r.Address)
		} else if before, exact := rd.resolver.Prerequisites(r); slices.Contains(before, subject) {
			order.Before = append(order.Before, r.Address)
		} else {
			order.Exact = order.Exact && exact
		}
	}
	return order
}
