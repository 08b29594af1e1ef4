package reading

import (
	"reflect"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Side is a resource as it is before the apply, or after it.
type Side struct {
	*planparse.Resource
	Reader  *Reader
	IsAfter bool
}

// Before returns a resource as it is today.
func (rd *Reader) Before(r *planparse.Resource) Side { return Side{r, rd, false} }

// After returns a resource as the apply leaves it.
func (rd *Reader) After(r *planparse.Resource) Side { return Side{r, rd, true} }

// Latest is the side that exists last.
func (rd *Reader) Latest(r *planparse.Resource) Side { return Side{r, rd, r.Remains()} }

// Like returns the same side of another resource.
func (s Side) Like(r *planparse.Resource) Side { return Side{r, s.Reader, s.IsAfter} }

func (s Side) exists() bool {
	if s.IsAfter {
		return s.Remains()
	}
	return s.Existed()
}

// Argument follows an argument to where it comes from.
func (s Side) Argument(path ...string) resolve.Lineage {
	s.Attend(path...)
	return s.Reader.Resolver.Argument(s.Resource, path...)
}

// Raw returns an attribute as the plan has it.
func (s Side) Raw(path ...string) val.Value {
	s.Attend(path...)
	if s.IsAfter {
		return s.After.Get(path...)
	}
	return s.Before.Get(path...)
}

// Value returns an attribute, resolved as far as it can be.
func (s Side) Value(path ...string) val.Value {
	s.Attend(path...)
	if s.IsAfter {
		return s.Reader.admit(s.Address, s.Reader.Resolver.Value(s.Resource, path...))
	}
	return s.Before.Get(path...)
}

// Text returns an attribute that is a string, and "" for any other.
func (s Side) Text(path ...string) string { return s.Reader.Text(s.Value(path...)) }

// Texts returns the strings within an attribute, sorted.
func (s Side) Texts(path ...string) []string { return s.Reader.Texts(s.Value(path...)) }

// IsUnset reports whether the configuration leaves an argument to the provider, which may then show it as unknown.
func (s Side) IsUnset(path ...string) bool {
	value := s.Value(path...)
	if value.Known() {
		return !value.Set() || value.Data == "" || reflect.DeepEqual(value.Data, []any{})
	}
	return !s.Argument(path...).Written || !s.Reader.Resolver.Written(s.Resource, path...).Set()
}

// Flag reports whether an attribute is known to be true.
func (s Side) Flag(path ...string) bool { return s.Raw(path...).Data == true }

// Text takes a string out of the plan, and remembers whether it may be shown.
func (rd *Reader) Text(value val.Value) string {
	value = rd.admit("", value)
	rd.Found.Secrets.Note(value.Text(), value.Secret())
	return value.Text()
}

// Texts takes all the strings of a value out of the plan, sorted.
func (rd *Reader) Texts(value val.Value) []string {
	var texts []string
	for _, leaf := range value.Leaves() {
		texts = append(texts, rd.Text(leaf))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Built marks a string that was built from a value as being just as sensitive.
func (rd *Reader) Built(text string, from val.Value) string {
	return rd.Text(val.Value{Data: text, Sensitive: from.Secret()})
}

// NoteUnknown records that an attribute which decides access could not be resolved.
func (s Side) NoteUnknown(cluster fact.ClusterRef, candidates []*planparse.Resource, path ...string) {
	unknown := eks.Unknown{Plan: s.Reader.Path(), Address: s.Address, Attribute: strings.Join(path, ".")}
	if !slices.ContainsFunc(candidates, (*planparse.Resource).IsData) {
		for _, candidate := range candidates {
			unknown.Candidates = append(unknown.Candidates, candidate.Address)
		}
	}
	unknown.Trace = s.Reader.WhyUnknown(s.Argument(path...).Origins)
	fact.Add(s.Reader.Found, fact.Unknown{Unknown: unknown, Concerns: cluster})
}

// WhyUnknown traces the nearest unknown origin to its cause.
func (rd *Reader) WhyUnknown(origins []resolve.Origin) []eks.Step {
	for _, origin := range origins {
		if origin.Unknown {
			return Steps(rd.Resolver.Cause(origin))
		}
	}
	return nil
}

// Dependency returns the output of another Terragrunt unit that an argument is given, or "".
func (s Side) Dependency(path ...string) string {
	if s.Reader.Tree == nil || s.Reader.Tree.Unit == "" {
		return ""
	}
	for _, variable := range s.Argument(path...).Variables {
		if output := s.Reader.Tree.Dependency(variable); output != "" {
			return output
		}
	}
	return ""
}
