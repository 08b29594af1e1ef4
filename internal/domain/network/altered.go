package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/eks"
)

// Altered returns the resources of a plan that change something on which a flow may rest.
func Altered(plan *domain.Inventory) []eks.Resource {
	return slices.Concat(
		domain.Altered[Subnet](plan), domain.Altered[Group](plan), domain.Altered[Listing[Permission]](plan),
		domain.Altered[prefixList](plan), domain.Altered[Listing[Route]](plan), domain.Altered[Association](plan),
		domain.Altered[internetGateway](plan), domain.Altered[NAT](plan), domain.Altered[Endpoint](plan),
		domain.Altered[Listing[Attached]](plan),
	)
}
