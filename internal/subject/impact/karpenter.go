package impact

import (
	"reflect"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// follower is a node class that stays, and whose alias picks the image for whichever version the cluster has.
type follower struct{ Row }

// readKarpenter finds the manifests whose change makes nodes drift. A pool's weight, limits and disruption do not.
func readKarpenter(rd *reading.Reader) {
	for _, r := range rd.Managed(provider.ManifestTypes...) {
		if !r.Existed() || r.Action == op.Forget {
			continue
		}
		s := rd.Before(r)
		was := provider.Manifest(s)
		kind, drifting := was.Get("kind").Text(), []string{"spec"}
		if !strings.HasPrefix(was.Get("apiVersion").Text(), "karpenter.") ||
			kind != "NodePool" && kind != "EC2NodeClass" {
			continue
		}
		if kind == "NodePool" {
			drifting = []string{"spec", "template"}
		}
		in, name := provider.Of(rd, r).Reaches, kind+"/"+rd.Text(was.Get("metadata", "name"))
		if r.Action.Removes() {
			if kind == "NodePool" {
				fact.Add(rd.Found, afterwards(removal(s, in, eks.OnKarpenter, name)))
			}
			continue
		}
		changed := differing(was.Get(drifting...), provider.Manifest(rd.After(r)).Get(drifting...))
		why := because(s, provider.ManifestArgument(s), listed(changed)+" changed")
		row := afterwards(newRow(s, in, eks.OnKarpenter, name, eks.Rolls, why))
		if len(changed) > 0 {
			fact.Add(rd.Found, row)
		} else if was.Get("spec", "amiSelectorTerms", "alias").Set() {
			fact.Add(rd.Found, follower{row})
		}
	}
}

// differing names the fields that are known to change. A pool keeps them one level down, under metadata and spec.
func differing(was, is val.Value) (fields []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(was.Keys(), is.Keys()...)))) {
		before, after := was.Get(name), is.Get(name)
		switch {
		case name == "metadata" || name == "spec":
			fields = append(fields, differing(before, after)...)
		case !after.Known() || reflect.DeepEqual(before.Data, after.Data):
		case before.Secret() || after.Secret():
			fields = append(fields, "a setting")
		default:
			fields = append(fields, name)
		}
	}
	return slices.Compact(fields)
}
