// Package fix holds typed edits to a Terraform configuration, and is the one place that writes HCL.
// A plan's text is hostile, so a value is always written as a literal, and a name only if it parses as one.
package fix

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Op is a kind of edit.
type Op string

// The kinds of edit.
const (
	// Set gives the argument or nested block at Path a Value, and Unset removes it.
	Set   Op = "set"
	Unset Op = "unset"
	// Append adds a Value to the list at Path, such as depends_on or lifecycle.replace_triggered_by, or one more nested block.
	Append Op = "append"
	// Drop takes a Value out of such a list.
	Drop Op = "drop"
	// Replace puts a Value in place of the text Old, somewhere within the argument at Path.
	Replace Op = "replace"
	// Add writes a new block, with a Header and a Body, into a Module.
	Add Op = "add"
	// Moved, Removed and Import write the blocks of those names for the Address.
	Moved   Op = "moved"
	Removed Op = "removed"
	Import  Op = "import"
	// GiveAccess writes a Grant into a Module.
	GiveAccess Op = "grant"
)

// Edit is one change to the configuration of a plan.
type Edit struct {
	Op      Op     `json:"op"`
	Plan    string `json:"plan"`
	Address string `json:"address"`
	// Path names an argument, behind the nested blocks that hold it: access_config.authentication_mode.
	Path string `json:"path"`
	// Value is JSON, in which {"ref": ADDRESS} is a reference and {"block": BODY} a nested block.
	Value any `json:"value"`
	// Old is the text that Replace looks for, and Name what the reader knows it by.
	Old  string `json:"old"`
	Name string `json:"name"`
	// Module is the address of the module instance that gets a new block, and empty for the root.
	Module string   `json:"module"`
	Header []string `json:"header"`
	Body   Body     `json:"body"`
	// To is the new address for Moved, and ID that of the object for Import.
	To    string `json:"to"`
	ID    string `json:"id"`
	Grant *Grant `json:"grant"`
	// Scope, if set, is the module instance in which the Value's references are spelled, in place of the Address's own.
	Scope *string `json:"scope"`
	// Like, for Set, is an address and a path. The expression there is written in the Value's place, so that it stays general.
	Like []string `json:"like"`
	// Keeps, for Replace, lists the Value beside the old text.
	Keeps bool `json:"keeps"`
	// Rewrite, for Replace, is the pattern and the text for a call of replace. Where Old is not written out, that call
	// goes around each expression that has the key Name.
	Rewrite []string `json:"rewrite"`
	// Fallback is true for the edits that are made only if the others of a finding cannot be. They are not shown.
	Fallback bool `json:"fallback"`
	// Then says what comes after this edit has been applied, where a fix takes two applies.
	Then string `json:"then"`
	// Remark is shown as a comment. On its own, it describes a change that no edit can make.
	Remark string `json:"remark"`
	// Advice is true for an edit that would undo what the author intends. It is shown, and never made.
	Advice bool `json:"advice"`
}

// Body lists arguments and nested blocks in order, each as its name and its value.
type Body [][2]any

// Ref returns the value that stands for a reference.
func Ref(address string) any { return map[string]any{"ref": address} }

// Nested returns the value that stands for a nested block.
func Nested(body Body) any { return map[string]any{"block": body} }

// Parse reads the edits of a rule's result, and renders them.
func Parse(value any) (edits []Edit, hcl string, err error) {
	if err := recode(value, &edits); err != nil {
		return nil, "", errors.New(`"edits" must be a list of objects, as docs/policies.md describes them`)
	}
	if hcl, err = Render(edits); err != nil {
		return nil, "", fmt.Errorf(`"edits": %w`, err)
	}
	return edits, hcl, nil
}

func recode(value, into any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
