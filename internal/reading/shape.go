package reading

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Shape lists the attributes of a managed resource on which a verdict rests, as "name:kind" words. A name that
// ends in "!" is required. A plan that lacks such an attribute, or has one of another kind, is damaged.
type Shape string

type field struct {
	path     []string
	kind     string
	required bool
}

func (s Shape) fields() []field {
	var parsed []field
	for word := range strings.FieldsSeq(string(s)) {
		name, kind, _ := strings.Cut(word, ":")
		name, required := strings.CutSuffix(name, "!")
		parsed = append(parsed, field{strings.Split(name, "."), kind, required})
	}
	return parsed
}

// sharedTypes are read by this package: they say where a plan works, or pass values on.
var sharedTypes = []string{
	"aws_partition", "aws_region", "null_resource", "terraform_data", "terraform_remote_state", "time_sleep",
}

// Reads reports whether any of the subjects needs the values of a resource type.
func Reads(subjects []Subject, resourceType string) bool {
	return slices.Contains(sharedTypes, resourceType) ||
		slices.ContainsFunc(subjects, func(subject Subject) bool { return subject.reads(resourceType) })
}

// IsJudged reports whether a subject reads a resource type, as opposed to merely surveying it.
func (rd *Reader) IsJudged(resourceType string) bool {
	return slices.ContainsFunc(rd.subjects, func(subject Subject) bool {
		return subject.Read != nil && subject.reads(resourceType)
	})
}

func (s Subject) reads(resourceType string) bool {
	_, isListed := s.Types[resourceType]
	return isListed || s.TypePrefix != "" && strings.HasPrefix(resourceType, s.TypePrefix)
}

func (rd *Reader) checkShapes() error {
	for _, resourceType := range slices.Sorted(maps.Keys(rd.byType)) {
		var fields []field
		for _, subject := range rd.subjects {
			fields = append(fields, subject.Types[resourceType].fields()...)
		}
		for _, r := range rd.Managed(resourceType) {
			if i := slices.IndexFunc(fields, func(f field) bool { return !f.holdsFor(r) }); i >= 0 {
				return fmt.Errorf("the %s is damaged: %s: %s is not a %s", rd.Found.Origin, r.Address,
					strings.Join(fields[i].path, "."), fields[i].kind)
			}
		}
	}
	return nil
}

func (f field) holdsFor(r *planparse.Resource) bool {
	soundBefore := !r.Existed() || f.holds(r.Before)
	soundAfter := !r.Remains() || f.holds(r.After)
	return r.Action == op.Unrecognized || (soundBefore && soundAfter)
}

func (f field) holds(object val.Value) bool {
	switch value := object.Get(f.path...); value.Data.(type) {
	case nil:
		return !f.required || !value.Known()
	case string:
		return f.kind == "string"
	case bool:
		return f.kind == "bool"
	case []any:
		return f.kind == "list"
	case map[string]any:
		return f.kind == "object"
	}
	return false
}
