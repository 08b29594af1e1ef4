// Package fix holds typed edits to a Terraform configuration, and is the one place that writes HCL.
// A plan's text is hostile, so a value is always written as a literal, and a name only if it parses as one.
package fix

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Edit is one change to the configuration of a plan.
type Edit struct {
	Operation Operation
	Plan      string
	// Advice is true for an edit that would undo what the author intends. It is shown, and never made.
	Advice bool
	// Fallback is true for the edits that are made only if the others of a finding cannot be. They are not shown.
	Fallback bool
	// Then says what comes after this edit has been applied, where a fix takes two applies.
	Then string
	// Remark is shown as a comment.
	Remark string
}

// Operation is what an edit does. Each is an Amendment or an Addition.
//
// A value in an operation is JSON, in which {"ref": ADDRESS} is a reference and {"block": BODY} a nested block.
type Operation interface {
	// heading tells a reader where the lines that show writes belong, if that needs telling.
	heading() string
	show(into *hclwrite.Body) error
}

// Amendment is an operation on a block that is there: Set, Unset, Append, Drop, Replace or Manual.
type Amendment interface {
	Operation
	Where() Target
}

// Target is where an amendment lands.
type Target struct {
	Address string
	// Path names an argument, behind the nested blocks that hold it: access_config.authentication_mode.
	Path string
}

// Where returns the target of the amendment that embeds it.
func (t Target) Where() Target { return t }

// argument is the last name of the path.
func (t Target) argument() string { return t.Path[strings.LastIndexByte(t.Path, '.')+1:] }

// Set gives an argument or a nested block a value.
type Set struct {
	Target
	Value any
	// Scope, if set, is the module instance in which the value's references are spelled, in place of the target's own.
	Scope *string
	// Like, if set, has the expression that is written in the value's place, so that it stays general.
	Like *Target
	// InObject is true where the path leads through an object, in which a nested block is written as one too.
	InObject bool
}

// Unset removes an argument or a nested block.
type Unset struct{ Target }

// Append adds a value to a list, such as depends_on or lifecycle.replace_triggered_by, or adds one more nested block.
type Append struct {
	Target
	Value any
}

// Drop takes a value out of a list.
type Drop struct {
	Target
	Value any
}

// Replace puts a value in place of a text, somewhere within an argument.
type Replace struct {
	Target
	// Old is the text to look for, and Name is the key that it has, or what it is.
	Old, Name string
	Value     any
	// Keeps lists the value beside the old text.
	Keeps bool
	// Rewrite, if set, goes around each expression that has the key Name, where the old text is not written out.
	Rewrite *Rewrite
}

// Rewrite is a call of Terraform's replace function.
type Rewrite struct{ Pattern, Replacement string }

// Manual is a change that only a person can make. The edit's remark describes it.
type Manual struct {
	Target
	// Because, if set, says why an edit had to become a remark.
	Because string
}

// Addition is an operation that writes new top-level blocks: Add, Moved, Removed, Import or GiveAccess.
type Addition interface {
	Operation
	Into() Destination
	blocks() []block
}

// Destination is where the blocks of an addition go.
type Destination struct {
	// Module is the address of a module instance, and empty for the root.
	Module string
	// Beside, if set, is the address whose block they follow, where the module has it.
	Beside string
}

// Into returns the destination of the addition that embeds it.
func (d Destination) Into() Destination { return d }

// Add writes any block.
type Add struct {
	Destination
	Header []string
	Body   Body
}

// Moved writes a moved block.
type Moved struct {
	Destination
	From, To string
}

// Removed writes a removed block that keeps the object.
type Removed struct {
	Destination
	From string
}

// Import writes an import block.
type Import struct {
	Destination
	To, ID string
}

// GiveAccess writes the resources of a grant.
type GiveAccess struct {
	Destination
	Grant Grant
}

// Body lists arguments and nested blocks in order, each as its name and its value.
type Body [][2]any

// Ref returns the value that stands for a reference.
func Ref(address string) any { return map[string]any{"ref": address} }

// Nested returns the value that stands for a nested block.
func Nested(body Body) any { return map[string]any{"block": body} }
