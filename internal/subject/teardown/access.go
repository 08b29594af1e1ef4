package teardown

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
)

// access finds whether Terraform may destroy its own grant before its last call to the cluster.
func (s *site) access(principals []eks.Principal) (found []eks.Prerequisite) {
	var calls []eks.Dependent
	for _, change := range s.residents {
		if change.Before.isKubernetes && change.Action.Removes() {
			calls = append(calls, eks.Dependent{Resource: change.Resource})
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(principals), func(p eks.Principal) bool { return !p.Runner })
	isPresumed := len(candidates) == 0
	if isPresumed && !s.Before.CreatorAdmin {
		candidates = slices.DeleteFunc(slices.Clone(principals), func(p eks.Principal) bool {
			return p.Before.Level != eks.Admin
		})
	}
	for _, p := range candidates {
		if p.Before.Via == eks.ViaAWSAuth && s.Before.HiddenAdmin {
			continue // it may be the creator, who needs no row
		}
		early := s.check(eks.Prerequisite{Kind: eks.NeedsAccess, Name: p.Name, Presumed: isPresumed}, grantOf(p), calls)
		if isPresumed && len(early) == 0 {
			return nil
		}
		found = append(found, early...)
	}
	if isPresumed {
		return found[:min(len(found), 1)]
	}
	return found
}

// grantOf lists what admits a principal today, and the policies that let it write unless a group does.
func grantOf(p eks.Principal) (needed need) {
	for _, grant := range p.Grants {
		if grant.Kind == p.Before.Via {
			needed = allOf(grant.Resources)
		}
	}
	var policies []eks.Resource
	for _, association := range p.Associations {
		if association.Before {
			policies = append(policies, association.Resource)
		}
	}
	if p.Before.Via == eks.ViaEntry && len(p.Before.Groups) == 0 {
		needed = append(needed, policies)
	}
	return needed
}
