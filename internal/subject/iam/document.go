package iam

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Statements returns the Allow statements of an IAM policy document.
func Statements(document val.Value) []val.Value {
	return slices.DeleteFunc(authz.Statements(document.Document()), func(statement val.Value) bool {
		return statement.Get("Effect").Text() != "Allow"
	})
}

// PolicyAt returns the text of a policy, with holes where it is unknown. Without source, one that comes straight from a
// postponed aws_iam_policy_document is made of that data source's arguments.
func PolicyAt(s reading.Side, attribute string) val.Value {
	policy := s.Value(attribute)
	if policy.Known() || policy.Data != nil {
		return policy
	}
	answer := s.Argument(attribute)
	link := s.Trace(reading.Wanted{Types: []string{documentType}, InSight: true}, attribute)
	isSoleOrigin := link.Resource != nil && !answer.Opaque() && answer.Origins[0].Resource == link.Resource
	if !isSoleOrigin {
		return policy
	}
	return s.Like(link.Resource).Value("json")
}

func trusted(policy val.Value) []string {
	parties, _ := authz.Parties(policy.Document(), "Service", "Federated")
	return parties
}

// IsForService reports whether a role is assumed by one of the services.
func IsForService(r *planparse.Resource, services ...string) bool {
	return slices.ContainsFunc(trusted(r.After.Get("assume_role_policy")), func(party string) bool {
		service, _, _ := strings.Cut(party, ".")
		return slices.Contains(services, service)
	})
}

// TrustAt returns the text of a role's trust policy.
func TrustAt(role reading.Side) val.Value { return PolicyAt(role, "assume_role_policy") }
