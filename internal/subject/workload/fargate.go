package workload

import (
	"path"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
)

// daemon is the service account of a DaemonSet.
type daemon struct {
	fact.ClusterRef
	Subject
}

var daemonSetTypes = []string{"kubernetes_daemonset", "kubernetes_daemon_set_v1"}

func readDaemons(rd *reading.Reader) {
	reading.Record(rd,
		rd.Managed(slices.Concat(daemonSetTypes, provider.ManifestTypes)...), func(s reading.Side) *daemon {
			object, field := provider.Manifest(s), "service_account_name"
			if reading.TypeAmong(s.Resource, provider.ManifestTypes) {
				if object.Get("kind").Text() != "DaemonSet" {
					return nil
				}
				field = "serviceAccountName"
			}
			namespace, name := object.Get("metadata", "namespace"), object.Get("spec", "template", "spec", field)
			subject := Subject{nameOr(s, namespace, "default"), nameOr(s, name, "default")}
			return &daemon{provider.Of(rd, s.Resource).Reaches, subject}
		})
}

// daemons holds the DaemonSets in sight, by their service account.
type daemons = fact.Histories[Subject, daemon]

// fargateProfileOf finds a profile that takes every pod of a service account. None takes those of a DaemonSet.
func (s stage) fargateProfileOf(subject Subject) (profile eks.Resource, found bool) {
	if slices.Contains(daemonAccounts, subject.ServiceAccount) || s.daemons[subject].On(s.isAfter) != nil {
		return nobody, false
	}
	takesAll := func(selector eks.Selector) bool {
		fits, _ := path.Match(selector.Namespace, subject.Namespace) // EKS allows * and ?, and nothing malformed
		return fits && !selector.Labelled
	}
	for _, profile := range s.cluster.FargateProfiles {
		if s.has(profile.Presence) && slices.ContainsFunc(profile.Selectors, takesAll) {
			return profile.Resource, true
		}
	}
	return nobody, false
}
