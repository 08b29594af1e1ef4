package cluster

import (
	"cmp"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Members holds objects of one type by their cluster.
type Members[T any] map[*Joined][]fact.Change[T]

// Sort hands each object to its cluster. Those of no EKS cluster are left out.
func Sort[T fact.Member](index *Index, changes []fact.Change[T]) Members[T] {
	members := Members[T]{}
	for _, change := range changes {
		clusterOf := func(object *T) *Joined { return index.Find((*object).Ref(), change.Resource) }
		if last := cmp.Or(change.After, change.Before); fact.ProvesEKS(last) {
			fact.Split(change, clusterOf, members.add)
		} else {
			members.add(clusterOf(last), change)
		}
	}
	return members
}

// MembersOf sorts all the objects of a type.
func MembersOf[T fact.Member](run fact.Run, index *Index) Members[T] {
	return Sort(index, fact.Everywhere[T](run))
}

func (members Members[T]) add(c *Joined, change fact.Change[T]) {
	if c == nil {
		return
	}
	goesDownWithIt := c.History.Removal() != nil && !change.Action.Adds()
	if goesDownWithIt {
		change.Action, change.After = op.Delete, nil
	}
	members[c] = append(members[c], change)
}
