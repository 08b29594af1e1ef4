package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Budget is a PodDisruptionBudget.
type Budget struct {
	fact.ClusterRef
	// Name is NAMESPACE/NAME.
	Name string
	// Strictness says why it allows no eviction, and is empty if it may allow one.
	Strictness string
}

// Room is the number of free addresses that a live read found in a subnet.
type Room struct {
	Subnet string
	Free   int
}

func readBudgets(rd *reading.Reader) {
	types := []string{"kubernetes_pod_disruption_budget", "kubernetes_pod_disruption_budget_v1"}
	reading.Record(rd, rd.Managed(slices.Concat(types, provider.ManifestTypes)...), func(s reading.Side) *Budget {
		object := provider.Manifest(s)
		if reading.TypeAmong(s.Resource, types) {
			s.Attend("spec")
		} else if object.Get("kind").Text() != "PodDisruptionBudget" {
			return nil
		}
		namespace := cmp.Or(rd.Text(object.Get("metadata", "namespace")), "default")
		return &Budget{
			ClusterRef: provider.Of(rd, s.Resource).Reaches,
			Name:       namespace + "/" + rd.Text(object.Get("metadata", "name")),
			Strictness: strictness(s, namespace, object.Get("spec")),
		}
	})
}

// field reads a field that a manifest and a typed resource spell differently.
func field(object val.Value, inManifest, inResource string) val.Value {
	if found := object.Get(inManifest); found.Set() {
		return found
	}
	return object.Get(inResource)
}

func strictness(s reading.Side, namespace string, spec val.Value) string {
	most, least := field(spec, "maxUnavailable", "max_unavailable"), field(spec, "minAvailable", "min_available")
	needed, isCount := least.Int()
	switch {
	case strings.TrimSuffix(fmt.Sprint(most.Data), "%") == "0":
		return "it allows no pod to be unavailable"
	case least.Data == "100%":
		return "it needs all its pods to be available"
	case !isCount:
		return ""
	}
	if replicas := replicasOf(s, namespace, field(spec.Get("selector"), "matchLabels", "match_labels")); replicas > 0 &&
		replicas <= needed {
		return fmt.Sprintf("it needs %d available, of %d", needed, replicas)
	}
	return ""
}

// replicasOf counts the pods with some labels, over the Deployments and StatefulSets of the same plan.
func replicasOf(s reading.Side, namespace string, labels val.Value) (replicas int) {
	for _, r := range ownersByNamespace(s.Reader)[namespace] {
		spec := s.Like(r).Peek("spec")
		own := spec.Get("template", "metadata", "labels")
		differs := func(key string) bool { return own.Get(key).Text() != labels.Get(key).Text() }
		if count, _ := spec.Get("replicas").Int(); len(labels.Keys()) > 0 &&
			!slices.ContainsFunc(labels.Keys(), differs) {
			replicas += count
		}
	}
	return replicas
}

func ownersByNamespace(rd *reading.Reader) map[string][]*planparse.Resource {
	type owners map[string][]*planparse.Resource
	return reading.Once(&rd.Memo, func() owners {
		found := owners{}
		for _, r := range rd.Managed("kubernetes_deployment", "kubernetes_deployment_v1", "kubernetes_stateful_set",
			"kubernetes_stateful_set_v1") {
			namespace := cmp.Or(rd.Latest(r).Peek("metadata", "namespace").Text(), "default")
			found[namespace] = append(found[namespace], r)
		}
		return found
	})
}
