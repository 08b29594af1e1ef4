package iam

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Statements returns the Allow statements of an IAM policy document.
func Statements(document val.Value) []val.Value {
	return slices.DeleteFunc(statementsOf(document.Document()), func(statement val.Value) bool { return statement.Get("Effect").Text() != "Allow" })
}

func trusted(document val.Value) []string {
	var parties []string
	for _, statement := range Statements(document) {
		for _, kind := range []string{"Service", "Federated"} {
			for _, party := range statement.Get("Principal", kind).Leaves() {
				parties = append(parties, party.Text())
			}
		}
	}
	return parties
}

// IsForService reports whether a role is assumed by one of the services.
func IsForService(r *planparse.Resource, services ...string) bool {
	return slices.ContainsFunc(trusted(r.After.Get("assume_role_policy")), func(party string) bool {
		service, _, _ := strings.Cut(party, ".")
		return slices.Contains(services, service)
	})
}
