package reading

import (
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Attention holds the attributes of one resource that the subjects have read. The coverage rests on it, so that no list
// of what is judged has to be kept by hand. Positions in a list are not told apart.
type Attention struct {
	isWhole bool
	parts   map[string]*Attention
}

// Part returns what was read of an attribute, or nil if nothing was.
func (a *Attention) Part(name string) *Attention {
	if a == nil || a.isWhole {
		return a
	}
	return a.parts[name]
}

// IsWhole reports whether all of the attribute was read.
func (a *Attention) IsWhole() bool { return a != nil && a.isWhole }

// Attention returns what the subjects have read of a resource that changes, or nil if none has looked at it.
func (rd *Reader) Attention(r *planparse.Resource) *Attention { return rd.attention[r] }

// Attend records that an attribute is judged. Reading it through a Side does so, but reading the whole object does not.
func (s Side) Attend(path ...string) {
	rd := s.Reader
	if !rd.isAttending || s.Action == op.None {
		return
	}
	at := ensure(rd.attention, s.Resource)
	for _, name := range path {
		if at.isWhole {
			return
		}
		if isPosition := name != "" && name[0] <= '9'; !isPosition {
			if at.parts == nil {
				at.parts = map[string]*Attention{}
			}
			at = ensure(at.parts, name)
		}
	}
	if len(path) > 0 {
		*at = Attention{isWhole: true}
	}
}

func ensure[K comparable](all map[K]*Attention, key K) *Attention {
	if all[key] == nil {
		all[key] = &Attention{}
	}
	return all[key]
}

// Peek is Value for a reader that judges nothing: it makes no guess, and does not count as reading the attribute.
func (s Side) Peek(path ...string) val.Value {
	if !s.IsAfter {
		return s.Before.Get(path...)
	}
	if value := s.Reader.Resolver.Value(s.Resource, path...); value.Assumes == "" {
		return value
	}
	return s.After.Get(path...)
}

// inattentive stops the recording, until the function that it returns is called.
func (rd *Reader) inattentive() (resume func()) {
	was := rd.isAttending
	rd.isAttending = false
	return func() { rd.isAttending = was }
}
