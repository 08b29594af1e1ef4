package teardown_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	st "github.com/eksgate/eksgate/internal/subject/subjecttest"
)

const readdressed = "claim-crd-and-namespace-readdressed"

func TestAnObjectIsKnownInAnyTypeOfResource(t *testing.T) {
	heirs := map[string]string{}
	for _, cascade := range (st.Case{Name: readdressed}).Cluster(t).Cascades {
		for _, heir := range cascade.Heirs {
			heirs[cascade.Address] = heir.Address + " " + heir.ImportID
		}
	}
	st.Equal(t, "heirs", heirs, map[string]string{
		"kubernetes_manifest.billing":               "kubernetes_namespace_v1.billing billing",
		"kubernetes_persistent_volume_claim.ledger": "kubernetes_persistent_volume_claim_v1.ledger default/ledger",
		"kubernetes_manifest.crd": "kubernetes_manifest.backups " +
			"apiVersion=apiextensions.k8s.io/v1,kind=CustomResourceDefinition,name=backups.example.com",
	})
}

func TestAClaimIsRetainedByItsClass(t *testing.T) {
	isClaim := func(c eks.Cascade) bool { return c.Kind == "PersistentVolumeClaim" }
	retaining := st.Case{Name: readdressed, Replace: []string{`"reclaim_policy":"Delete"`, `"reclaim_policy":"Retain"`}}
	st.Equal(t, "under Retain", st.Find(t, retaining.Cluster(t).Cascades, isClaim).Retained, true)
	st.Equal(t, "under Delete", st.Find(t, st.Case{Name: readdressed}.Cluster(t).Cascades, isClaim).Retained, false)
}

func TestAPoolIsRetiredOnlyWithItsController(t *testing.T) {
	const name = "ok-karpenter-removed-after-its-pool"
	st.Equal(t, "with Karpenter", st.Case{Name: name}.Cluster(t).Cascades[0].Retired, true)
	alone := st.Case{Name: name, Replace: []string{"charts/karpenter", "charts/other"}}
	st.Equal(t, "alone", alone.Cluster(t).Cascades[0].Retired, false)
}

func TestAProfileIsEmptiedUnlessItsSuccessorComesFirst(t *testing.T) {
	emptied := st.Case{Name: "fargate-selector-added"}.Cluster(t).EmptiedProfiles
	st.Equal(t, "destroy first", emptied[0].Namespaces, []eks.UnservedNamespace{{Name: "billing", Returns: true}})
	renamed := st.Case{Name: "ok-fargate-profile-create-first-new-name", Replace: []string{`"batch"`, `"jobs"`}}
	st.Equal(t, "create first", renamed.Cluster(t).EmptiedProfiles, nil)
}
