package cluster

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// Member is a fact about something in a cluster.
type Member interface{ Ref() domain.ClusterRef }

// Attach hands each object to its cluster. A cluster that no plan describes comes into sight by being named.
func Attach[T Member](run *domain.Run, changes []join.Change[T]) {
	index := IndexOf(run)
	for _, change := range changes {
		join.Split(change, func(fact *T) *Joined { return index.findOrAdd((*fact).Ref(), change.Resource) }, attach)
	}
}

// AttachIfInSight is Attach for objects that any Kubernetes cluster may have. Those of no EKS cluster are left out.
func AttachIfInSight[T Member](run *domain.Run, changes []join.Change[T]) {
	for _, change := range changes {
		if c := IndexOf(run).Find((*cmp.Or(change.After, change.Before)).Ref(), change.Resource); c != nil {
			attach(c, change)
		}
	}
}

// AttachOrPass is Attach for the objects that only EKS has, and AttachIfInSight for the others.
func AttachOrPass[T Member](run *domain.Run, changes []join.Change[T], onlyOnEKS func(*T) bool) {
	isGeneric := func(change join.Change[T]) bool { return !onlyOnEKS(cmp.Or(change.After, change.Before)) }
	Attach(run, slices.DeleteFunc(slices.Clone(changes), isGeneric))
	AttachIfInSight(run, slices.DeleteFunc(changes, func(change join.Change[T]) bool { return !isGeneric(change) }))
}

func attach[T any](c *Joined, change join.Change[T]) {
	if goesDownWithIt := c.History.Removal() != nil && !change.Action.Adds(); goesDownWithIt {
		change.Action, change.After = eks.Delete, nil
	}
	domain.Add(&c.members, change)
}

// Members returns the objects of one type that were attached to a cluster.
func Members[T any](c *Joined) []join.Change[T] { return domain.Objects[T](&c.members) }
