package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/eks"
)

// unbound lists the names that a grant has on this side alone, and that no binding in sight mentions. Another state,
// Helm or GitOps may bind them, so their change is all that can be shown of a change of rights.
func (s *snapshot) unbound(own, other eks.Access) (names []string) {
	if !restsOnNames(own) || !restsOnNames(other) || own.Level == eks.Admin && other.Level == eks.Admin {
		return nil
	}
	for _, group := range own.Groups {
		isBound := len(s.bound[subject{rbacv1.GroupKind, group}]) > 0
		if !isBound && !slices.Contains(other.Groups, group) && group != masters {
			names = append(names, "group "+group)
		}
	}
	// A name that differs from session to session is not one that people bind, and EKS's own is not in the plan.
	isChosen := func(access eks.Access) bool {
		return access.Username != "" && !strings.Contains(access.Username, "{{")
	}
	if own.Via == other.Via && isChosen(own) && isChosen(other) && own.Username != other.Username &&
		len(s.bound[subject{rbacv1.UserKind, own.Username}]) == 0 {
		names = append(names, "user "+own.Username)
	}
	return names
}

func restsOnNames(access eks.Access) bool {
	return access.Via != eks.NoRoute && access.Level != eks.Node && access.Level != eks.UnknownLevel &&
		!access.GroupsUnknown
}
