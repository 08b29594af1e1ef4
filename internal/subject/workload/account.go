package workload

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// The annotations that IRSA reads.
const (
	roleAnnotation     = "eks.amazonaws.com/role-arn"
	audienceAnnotation = "eks.amazonaws.com/audience"
)

// unknown stands for a name that the plans do not give.
const unknown = "unknown"

// Subject names a service account.
type Subject struct{ Namespace, ServiceAccount string }

// Account is a service account, as one resource makes or annotates it.
type Account struct {
	fact.ClusterRef
	Subject
	// Role is the ARN in its annotation, "unknown", or empty.
	Role, Audience string
	// owner keeps apart the accounts whose names are unknown.
	owner string
	// usualNames lists what a chart is likely to call one whose name is unknown.
	usualNames []string
	// annotatesOnly is true for a resource whose removal leaves the account in place.
	annotatesOnly bool
	// preserved is true for an add-on's account that stays in the cluster when the add-on is deleted.
	preserved bool
	// release is set for one that was read live, and that Helm made.
	release release
}

func (a *Account) namesRole() bool { return a.Role != "" }

var accountTypes = []string{
	"kubernetes_service_account", "kubernetes_service_account_v1", "kubernetes_default_service_account",
	"kubernetes_default_service_account_v1",
}

func readAccounts(rd *reading.Reader) {
	reading.Record(rd, rd.Managed(slices.Concat(accountTypes, provider.ManifestTypes,
		[]string{"kubernetes_annotations"})...), readAccount)
}

func readAccount(s reading.Side) *Account {
	metadata, annotations, argument := s.Value("metadata"), s.Value("metadata", "annotations"),
		[]string{"metadata", "annotations"}
	switch {
	case s.Type == "kubernetes_annotations":
		annotations, argument = s.Value("annotations"), []string{"annotations"}
		if s.Text("kind") != "ServiceAccount" {
			return nil
		}
	case reading.TypeAmong(s.Resource, provider.ManifestTypes):
		object := provider.Manifest(s)
		if object.Unknown == true && s.Action != op.Create {
			return withUnknownRole(readAccount(s.Reader.Before(s.Resource)))
		}
		if object.Get("kind").Text() != "ServiceAccount" {
			return nil
		}
		metadata, annotations, argument = object.Get("metadata"), object.Get("metadata", "annotations"),
			[]string{provider.ManifestArgument(s)}
	}
	account := &Account{
		ClusterRef: provider.Of(s.Reader, s.Resource).Reaches, annotatesOnly: s.Type == "kubernetes_annotations",
	}
	account.Subject = Subject{nameOr(s, metadata.Get("namespace"), "default"), nameOr(s, metadata.Get("name"), unknown)}
	account.annotate(s, annotations, argument...)
	return account
}

func withUnknownRole(account *Account) *Account {
	if account != nil && account.namesRole() {
		account.Role = unknown
	}
	return account
}

func nameOr(s reading.Side, value val.Value, unset string) string {
	if !value.Known() {
		return unknown
	}
	return cmp.Or(s.Reader.Text(value), unset)
}

// annotate takes the role from annotations. One that is unknown is found by the references of the argument that holds
// it.
func (a *Account) annotate(s reading.Side, annotations val.Value, argument ...string) {
	a.Audience = s.Reader.Text(annotations.Get(audienceAnnotation))
	if a.ServiceAccount == unknown || a.Namespace == unknown {
		a.owner = s.Address
	}
	role := annotations.Get(roleAnnotation)
	if role.Known() {
		a.Role = s.Reader.Text(role)
		return
	}
	link := s.Trace(reading.Wanted{Types: iam.RoleTypes, InSight: true}, argument...)
	a.Role = unknown
	if link.Resource != nil {
		a.Role = cmp.Or(iam.OwnARN(s.Like(link.Resource)), unknown)
	}
}

// Audiences is an IAM OIDC provider with the client IDs that it accepts.
type Audiences struct {
	iam.Issuer
	List    []string
	Partial bool
	// Missing is true when a live read found no such provider.
	Missing bool
}

func readAudiences(rd *reading.Reader) {
	reading.Record(rd, rd.Managed("aws_iam_openid_connect_provider"), func(s reading.Side) *Audiences {
		return &Audiences{
			Issuer: *cluster.ProviderOf(s), List: s.Texts("client_id_list"),
			Partial: !s.Value("client_id_list").Known(),
		}
	})
}

// ProvesEKS is true for an account that names an IAM role.
func (a Account) ProvesEKS() bool { return a.namesRole() }
