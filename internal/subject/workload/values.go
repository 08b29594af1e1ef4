package workload

import (
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// ValuesOf returns the values that a release runs with. It reports false if a part that may hold anything is unknown.
func ValuesOf(release reading.Side) (values val.Value, complete bool) {
	given, complete := givenValues(release)
	if keepsEarlierValues(release, len(given) == 0) {
		earlier, wasComplete := earlierValues(release)
		all := table{}
		all.merge(earlier)
		all.merge(given.value())
		return all.value(), complete && wasComplete
	}
	return given.value(), complete
}

// givenValues merges what the provider hands to Helm: each document over the last, and then each setting.
func givenValues(release reading.Side) (values table, complete bool) {
	documents := release.Value("values")
	values, complete = table{}, documents.Unknown != true && !sendsWriteOnly(release)
	for _, text := range documents.Items() {
		document := text.Document()
		complete = complete && document.Unknown != true
		values.merge(document)
	}
	for _, argument := range []string{"set", "set_list", "set_sensitive"} {
		settings := release.Value(argument)
		complete = complete && (settings.Unknown != true || argument == "set_list") // a list describes no account
		for _, setting := range settings.Items() {
			complete = complete && setting.Get("name").Known()
			value := setting.Get("value")
			value.Sensitive = value.Secret() || argument == "set_sensitive"
			values.set(setting.Get("name").Text(), setting.Get("type").Text(), value)
		}
	}
	return values, complete
}

// sendsWriteOnly reports whether set_wo, which no plan shows, goes to Helm. An update sends it only with a new
// revision.
func sendsWriteOnly(release reading.Side) bool {
	const argument = "set_wo_revision"
	revision, _ := release.Value(argument).Int()
	sent := 0
	if isUpgrade(release) {
		sent, _ = release.Before.Get(argument).Int()
	}
	return revision > sent || !release.Value(argument).Known()
}

func isUpgrade(release reading.Side) bool {
	return release.IsAfter && release.Action == op.Update
}

// keepsEarlierValues holds under reuse_values, and for an upgrade that is given no values at all.
func keepsEarlierValues(release reading.Side, isGivenNone bool) bool {
	if release.IsAfter && !isUpgrade(release) || release.Flag("reset_values") {
		return false
	}
	return release.Flag("reuse_values") || isGivenNone
}

// cloaked is what the provider records in place of a value of set_sensitive.
const cloaked = "(sensitive value)"

// earlierValues returns what an upgrade starts from. Of the upgrades before today, only the provider's record tells.
func earlierValues(release reading.Side) (values val.Value, complete bool) {
	if release.IsAfter {
		return ValuesOf(release.Reader.Before(release.Resource))
	}
	record := release.Raw("metadata", "values")
	text := val.String(strings.ReplaceAll(record.Text(), cloaked, val.Hole))
	text.Sensitive = record.Secret() || release.Raw("values").Secret() || release.Raw("set").Secret()
	return text.Document(), true
}

// table is a map of values while they are merged. A member is a val.Value, or another table.
type table map[string]any

// inner returns the table under a key, which takes the place of anything else there.
func (t table) inner(key string) table {
	inner, isTable := t[key].(table)
	if !isTable {
		inner = table{}
		t[key] = inner
	}
	return inner
}

// put merges a map into a map. Anything else replaces what is there, and so does a null.
func (t table) put(key string, value val.Value) {
	if isMap(value) {
		t.inner(key).merge(value)
	} else {
		t[key] = value
	}
}

func (t table) merge(document val.Value) {
	for _, key := range document.Keys() {
		t.put(key, document.Get(key))
	}
}

func (t table) value() val.Value {
	members := make(map[string]val.Value, len(t))
	for key, member := range t {
		switch member := member.(type) {
		case table:
			members[key] = member.value()
		case val.Value:
			members[key] = member
		}
	}
	return val.Object(members)
}

func isMap(value val.Value) bool {
	_, ok := value.Data.(map[string]any)
	return ok
}

// In the syntax of Helm's --set, a comma divides assignments and a dot divides keys, unless a backslash precedes it.
var (
	assignment = regexp.MustCompile(`(?s)((?:\\.|[^=,\\])+)=(\{(?:\\.|[^}\\])*\}|(?:\\.|[^,\\])*)`)
	pathStep   = regexp.MustCompile(`(?s)(?:\\.|[^.\\])+`)
	escape     = regexp.MustCompile(`(?s)\\(.)`)
)

// deepest is how many keys Helm allows in a name.
const deepest = 31

// set applies one setting. The provider does not parse the name of a literal one, which so becomes a single key.
func (t table) set(name, settingType string, value val.Value) {
	if settingType == "literal" {
		delete(t, name)
		t.put(name, value.Document())
		return
	}
	for _, parts := range assignment.FindAllStringSubmatch(name+"="+value.Outline(), -1) {
		holder, key := t, ""
		for i, step := range pathStep.FindAllString(parts[1], deepest) {
			if i > 0 {
				holder = holder.inner(key)
			}
			key = unescaped(step)
		}
		parsed := parseSetting(parts[2], settingType == "string")
		parsed.Sensitive, parsed.Assumes = value.Sensitive, value.Assumes
		holder[key] = parsed
	}
}

var keywords = map[string]any{"true": true, "false": false, "null": nil}

// parseSetting leaves a number or a list as its text, as neither says anything about a service account.
func parseSetting(text string, isString bool) val.Value {
	text = unescaped(text)
	if data, isKeyword := keywords[strings.ToLower(text)]; isKeyword && !isString {
		return val.Value{Data: data}
	}
	return val.String(text)
}

func unescaped(text string) string { return escape.ReplaceAllString(text, "$1") }
