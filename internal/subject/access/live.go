package access

import (
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// leftAlone returns what remains the live ConfigMap's own after the apply: the keys that no plan writes or erases.
func leftAlone(live *Writer, writers []writerChange) *Writer {
	rest := *live
	rest.Sections = maps.Clone(live.Sections)
	for _, w := range slices.DeleteFunc(slices.Clone(writers), fact.IsLive) {
		if w.After == nil && w.Before.Keeps {
			continue
		}
		if w.After == nil && w.Before.Writes == eks.WritesObject {
			return nil
		}
		for _, side := range []*Writer{w.Before, w.After} {
			for key := range fact.ValueOr(side).Sections {
				delete(rest.Sections, key)
			}
		}
	}
	return &rest
}

// mayHaveUnreadEntry reports whether a principal with a row, read live, may be among the entries that could not be
// read.
func (r *roster) mayHaveUnreadEntry(row eks.Grant) bool {
	surveyed := r.facts.History.Find(fact.IsLive) != nil
	return surveyed && !r.cluster.Live.Entries && row.Origin == eks.FromLive &&
		row.Before.Status != eks.Absent && r.facts.History.Removal() == nil
}
