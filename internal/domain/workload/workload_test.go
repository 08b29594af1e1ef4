package workload_test

import (
	"fmt"
	"testing"

	"github.com/eksgate/eksgate/internal/domain/access"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/compute"
	"github.com/eksgate/eksgate/internal/domain/domaintest"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/domain/provider"
	"github.com/eksgate/eksgate/internal/domain/workload"
)

func TestEachChainEndsAtItsBrokenLink(t *testing.T) {
	for _, c := range []struct {
		domaintest.Case
		want []string
	}{
		{domaintest.Case{Name: "shared-role-drops-one-of-two-subjects"}, []string{"mailer irsa works none", "reports irsa broken trust"}},
		{domaintest.Case{Name: "oidc-provider-loses-its-audience"}, []string{"mailer irsa broken oidc-provider", "reports irsa broken oidc-provider"}},
		{domaintest.Case{Name: "role-gets-a-path-under-literal-helm-values"}, []string{"dns irsa broken role"}},
		{domaintest.Case{Name: "ok-pod-identity-trust-limited-to-its-namespace"}, []string{"uploader pod-identity works none"}},
		{domaintest.Case{Name: "ok-pod-identity-trust-limited-to-its-namespace", Replace: []string{"eks-pod-identity-agent", "coredns"}}, []string{"uploader pod-identity broken agent"}},
		{domaintest.Case{Name: "ok-subjects-folded-into-a-pattern", Replace: []string{"StringLike", "StringSoundsLike"}}, []string{"mailer irsa unknown none", "reports irsa unknown none"}},
		{domaintest.Case{Name: "ok-annotation-moves-from-values-to-set", Replace: []string{`  name: dns\n`, `  automount: true\n`}}, []string{"unknown irsa unknown none"}},
	} {
		var got []string
		for _, w := range c.Cluster(t, iam.Domain, cluster.Domain, provider.Domain, access.Domain, compute.Domain, workload.Domain).Workloads {
			got = append(got, fmt.Sprint(w.ServiceAccount, " ", w.After.Via, " ", w.After.State, " ", w.After.Link))
		}
		domaintest.Equal(t, c.Name, got, c.want)
	}
}
