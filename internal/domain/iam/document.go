package iam

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Statements returns the Allow statements of an IAM policy document.
func Statements(document string) []val.Value {
	var policy val.Value
	if json.Unmarshal([]byte(document), &policy.Data) != nil {
		return nil
	}
	list := policy.Get("Statement").Items()
	if len(list) == 0 {
		list = append(list, policy.Get("Statement"))
	}
	return slices.DeleteFunc(list, func(statement val.Value) bool { return statement.Get("Effect").Text() != "Allow" })
}

func trusted(document string) []string {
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
	return slices.ContainsFunc(trusted(r.After.Get("assume_role_policy").Text()), func(party string) bool {
		service, _, _ := strings.Cut(party, ".")
		return slices.Contains(services, service)
	})
}
