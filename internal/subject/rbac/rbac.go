// Package rbac works out what each principal may do inside a cluster: the union of its access policies, and of the
// roles that are bound to its username and groups.
package rbac

import (
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Reading says what a plan tells of rights.
var Reading = reading.Subject{
	Types:       map[string]reading.Shape{"helm_release": ""},
	TypePrefix:  "kubernetes_",
	Predictions: map[string]reading.Prediction{"kubernetes_namespace.id": nameOf, "kubernetes_namespace_v1.id": nameOf},
	Read:        readObjects,
}

func nameOf(s reading.Side) val.Value { return s.Value("metadata", "name") }
