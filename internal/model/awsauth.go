package model

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

type writerChange = inventory.Change[inventory.Writer]

// authKey is one key of aws-auth, as all its writers leave it.
type authKey struct {
	before, after mapping
	// seen is true when some inventory shows the key as it is today, and rewritten when the apply changes it.
	seen, rewritten bool
	// writer is the one that decides what the key ends as.
	writer writerChange
}

// mapping holds the rows of one key, by the identity of their principal.
type mapping struct {
	unknown bool
	rows    map[string]inventory.Row
}

func newMapping(section inventory.Section) mapping {
	m := mapping{unknown: section.Unknown, rows: map[string]inventory.Row{}}
	for _, row := range section.Rows {
		// The last row wins, but one with a path never displaces one that EKS can match.
		identity := iam.Identity(row.ARN)
		if earlier, ok := m.rows[identity]; namesPrincipal(row) && (!ok || matches(row) || !matches(earlier)) {
			m.rows[identity] = row
		}
	}
	return m
}

// namesPrincipal holds for a role under mapUsers too, and the reverse: the authenticator only compares ARNs.
func namesPrincipal(row inventory.Row) bool {
	return row.Kind == iam.Role || row.Kind == iam.User || row.Kind == iam.Root
}

func matches(row inventory.Row) bool { return row.ARN == row.WithoutPath }

func sectionOf(w *inventory.Writer, key string) (inventory.Section, bool) {
	section, ok := valueOr(w).Sections[key]
	return section, ok
}

func readKey(writers []writerChange, key string) authKey {
	var k authKey
	var erasing, writing *writerChange
	for i, w := range writers {
		before, held := sectionOf(w.Before, key)
		after, holds := sectionOf(w.After, key)
		if held && (!k.seen || w.Origin == inventory.FromLive) {
			k.before, k.seen = newMapping(before), true
			if k.writer.Address == "" {
				k.writer = w
			}
		}
		switch {
		case holds && (w.Action.Adds() || !reflect.DeepEqual(before, after)):
			writing = &writers[i]
		case held && !holds && !w.Before.Keeps:
			erasing = &writers[i]
		}
	}
	k.after, k.rewritten = k.before, erasing != nil || writing != nil
	if k.rewritten {
		k.writer = *cmp.Or(erasing, writing)
		section, _ := sectionOf(k.writer.After, key)
		k.after = newMapping(section)
	}
	if erasing != nil && writing != nil {
		// Nothing orders the two, so the new rows may stand or fall.
		section, _ := sectionOf(writing.After, key)
		k.after = newMapping(section)
		k.after.unknown = true
	}
	return k
}

// row returns a principal's row on one side, with its status if no entry and no mode stood in the way.
func (m mapping) row(identity string) (inventory.Row, Status) {
	row, ok := m.rows[identity]
	switch {
	case m.unknown && (ok || len(m.rows) == 0):
		return row, UnknownStatus
	case !ok:
		return row, Absent
	case !matches(row):
		return row, Ignored
	}
	return row, Active
}

// RowRights returns what a row of aws-auth confers.
func RowRights(row inventory.Row) Rights {
	rights := Rights{Level: NoAccess, Type: inventory.StandardEntry, Username: row.Username, Groups: row.Groups}
	has := func(group string) bool { return slices.Contains(row.Groups, group) }
	switch {
	case has("system:nodes") && has("system:node-proxier") && !strings.Contains(row.Username, "EC2PrivateDNSName"):
		rights.Type = "FARGATE_LINUX"
	case has("system:nodes") && has("eks:kube-proxy-windows"):
		rights.Type = "EC2_WINDOWS"
	case has("system:nodes") && strings.Contains(row.Username, "{{SessionName"):
		rights.Type = "HYBRID_LINUX" // such nodes have no EC2 name to go by
	case has("system:nodes"):
		rights.Type = "EC2_LINUX"
	}
	switch {
	case has("system:masters"):
		rights.Level = Admin
	case has("system:nodes"):
		rights.Level = Node
	case len(row.Groups) > 0:
		rights.Level = Limited
	}
	return rights
}

func describeWriters(changes []writerChange) []Writer {
	var writers []Writer
	for _, change := range changes {
		last := cmp.Or(change.After, change.Before)
		if change.Action == planparse.Delete && last.Keeps {
			change.Action, change.After = planparse.Forget, change.Before
		}
		if isLive(change) && change.After != nil {
			change.After = leftAlone(change.After, changes)
		}
		writers = append(writers, Writer{
			Resource: change.Resource, Writes: last.Writes, Method: last.Method, InCluster: last.InCluster, Force: last.Force, Order: last.Order,
			Before: content(change.Before), After: content(change.After),
		})
	}
	return writers
}

func content(w *inventory.Writer) Content {
	described := Content{Exists: w != nil}
	for _, key := range inventory.AuthKeys {
		section, ok := sectionOf(w, key)
		if !ok {
			continue
		}
		described.Keys, described.Rows = append(described.Keys, key), append(described.Rows, section.Rows...)
		if section.Error != "" {
			described.Errors = append(described.Errors, KeyError{key, section.Error})
		}
	}
	return described
}
