package fact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
)

// ClusterRef is what a resource reveals about its cluster. Any field may be empty.
type ClusterRef struct {
	Name, Account, Region, Endpoint string
	// Presumed is true when nothing names the cluster, and it may be taken for the only one there is.
	Presumed bool
	// Provider is the address of the provider through which the cluster is reached.
	Provider string
}

// Ref returns the reference itself, so that a fact which embeds one is a Member.
func (c ClusterRef) Ref() ClusterRef { return c }

// Member is a fact about something in a cluster.
type Member interface{ Ref() ClusterRef }

// Witness is a member that may be of a kind that only EKS has, as an access entry is and a namespace is not.
// Its cluster then comes into sight, even if no inventory describes it.
type Witness interface {
	Member
	ProvesEKS() bool
}

// ProvesEKS reports whether a fact is such a witness.
func ProvesEKS(found any) bool {
	witness, ok := found.(Witness)
	return ok && witness.ProvesEKS()
}

// Mention is a witness's reference to its cluster.
type Mention struct {
	ClusterRef
	From *eks.Resource
}

// sided is a change to an object of any type.
type sided interface {
	Sides() (from *eks.Resource, sides []any)
}

func (l list[T]) mentions() []Mention {
	var found []Mention
	for i := range l {
		change, isChange := any(&l[i]).(sided)
		if !isChange {
			return nil
		}
		from, sides := change.Sides()
		if _, mayProve := sides[0].(Witness); !mayProve {
			return nil
		}
		if !ProvesEKS(sides[len(sides)-1]) {
			continue
		}
		for _, side := range sides {
			found = append(found, Mention{side.(Member).Ref(), from})
		}
	}
	return found
}

// Mentions lists the references of each inventory, once. Those that say most about their cluster come first, so that
// the others can be found to mean it too.
func (run Run) Mentions() []Mention {
	var all []Mention
	for _, inv := range run {
		var own []Mention
		for _, facts := range inv.facts {
			own = append(own, facts.mentions()...)
		}
		slices.SortFunc(own, func(a, b Mention) int {
			return cmp.Or(strings.Compare(a.From.Address, b.From.Address), strings.Compare(a.Name, b.Name))
		})
		isListed := map[ClusterRef]bool{}
		for _, mention := range own {
			if !isListed[mention.ClusterRef] {
				all, isListed[mention.ClusterRef] = append(all, mention), true
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Mention) int { return a.blanks() - b.blanks() })
	return all
}

func (c ClusterRef) blanks() int {
	return len(slices.DeleteFunc([]string{c.Name, c.Account, c.Region}, func(part string) bool { return part != "" }))
}
