package cluster

import (
	"cmp"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam"
)

// IdentityProvider is an OIDC identity provider associated with a cluster.
type IdentityProvider struct {
	fact.ClusterRef
	Name, Issuer, Status string
	// Since is when it took that status, if a live read found out.
	Since time.Time
	// Failure says why the update behind that status failed, if it did.
	Failure string
}

func readDependencies(rd *reading.Reader) {
	reading.Record(rd, rd.Managed("aws_iam_openid_connect_provider"), ProviderOf)
	reading.Record(rd, rd.Managed("aws_eks_identity_provider_config"), func(s reading.Side) *IdentityProvider {
		return &IdentityProvider{
			ClusterRef: RefAt(s, "cluster_name"), Name: s.Text("oidc", "identity_provider_config_name"),
			Issuer: issuerAt(s, "oidc", "issuer_url"), Status: s.Text("status"),
		}
	})
	readNATAddresses(rd)
}

// ProviderOf reads an IAM OIDC provider.
func ProviderOf(s reading.Side) *iam.Issuer {
	url := cmp.Or(issuerAt(s, "url"), s.Reader.Before(s.Resource).Text("url"))
	return &iam.Issuer{Host: strings.TrimPrefix(url, "https://"), Account: s.Place().Account}
}

// issuerAt resolves an argument that may hold a cluster's own issuer.
func issuerAt(s reading.Side, path ...string) string {
	if issuer := s.Value(path...); issuer.Known() {
		return s.Reader.Text(issuer)
	}
	if link := s.Trace(reading.Wanted{Types: Types, InSight: true}, path...); link.Attribute == "identity" {
		return IssuerOf(s.Like(link.Resource))
	}
	return ""
}

// ProvesEKS is true, as only EKS has one.
func (IdentityProvider) ProvesEKS() bool { return true }
