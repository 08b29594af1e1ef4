package fix

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Render shows edits as HCL for a person to place: new blocks whole, and changed lines under a comment that says where.
func Render(edits []Edit) (string, error) {
	var parts []string
	previous := ""
	for _, e := range edits {
		if e.Fallback {
			continue
		}
		file, place := hclwrite.NewEmptyFile(), e.place()
		if place != "" && place != previous {
			file.Body().AppendUnstructuredTokens(Comments(place))
		}
		if err := e.show(file.Body()); err != nil {
			return "", err
		}
		if text := string(file.Bytes()); place != "" && place == previous {
			parts[len(parts)-1] += text
		} else {
			parts = append(parts, text)
		}
		previous = place
	}
	return strings.TrimSpace(string(Format([]byte(strings.Join(parts, "\n"))))), nil
}

// split separates the nested blocks of the path from the argument.
func (e Edit) split() (blocks []string, name string) {
	path := strings.Split(e.Path, ".")
	return path[:len(path)-1], path[len(path)-1]
}

func (e Edit) place() string {
	blocks, _ := e.split()
	switch {
	case e.AddsBlocks() && e.Module != "":
		return "in the source of " + e.Module
	case e.AddsBlocks() || e.Address == "":
		return ""
	case e.Op == Replace:
		return "in " + e.Path + " of " + e.Address
	case len(blocks) > 0 && blocks[0] != "lifecycle":
		return "in " + strings.Join(blocks, ".") + " of " + e.Address
	}
	return "in " + e.Address
}

func (e Edit) show(into *hclwrite.Body) error {
	if e.Remark != "" {
		into.AppendUnstructuredTokens(Comments(e.Remark))
	}
	blocks, name := e.split()
	value := e.Value
	switch {
	case e.AddsBlocks():
		return e.WriteBlocks(into)
	case e.Op == "" && e.Remark != "":
		return nil
	case e.Op == Unset:
		into.AppendUnstructuredTokens(Comments("remove " + name))
		return nil
	case e.Op == Drop:
		into.AppendUnstructuredTokens(Comments("take " + string(Tokens(value).Bytes()) + " out of " + name))
		return nil
	case e.Op == Replace && e.Keeps:
		name, value = cmp.Or(e.Name, name), []any{e.Old, value}
	case e.Op == Replace:
		into.AppendUnstructuredTokens(Comments("in place of " + e.Old))
		name = cmp.Or(e.Name, name)
	case e.Op == Append && IsNested(value):
	case e.Op == Append && len(blocks) > 0 && blocks[0] != "lifecycle":
		into.AppendUnstructuredTokens(Comments("add " + string(Tokens(value).Bytes()) + " to " + name))
		return nil
	case e.Op == Append:
		value = []any{value}
	case e.Op != Set:
		return fmt.Errorf("there is no op %q", e.Op)
	}
	if len(blocks) > 0 && blocks[0] == "lifecycle" {
		name, value = "lifecycle", Nested(Body{{name, value}})
	}
	return fill(into, Body{{name, value}})
}
