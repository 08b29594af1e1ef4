package live

import (
	"context"
	"fmt"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/impact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// readBudgets takes Kubernetes' own word on whether each disruption budget allows an eviction just now.
func (s *surveyor) readBudgets(ctx context.Context, found *fact.Inventory) {
	objects, err := s.listObjects(ctx, "/apis/policy/v1/poddisruptionbudgets")
	for _, data := range objects {
		object := val.Value{Data: data}
		budget := impact.Budget{
			ClusterRef: s.ref,
			Name:       object.Get("metadata", "namespace").Text() + "/" + object.Get("metadata", "name").Text(),
		}
		count := func(field string) int {
			n, _ := object.Get("status", field).Int() // none, until the controller has counted
			return n
		}
		if count("disruptionsAllowed") == 0 && count("expectedPods") > 0 {
			budget.Strictness = fmt.Sprintf("it needs %d healthy, and has %d", count("desiredHealthy"),
				count("currentHealthy"))
		}
		fact.Add(found, seen(budget))
	}
	recordUnread(found, s.ref, eks.LiveBudgets, "the disruption budgets", err)
}
