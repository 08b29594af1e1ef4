package workload

import (
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// FromAPI reads a service account as the API server lists it.
func FromAPI(cluster fact.ClusterRef, object map[string]any) Account {
	metadata := val.Value{Data: object}.Get("metadata")
	annotation := func(name string) string { return metadata.Get("annotations", name).Text() }
	return Account{
		ClusterRef: cluster, Subject: Subject{metadata.Get("namespace").Text(), metadata.Get("name").Text()},
		Role: annotation(roleAnnotation), Audience: annotation(audienceAnnotation),
		release: release{annotation("meta.helm.sh/release-namespace"), annotation("meta.helm.sh/release-name")},
	}
}

// OfAddon returns the service account to which an add-on gives a role, if it gives one and the account's name is known.
func OfAddon(cluster fact.ClusterRef, addon, role string) (Account, bool) {
	subject, isKnown := addonAccounts[addon]
	return Account{ClusterRef: cluster, Subject: subject, Role: role}, isKnown && role != ""
}

// release names a Helm release.
type release struct{ namespace, name string }

// withoutOvertaken drops the live accounts of the releases that a plan changes. Only the plan knows what becomes of
// them.
func withoutOvertaken(accounts []fact.Change[Account], releases []fact.Change[release]) []fact.Change[Account] {
	changed := fact.Changed(releases, fact.ValueOr[release])
	return slices.DeleteFunc(accounts, func(change fact.Change[Account]) bool {
		return fact.IsLive(change) && changed[change.Before.release]
	})
}
