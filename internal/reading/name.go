package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/wording"
)

// nameGenerated gives a stand-in to each name that only the apply will settle, such as "nodes-(new)".
func (rd *Reader) nameGenerated() {
	rd.generated = map[*planparse.Resource]string{}
	taken := map[string]int{}
	var types []string
	for _, subject := range rd.subjects {
		types = append(types, subject.NamedAtApply...)
	}
	for _, r := range rd.Managed(types...) {
		if !r.Remains() || r.After.Get("name").Text() != "" {
			continue
		}
		prefix := r.After.Get("name_prefix").Text()
		if r.After.Get("name_prefix").Secret() {
			prefix = ""
		}
		rd.generated[r] = prefix + "(new)"
		taken[r.Type+prefix]++
		if taken[r.Type+prefix] > 1 {
			rd.generated[r] = fmt.Sprintf("%s(new-%d)", prefix, taken[r.Type+prefix])
		}
	}
}

// OwnName returns the name that a resource of a type in NamedAtApply has on this side.
func (s Side) OwnName() string {
	if name := s.Text("name"); name != "" || !s.IsAfter {
		return name
	}
	// A fixed name that is merely read late, as behind a depends_on, most often comes out as it was.
	if s.Action == op.Replace && s.Before.Get("name_prefix").Text() == "" && s.After.Get("name_prefix").Text() == "" &&
		s.ReadLate("name") {
		return s.Reader.Before(s.Resource).OwnName()
	}
	return s.Reader.generated[s.Resource]
}

// HasStandInName reports whether OwnName is a stand-in, or is built from that of another resource.
func (s Side) HasStandInName() bool {
	own, isUnknown := s.Reader.generated[s.Resource]
	if !s.IsAfter || !isUnknown {
		return false
	}
	name := s.OwnName()
	isBuiltFrom := func(origin resolve.Origin) bool {
		standIn := s.Reader.generated[origin.Resource]
		return standIn != "" && strings.Contains(name, standIn)
	}
	return name == own || slices.ContainsFunc(s.Argument("name").Origins, isBuiltFrom)
}

// MadeUpName returns the stand-in for a name that the provider makes up, and "" for one that the configuration gives.
func (s Side) MadeUpName() string {
	if s.After.Get("name_prefix").Text() == "" && s.Argument("name").Written {
		return ""
	}
	return s.Reader.generated[s.Resource]
}

// steadyTypes are the data sources whose answer no apply can change.
var steadyTypes = []string{
	"aws_partition", "aws_region", "aws_caller_identity", "aws_iam_session_context", "aws_service_principal",
}

// ReadLate reports whether an argument is unknown only because data sources are postponed, and so comes out as it was.
// That is a guess unless they are all steady.
func (s Side) ReadLate(path ...string) bool {
	lineage, postponed := s.Argument(path...), []*planparse.Resource{}
	for _, origin := range lineage.Origins {
		if origin.Unknown && origin.Resource.Action == op.Create {
			return false
		}
		if origin.Resource.Action == op.Read {
			postponed = append(postponed, origin.Resource)
		}
	}
	for _, r := range s.Reader.carriers() {
		if _, inReach := lineage.Candidate(r); inReach && r.IsData() {
			postponed = append(postponed, r)
		}
	}
	isSteady := !slices.ContainsFunc(postponed, func(r *planparse.Resource) bool { return !TypeAmong(r, steadyTypes) })
	return len(postponed) > 0 && (isSteady || s.Assume(path, wording.ReadLate, ""))
}
