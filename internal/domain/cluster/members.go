package cluster

import (
	"cmp"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// Members holds objects of one type by their cluster.
type Members[T any] map[*Joined][]join.Change[T]

// Sort hands each object to its cluster. Those of no EKS cluster are left out.
func Sort[T domain.Member](index *Index, changes []join.Change[T]) Members[T] {
	members := Members[T]{}
	for _, change := range changes {
		clusterOf := func(object *T) *Joined { return index.Find((*object).Ref(), change.Resource) }
		if last := cmp.Or(change.After, change.Before); domain.ProvesEKS(last) {
			join.Split(change, clusterOf, members.add)
		} else {
			members.add(clusterOf(last), change)
		}
	}
	return members
}

// MembersOf sorts all the objects of a type.
func MembersOf[T domain.Member](run domain.Run, index *Index) Members[T] {
	return Sort(index, domain.Everywhere[T](run))
}

func (members Members[T]) add(c *Joined, change join.Change[T]) {
	if c == nil {
		return
	}
	goesDownWithIt := c.History.Removal() != nil && !change.Action.Adds()
	if goesDownWithIt {
		change.Action, change.After = eks.Delete, nil
	}
	members[c] = append(members[c], change)
}
