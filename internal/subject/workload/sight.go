package workload

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// sight indexes what the run shows of who uses a role. It is keyed by the host of a cluster's issuer, and a cluster
// whose issuer is not known may be that of any host.
type sight struct {
	subjects map[onHost[Subject]]bool
	accounts map[onHost[string]][]fact.Change[Account]
	// associated holds the roles that a Pod Identity association names.
	associated map[string]bool
	// mentions leaves out the resources that are read as the service accounts of that role.
	mentions map[string][]fact.Change[mention]
}

type onHost[T any] struct {
	host string
	key  T
}

func hostOf(c eks.Core) string {
	if c.Before.Exists {
		return cluster.OwnIssuer(c).Host
	}
	c.Before = c.After
	return cluster.OwnIssuer(c).Host
}

func (all *Identities) newSight(mentions []fact.Change[mention]) *sight {
	s := &sight{
		subjects: map[onHost[Subject]]bool{}, accounts: map[onHost[string]][]fact.Change[Account]{},
		associated: map[string]bool{}, mentions: map[string][]fact.Change[mention]{},
	}
	isAccount := map[[3]string]bool{}
	for c, changes := range all.accounts {
		for _, change := range changes {
			for _, account := range sidesOf(change) {
				s.subjects[onHost[Subject]{hostOf(c.Core), account.Subject}] = true
				key := onHost[string]{hostOf(c.Core), account.Role}
				s.accounts[key] = append(s.accounts[key], change)
				isAccount[[3]string{change.Plan, change.Address, account.Role}] = true
			}
		}
	}
	for c, changes := range all.associations {
		for _, change := range changes {
			for _, association := range sidesOf(change) {
				s.subjects[onHost[Subject]{hostOf(c.Core), association.Subject}] = true
				s.associated[association.Role] = true
			}
		}
	}
	for _, change := range mentions {
		if role := sidesOf(change)[0].role; !isAccount[[3]string{change.Plan, change.Address, role}] {
			s.mentions[role] = append(s.mentions[role], change)
		}
	}
	return s
}

func sidesOf[T any](change fact.Change[T]) []*T {
	return slices.Compact(slices.DeleteFunc([]*T{change.Before, change.After}, func(side *T) bool {
		return side == nil
	}))
}

// shows reports whether some resource tells what becomes of the service account that a role's trust policy means.
// One whose name is unknown does so only if it changes, or is seen to lose the role.
func (s *sight) shows(host, role string, subject Subject, after stage) bool {
	tells := func(change fact.Change[Account]) bool {
		return slices.ContainsFunc(sidesOf(change), func(account *Account) bool {
			return subject.mayBe(account.Subject) && (account.owner == "" || change.Action != op.None ||
				after.byIRSA(*account).State == eks.Broken)
		})
	}
	return slices.ContainsFunc([]string{host, anyHost}, func(host string) bool {
		return s.subjects[onHost[Subject]{host, subject}] ||
			slices.ContainsFunc(s.accounts[onHost[string]{host, role}], tells)
	})
}

// mentionOf returns the first resource that mentions a role and passes a test, or nil.
func (s *sight) mentionOf(role string, test func(fact.Change[mention]) bool) *fact.Change[mention] {
	return (&fact.History[mention]{Changes: s.mentions[role]}).Find(test)
}
