package fix

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Render shows edits as HCL for a person to place: new blocks whole, and changed lines under a comment that says where.
func Render(edits []Edit) (string, error) {
	var parts []string
	previous := ""
	for _, e := range withListsJoined(edits) {
		file, heading := hclwrite.NewEmptyFile(), e.Operation.heading()
		if heading != "" && heading != previous {
			comment(file.Body(), heading)
		}
		if e.Remark != "" {
			comment(file.Body(), e.Remark)
		}
		if err := e.Operation.show(file.Body()); err != nil {
			return "", err
		}
		if heading != "" && heading == previous {
			parts[len(parts)-1] += string(file.Bytes())
		} else {
			parts = append(parts, string(file.Bytes()))
		}
		previous = heading
	}
	return strings.TrimSpace(string(Format([]byte(strings.Join(parts, "\n"))))), nil
}

// appendAll stands for several appends to one list, whose argument can be shown only once.
type appendAll struct {
	Target
	values []any
}

func (a appendAll) show(into *hclwrite.Body) error {
	return a.showArgument(into, a.argument(), a.values)
}

// withListsJoined also leaves out the fallbacks.
func withListsJoined(edits []Edit) (shown []Edit) {
	first := map[Target]*appendAll{}
	for _, e := range edits {
		a, isAppend := e.Operation.(Append)
		switch {
		case e.Fallback:
		case !isAppend || IsNested(a.Value) || a.isNamedInHeading():
			shown = append(shown, e)
		case first[a.Target] != nil:
			first[a.Target].values = append(first[a.Target].values, a.Value)
		default:
			first[a.Target] = &appendAll{a.Target, []any{a.Value}}
			e.Operation = first[a.Target]
			shown = append(shown, e)
		}
	}
	return shown
}

// standIn fits what the model puts in place of a name or an account that only the apply will settle.
var standIn = regexp.MustCompile(
	`\((new(-\d+)?\)|new, |unknown\)|known after apply|principal of |issuer of )|:iam::\*:`)

// HoldsStandIn reports whether an operation would write one.
func HoldsStandIn(operation Operation) bool {
	file := hclwrite.NewEmptyFile()
	return operation.show(file.Body()) == nil && standIn.Match(file.Bytes())
}

func comment(into *hclwrite.Body, line string) { into.AppendUnstructuredTokens(Comments(line)) }

func (d Destination) heading() string {
	if d.Module == "" {
		return ""
	}
	return "in the source of " + d.Module
}

func (t Target) heading() string {
	switch {
	case t.Address == "":
		return ""
	case t.isNamedInHeading():
		return "in " + strings.TrimSuffix(t.Path, "."+t.argument()) + " of " + t.Address
	}
	return "in " + t.Address
}

func (r Replace) heading() string {
	if r.Address == "" {
		return ""
	}
	return "in " + r.Path + " of " + r.Address
}

// isInLifecycle is true of the one nested block that is shown around its argument.
func (t Target) isInLifecycle() bool { return strings.HasPrefix(t.Path, "lifecycle.") }

// isNamedInHeading is true of any other nested block.
func (t Target) isNamedInHeading() bool { return strings.Contains(t.Path, ".") && !t.isInLifecycle() }

func (t Target) showArgument(into *hclwrite.Body, name string, value any) error {
	if t.isInLifecycle() {
		name, value = "lifecycle", Nested(Body{{name, value}})
	}
	return fill(into, Body{{name, value}})
}

func (s Set) show(into *hclwrite.Body) error {
	if body, isBlock := nestedIn(s.Value); isBlock && s.InObject {
		return s.showArgument(into, s.argument(), body)
	}
	return s.showArgument(into, s.argument(), s.Value)
}

func (u Unset) show(into *hclwrite.Body) error {
	comment(into, "remove "+u.argument())
	return nil
}

func (a Append) show(into *hclwrite.Body) error {
	if IsNested(a.Value) {
		return a.showArgument(into, a.argument(), a.Value)
	}
	comment(into, "add "+string(Tokens(a.Value).Bytes())+" to "+a.argument())
	return nil
}

func (d Drop) show(into *hclwrite.Body) error {
	comment(into, "take "+string(Tokens(d.Value).Bytes())+" out of "+d.argument())
	return nil
}

// show writes no code, as the text may lie in a string, a document or a list.
func (r Replace) show(into *hclwrite.Body) error {
	if r.Keeps {
		comment(into, "list "+Spell(r.Value)+" beside "+Spell(r.Old))
	} else {
		comment(into, "replace "+Spell(r.Old)+" with "+Spell(r.Value))
	}
	return nil
}

func (Manual) show(*hclwrite.Body) error { return nil }

func (a Add) show(into *hclwrite.Body) error        { return WriteBlocks(into, a) }
func (m Moved) show(into *hclwrite.Body) error      { return WriteBlocks(into, m) }
func (r Removed) show(into *hclwrite.Body) error    { return WriteBlocks(into, r) }
func (i Import) show(into *hclwrite.Body) error     { return WriteBlocks(into, i) }
func (g GiveAccess) show(into *hclwrite.Body) error { return WriteBlocks(into, g) }
