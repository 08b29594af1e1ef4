package compute_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func clusterOf(t *testing.T, c subjecttest.Case) eks.Cluster {
	t.Helper()
	return c.Cluster(t)
}

func groupOf(t *testing.T, c subjecttest.Case, name string) eks.NodeGroup {
	t.Helper()
	return subjecttest.Find(t, clusterOf(t, c).NodeGroups, func(g eks.NodeGroup) bool { return g.Name == name })
}

func TestOnlyWhatChangesIsSent(t *testing.T) {
	group := groupOf(t, subjecttest.Case{Name: "ok-upgrade-with-trailing-and-al2-groups"}, "apps")
	subjecttest.Equal(t, "sent", group.Sent, []string{"version"})
	subjecttest.Equal(t, "timing", group.ToCluster, eks.Later)
}

func TestANewGroupGetsItsClustersVersion(t *testing.T) {
	after := groupOf(t, subjecttest.Case{Name: "new-al2-group-follows-cluster"}, "arm").After
	subjecttest.Equal(t, "versions", []string{after.Version, after.LastVersion}, []string{"1.33", "1.32"})
}

func TestATemplateIsFoundByItsGeneratedName(t *testing.T) {
	for _, source := range []bool{false, true} {
		conflicts := groupOf(t,
			subjecttest.Case{Name: "instance-types-in-group-and-template", Source: source}, "gpu").Conflicts
		subjecttest.Equal(t, "conflicts", conflicts, []eks.TemplateConflict{
			{Attribute: "instance_types", TemplateAttribute: "instance_type"},
		})
	}
}

func TestAReleaseThatBringsACNI(t *testing.T) {
	release := subjecttest.Find(t, clusterOf(t, subjecttest.Case{Name: "cilium-release-waits-for-nodes"}).Addons,
		func(a eks.Addon) bool { return a.Kind == eks.HelmRelease })
	subjecttest.Equal(t, "provides", release.Provides, []string{"vpc-cni", "kube-proxy"})
	subjecttest.Equal(t, "groups that it waits for", len(release.Order.After), 1)
}

func TestTheSkewBindsAnyVersion(t *testing.T) {
	future := subjecttest.Case{Name: "upgrade-leaves-nodes-four-minors-behind", Replace: []string{`"1.33"`, `"1.99"`}}
	subjecttest.Equal(t, "skew", clusterOf(t, future).MaxSkew, 3)
}

func TestATemplateMayNotSayHowNodesShutDown(t *testing.T) {
	for attribute, edit := range map[string][]string{
		"instance_initiated_shutdown_behavior": {
			`"instance_initiated_shutdown_behavior":null`, `"instance_initiated_shutdown_behavior":"stop"`,
		},
		"hibernation_options": {`"hibernation_options":[]`, `"hibernation_options":[{"configured":true}]`},
	} {
		group := groupOf(t, subjecttest.Case{Name: "instance-types-in-group-and-template", Replace: edit}, "gpu")
		subjecttest.Equal(t, "conflict", group.Conflicts[0], eks.TemplateConflict{TemplateAttribute: attribute})
	}
}
