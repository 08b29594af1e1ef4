package request

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// A constraint sees what is unknown as a text. val.Hole alone can turn out to be anything, or nothing. A text that
// holds a hole, or standIn, is sure to be set, and is known but for that part.
const standIn = "(known after apply: "

// standIns rewrites the stand-ins that predictions put into a text, such as nodes-(new), and an ARN's open account.
// A parenthesis of the user's own costs only certainty.
var standIns = strings.NewReplacer(val.Hole, val.Hole, "(", standIn, "::*:", "::"+standIn+"account):")

// settle gives the data of a value that the plan leaves unknown, in whole or in part.
func settle(s reading.Side, path []string, planned, value val.Value) any {
	if planned.Known() {
		return planned.Data
	}
	switch data := value.Data.(type) {
	case map[string]any:
		members := map[string]any{}
		for _, key := range value.Keys() {
			members[key] = settle(s, append(slices.Clip(path), key), planned.Get(key), value.Get(key))
		}
		return members
	case []any:
		items := make([]any, len(data))
		for i, item := range value.Items() {
			at := path // the source names a single block without a position
			if _, isBlock := item.Data.(map[string]any); !isBlock || len(data) > 1 {
				at = append(slices.Clip(path), strconv.Itoa(i))
			}
			items[i] = settle(s, at, planned.Get(strconv.Itoa(i)), item)
		}
		return items
	case string, val.Sketch:
		return standIns.Replace(outline(value))
	case nil:
		return unknownAt(s, path, value)
	}
	return value.Data
}

func outline(value val.Value) string {
	if text, ok := value.Data.(string); ok {
		return text
	}
	return value.Outline()
}

func unknownAt(s reading.Side, path []string, value val.Value) any {
	isInList := slices.ContainsFunc(path, func(step string) bool { return step != "" && step[0] <= '9' })
	switch {
	case value.Known():
		return nil
	case isInList:
		return val.Hole
	case isUnset(s, path):
		return nil
	}
	origins := s.Argument(path...).Origins
	if i := slices.IndexFunc(origins, func(o resolve.Origin) bool { return o.Unknown && len(o.Trace) == 1 }); i >= 0 {
		return standIn + origins[i].Resource.Address + ")"
	}
	return val.Hole
}

// isUnset reports whether an unknown attribute is merely left to the provider. Plan JSON omits what is written in a
// dynamic block, so nothing is concluded within a block that it does not show.
func isUnset(s reading.Side, path []string) bool {
	return (len(path) == 1 || s.Argument(path[:len(path)-1]...).Written) && s.IsUnset(path...)
}

func isEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case map[string]any:
		return len(data) == 0
	}
	return data == nil || data == ""
}

// tidier turns attributes into what a constraint sees.
type tidier struct {
	// secrets, if set, has the sensitive parts made unknown. hid is then true if there was one.
	secrets *redact.Marks
	hid     bool
}

func (t *tidier) attributes(attributes []attribute) map[string]any {
	if attributes == nil {
		return nil
	}
	values := make(map[string]any, len(attributes))
	for _, a := range attributes {
		if !isEmpty(a.data) {
			values[a.name] = t.value(val.Value{Data: a.data, Sensitive: a.sensitive}, false)
		}
	}
	return values
}

// value leaves out what a block does not set. In a map, such as one of labels, an empty value counts.
func (t *tidier) value(v val.Value, isBlock bool) any {
	if t.secrets != nil && (v.Sensitive == true || v.Text() != "" && t.secrets.HoldsUnmarked(v.Text())) {
		t.hid = true
		return val.Hole
	}
	switch data := v.Data.(type) {
	case map[string]any:
		members := make(map[string]any, len(data))
		for key, member := range data {
			if member != nil && (!isBlock || !isEmpty(member)) {
				members[key] = t.value(v.Get(key), false)
			}
		}
		return members
	case []any:
		items := make([]any, 0, len(data))
		for _, item := range v.Items() {
			if item.Data != nil {
				items = append(items, t.value(item, true))
			}
		}
		return items
	}
	return v.Data
}
