package workload

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/wording"
)

// ofRunningPod follows the chain of a pod that started earlier. EKS writes the way to a role into a pod when it starts.
// Under IRSA that includes the role. Under Pod Identity the agent looks the association up at each renewal.
func (s stage) ofRunningPod(started eks.Identity, account *Account, association *Association) eks.Identity {
	switch {
	case started.Via == eks.IRSA && account != nil:
		return s.byIRSA(*account)
	case started.Via != eks.PodIdentity:
		return s.identity(nil, nil)
	case association != nil:
		return s.byAssociation(*association)
	}
	c := newChain(eks.PodIdentity, started.Role)
	c.breakAt(eks.AssociationLink, nobody, wording.NoAssociation)
	return c.Identity
}
