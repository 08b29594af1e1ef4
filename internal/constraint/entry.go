// Package constraint is the table of what AWS refuses. Its entries are the annotated rules under policies/constraints,
// which docs/constraints.md describes. subject/request reads what they need of a plan, and policy/builtin evaluates
// them.
package constraint

import (
	"maps"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
)

// DefaultRule is the rule that reports an entry which names no other.
const DefaultRule = "request-refused"

// Entry is one thing that a service refuses.
type Entry struct {
	// ID is the name of its Rego rule, with hyphens.
	ID string `json:"id"`
	// File is the file that holds it, and Types are the resource types that the file is about.
	File  string   `json:"file"`
	Types []string `json:"types"`
	// Rule is the ID under which it is reported.
	Rule string `json:"rule"`
	// Title says what is wrong with a resource, such as "both of its endpoints are off". It quotes no value.
	Title string `json:"title"`
	// Attributes lists dotted paths. The entry is asked only if one is sent, and its finding points at the first.
	Attributes []string `json:"attributes"`
	// On is "create" or "update" for an entry that holds for only one. A replacement is a create.
	On string `json:"on,omitempty"`
	// Error is a pattern for the service's own words, or empty if none are on record. Several entries can share one.
	Error string           `json:"error,omitempty"`
	Level finding.Severity `json:"level"`
	// Doubt says why it is not an error.
	Doubt string `json:"doubt,omitempty"`
	Fix   string `json:"fix"`
	// Outcome goes into the fingerprint. It is the ID, unless the entry took over from a released rule.
	Outcome string `json:"outcome,omitempty"`
	// Source is the URL of the evidence.
	Source string `json:"source"`

	// Bad and Good are changes to a sound resource, and Both what they have in common. Only Parse gives them.
	Both, Bad, Good Example `json:"-"`
}

// Example maps dotted paths to values. A path can begin with "before", or with the address of another resource.
type Example map[string]any

// With returns the changes of both examples.
func (e Example) With(other Example) Example {
	both := Example{}
	maps.Copy(both, e)
	maps.Copy(both, other)
	return both
}

// Name returns the name of the entry's Rego rule.
func (e Entry) Name() string { return strings.ReplaceAll(e.ID, "-", "_") }

// Service returns the name of the service that has a resource type.
func Service(resourceType string) string {
	switch prefix, _, _ := strings.Cut(strings.TrimPrefix(resourceType, "aws_"), "_"); prefix {
	case "eks", "iam", "kms":
		return strings.ToUpper(prefix)
	case "launch":
		return "EC2"
	}
	return "AWS"
}

// Link says that an attribute names other objects.
type Link struct {
	// Type and Path say which attribute, and Target the type of the objects.
	Type   string `json:"type"`
	Path   string `json:"path"`
	Target string `json:"target"`
	IsList bool   `json:"is_list,omitempty"`
	// Backward is true when the entries follow it from the target.
	Backward bool `json:"backward,omitempty"`
}

// File is what one file of entries needs of a plan.
type File struct {
	Path  string   `json:"path"`
	Types []string `json:"types,omitempty"`
	Links []Link   `json:"links,omitempty"`
	// Words holds every string in it that could be the name of an attribute. No other attribute is read for it.
	Words []string `json:"words"`
}
