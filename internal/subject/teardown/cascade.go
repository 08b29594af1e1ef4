package teardown

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

var cascading = []string{namespaceKind, claimKind, definitionKind, poolKind}

const retain = "Retain"

// goes reports whether a change deletes its object from the cluster.
func goes(change fact.Change[object]) bool {
	return change.Before != nil && change.Action.Removes() && !change.Before.outlives
}

// isGone reports whether an object is deleted, and no other takes its name.
func (s *site) isGone(k key) bool { return s.held[k].Find(goes) != nil && s.held[k].After() == nil }

// ties holds who needs an object, or a kind of object, and who makes each anew.
type ties struct {
	// staying lists the users that are there after the apply, and leaving says whether any goes.
	staying map[key][]eks.Resource
	leaving map[key]bool
	heirs   map[key][]eks.Heir
}

func (s *site) ties() ties {
	t := ties{map[key][]eks.Resource{}, map[key]bool{}, map[key][]eks.Heir{}}
	needed := func(o *object) []key { return append(slices.Clip(o.needs), key{kind: o.kind}) }
	for _, change := range s.objects {
		if change.After != nil && s.held[change.After.key].After() != nil {
			for _, k := range needed(change.After) {
				t.staying[k] = append(t.staying[k], change.Resource)
			}
		}
		if goes(change) {
			for _, k := range needed(change.Before) {
				t.leaving[k] = true
			}
		}
		if change.Action.Adds() && change.After != nil && change.After.importID != "" {
			heir := eks.Heir{Resource: change.Resource, ImportID: change.After.importID}
			t.heirs[change.After.key] = append(t.heirs[change.After.key], heir)
		}
	}
	return t
}

func (s *site) cascades() (found []eks.Cascade) {
	isCascade := func(change fact.Change[object]) bool {
		return goes(change) && slices.Contains(cascading, change.Before.kind)
	}
	if !slices.ContainsFunc(s.objects, isCascade) {
		return nil
	}
	t, poolsRetire := s.ties(), s.controllerOf(poolKind).leaves()
	for _, change := range s.objects {
		if !isCascade(change) {
			continue
		}
		o := change.Before
		kind, _, _ := strings.Cut(o.kind, ".")
		cascade := eks.Cascade{
			Kind: kind, Name: strings.TrimPrefix(o.namespace+"/"+o.name, "/"), Resource: change.Resource,
			Heirs: t.heirs[o.key], Renamed: change.After != nil && change.After.key != o.key,
		}
		switch o.kind {
		case claimKind:
			cascade.Retained, cascade.UsedBy = s.isRetained(o), t.staying[o.key]
			cascade.Retired = t.leaving[o.key] || s.isGone(key{kind: namespaceKind, name: o.namespace})
		case definitionKind:
			cascade.UsedBy = t.staying[key{kind: o.defines}]
			// No plan says which operator a definition belongs to, so any that leaves may be its own.
			cascade.Retired = t.leaving[key{kind: o.defines}] || t.leaving[key{kind: releaseKind}] ||
				t.leaving[key{kind: "Deployment"}]
		case poolKind:
			cascade.Retired = poolsRetire || len(t.staying[key{kind: poolKind}]) > 0
		}
		found = append(found, cascade)
	}
	return found
}

// isRetained goes by the volume's own policy, and else by that of the class which made it.
func (s *site) isRetained(claim *object) bool {
	for _, k := range claim.needs {
		if backing := s.held[k].Before(); backing != nil {
			return backing.reclaims == retain
		}
	}
	return false
}
