package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// Altered returns the resources of a plan that change something on which a flow may rest.
func Altered(plan *fact.Inventory) []eks.Resource {
	return slices.Concat(
		fact.Altered[Subnet](plan), fact.Altered[Group](plan), fact.Altered[Listing[Permission]](plan),
		fact.Altered[prefixList](plan), fact.Altered[Listing[Route]](plan), fact.Altered[Association](plan),
		fact.Altered[internetGateway](plan), fact.Altered[NAT](plan), fact.Altered[Endpoint](plan),
		fact.Altered[Listing[Attached]](plan), fact.Altered[Listing[aclRule]](plan),
		fact.Altered[Listing[guarded]](plan),
	)
}
