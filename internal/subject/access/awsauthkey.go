package access

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
)

type writerChange = fact.Change[Writer]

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
	rows    map[string]eks.Row
}

func newMapping(section Section) mapping {
	m := mapping{unknown: section.Unknown, rows: map[string]eks.Row{}}
	for _, row := range section.Rows {
		// The last row wins, but one with a path never displaces one that EKS can match.
		identity := iamarn.Identity(row.ARN)
		earlier, ok := m.rows[identity]
		if wins := !ok || matches(row) || !matches(earlier); wins && namesPrincipal(row) {
			m.rows[identity] = row
		}
	}
	return m
}

// namesPrincipal holds for a role under mapUsers too, and the reverse: the authenticator only compares ARNs.
func namesPrincipal(row eks.Row) bool {
	return row.Kind == iamarn.Role || row.Kind == iamarn.User || row.Kind == iamarn.Root
}

func matches(row eks.Row) bool { return row.ARN == row.WithoutPath }

func sectionOf(w *Writer, key string) (Section, bool) {
	section, ok := fact.ValueOr(w).Sections[key]
	return section, ok
}

func readKey(writers []writerChange, key string) authKey {
	var k authKey
	var erasing, writing *writerChange
	for i, w := range writers {
		before, held := sectionOf(w.Before, key)
		after, holds := sectionOf(w.After, key)
		isBelieved := !k.seen || w.Origin == eks.FromLive
		if held && isBelieved {
			k.before, k.seen = newMapping(before), true
			if k.writer.Address == "" {
				k.writer = w
			}
		}
		writesAnew := w.Action.Adds() || !reflect.DeepEqual(before, after)
		switch {
		case holds && writesAnew:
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
func (m mapping) row(identity string) (eks.Row, eks.Status) {
	row, ok := m.rows[identity]
	mayList := ok || len(m.rows) == 0
	switch {
	case m.unknown && mayList:
		return row, eks.UnknownStatus
	case !ok:
		return row, eks.Absent
	case !matches(row):
		return row, eks.Ignored
	}
	return row, eks.Active
}

// RowRights returns what a row of aws-auth confers.
func RowRights(row eks.Row) eks.Rights {
	rights := eks.Rights{Level: eks.NoAccess, Type: eks.StandardEntry, Username: row.Username, Groups: row.Groups}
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
		rights.Level = eks.Admin
	case has("system:nodes"):
		rights.Level = eks.Node
	case len(row.Groups) > 0:
		rights.Level = eks.Limited
	}
	return rights
}

func describeWriters(changes []writerChange) []eks.Writer {
	var writers []eks.Writer
	for _, change := range changes {
		last := cmp.Or(change.After, change.Before)
		if change.Action == op.Delete && last.Keeps {
			change.Action, change.After = op.Forget, change.Before
		}
		if fact.IsLive(change) && change.After != nil {
			change.After = leftAlone(change.After, changes)
		}
		writers = append(writers, eks.Writer{
			Resource: change.Resource, Writes: last.Writes, Method: last.Method, InCluster: last.InCluster,
			Force: last.Force, Order: last.Order,
			Before: content(change.Before), After: content(change.After),
		})
	}
	return writers
}

func content(w *Writer) eks.Content {
	described := eks.Content{Exists: w != nil}
	for _, key := range AuthKeys {
		section, ok := sectionOf(w, key)
		if !ok {
			continue
		}
		described.Keys, described.Rows = append(described.Keys, key), append(described.Rows, section.Rows...)
		if section.Error != "" {
			described.Errors = append(described.Errors, eks.KeyError{Key: key, Problem: section.Error})
		}
	}
	return described
}
