package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/inventory"
)

// A live read sees what the plans manage too, and takes it all to stay. This file settles who is believed.

func isLive[T any](change inventory.Change[T]) bool { return change.Origin == inventory.FromLive }

// freshest is find, with a live read before any plan.
func (h *history[T]) freshest(test func(inventory.Change[T]) bool) *inventory.Change[T] {
	return cmp.Or(h.find(func(c inventory.Change[T]) bool { return isLive(c) && test(c) }), h.find(test))
}

// withoutEchoes drops the live uses that a plan holds, since only the plan knows what becomes of them.
func withoutEchoes(uses []inventory.Change[inventory.Use]) []inventory.Change[inventory.Use] {
	return slices.DeleteFunc(slices.Clone(uses), func(live inventory.Change[inventory.Use]) bool {
		return isLive(live) && slices.ContainsFunc(uses, func(planned inventory.Change[inventory.Use]) bool {
			return !isLive(planned) && planned.Before != nil && planned.Before.Kind == live.Before.Kind && planned.Before.Name == live.Before.Name
		})
	})
}

// leftAlone returns what remains the live ConfigMap's own after the apply: the keys that no plan writes or erases.
func leftAlone(live *inventory.Writer, writers []writerChange) *inventory.Writer {
	rest := *live
	rest.Sections = maps.Clone(live.Sections)
	for _, w := range slices.DeleteFunc(slices.Clone(writers), isLive) {
		if w.After == nil && w.Before.Keeps {
			continue
		}
		if w.After == nil && w.Before.Writes == inventory.WritesObject {
			return nil
		}
		for _, side := range []*inventory.Writer{w.Before, w.After} {
			for key := range valueOr(side).Sections {
				delete(rest.Sections, key)
			}
		}
	}
	return &rest
}

// settleMode believes a live read over a plan that does not change the mode. Old providers do not report it at all.
func (c *cluster) settleMode(before, after *ClusterState) {
	live := c.history.find(isLive)
	if live == nil || !before.Exists || before.Mode != after.Mode && after.Exists || c.history.renewed() {
		return
	}
	for _, state := range []*ClusterState{before, after} {
		if state.Exists {
			state.Mode = live.Before.Mode
			state.HiddenAdmin = state.CreatorAdmin || state.Mode == inventory.ConfigMapMode
		}
	}
}

// mayHaveUnreadEntry reports whether a principal with a row, read live, may be among the entries that could not be read.
func (r *roster) mayHaveUnreadEntry(row Grant) bool {
	surveyed := r.facts.history.find(isLive) != nil
	return surveyed && !r.cluster.Live.Entries && row.Origin == inventory.FromLive &&
		row.Before.Status != Absent && r.facts.history.removal() == nil
}
