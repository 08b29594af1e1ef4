// Package rbac works out what each principal may do inside a cluster: the union of its access policies, and of the
// roles that are bound to its username and groups.
package rbac

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Domain is the subject of rights.
var Domain = domain.Domain{
	Types:       map[string]domain.Shape{"helm_release": ""},
	TypePrefix:  "kubernetes_",
	Predictions: map[string]domain.Prediction{"kubernetes_namespace.id": nameOf, "kubernetes_namespace_v1.id": nameOf},
	Read:        readObjects,
}

func nameOf(s domain.Side) val.Value { return s.Value("metadata", "name") }
