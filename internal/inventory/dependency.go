package inventory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/planparse"
)

// Key is a KMS key.
type Key struct {
	ARN     string
	Enabled bool
}

// Issuer is an IAM OIDC provider.
type Issuer struct {
	// Host is its URL without the scheme, as trust policies spell it.
	Host    string
	Account string
}

// IdentityProvider is an OIDC identity provider associated with a cluster.
type IdentityProvider struct {
	ClusterRef
	Name, Issuer, Status string
	// Since is when it took that status, if a live read found out.
	Since time.Time
	// Failure says why the update behind that status failed, if it did.
	Failure string
}

var keyTypes = []string{"aws_kms_key", "aws_kms_replica_key", "aws_kms_external_key", "aws_kms_replica_external_key"}

func (rd *reader) readDependencies() {
	rd.Keys = changes(rd, rd.managed(keyTypes...), func(s side) *Key {
		// Only aws_kms_key calls the switch is_enabled.
		return &Key{ARN: s.text("arn"), Enabled: s.planned("is_enabled").Data != false && s.planned("enabled").Data != false}
	})
	rd.Issuers = changes(rd, rd.managed("aws_iam_openid_connect_provider"), func(s side) *Issuer {
		url := cmp.Or(s.issuerAt("url"), rd.before(s.Resource).text("url"))
		return &Issuer{Host: strings.TrimPrefix(url, "https://"), Account: s.place().account}
	})
	rd.IdentityProviders = changes(rd, rd.managed("aws_eks_identity_provider_config"), func(s side) *IdentityProvider {
		return &IdentityProvider{
			ClusterRef: s.clusterRef("cluster_name"), Name: s.text("oidc", "identity_provider_config_name"),
			Issuer: s.issuerAt("oidc", "issuer_url"), Status: s.text("status"),
		}
	})
	rd.readNATAddresses()
}

// issuerAt resolves an argument that may hold a cluster's own issuer.
func (s side) issuerAt(path ...string) string {
	if issuer := s.value(path...); issuer.Known() {
		return s.rd.text(issuer)
	}
	if found := s.candidates(path, clusterTypes, func(*planparse.Resource) bool { return false }); len(found) == 1 && found[0].Attribute == "identity" {
		return s.like(found[0].Resource).issuer()
	}
	return ""
}

func (rd *reader) readNATAddresses() {
	rd.NATAddresses = map[string][]string{}
	for _, r := range slices.DeleteFunc(rd.all("aws_nat_gateway"), func(r *planparse.Resource) bool { return !r.Remains() }) {
		s, vpc := rd.after(r), ""
		address := s.text("public_ip")
		if eip := s.link([]string{"aws_eip"}, "allocation_id"); address == "" && eip != nil {
			address = s.like(eip).text("public_ip")
		}
		if subnet := s.link(subnetTypes, "subnet_id"); subnet != nil {
			vpc = s.like(subnet).text("vpc_id")
		}
		if address != "" {
			rd.NATAddresses[vpc] = append(rd.NATAddresses[vpc], address)
		}
	}
}
