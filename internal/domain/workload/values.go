package workload

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// valuesOf merges a release's values as Helm does: each document over the last, and then each set.
// It reports false if a part that may hold anything is unknown.
func valuesOf(release domain.Side) (values val.Value, complete bool) {
	values, complete = val.Object(nil), true
	documents := release.Value("values")
	for _, text := range documents.Items() {
		if document := text.Document(); document.Unknown == true {
			complete = false
		} else {
			values = merged(values, document)
		}
	}
	complete = complete && documents.Unknown != true
	for _, argument := range []string{"set", "set_sensitive"} {
		settings := release.Value(argument)
		complete = complete && settings.Unknown != true
		for _, setting := range settings.Items() {
			complete = complete && setting.Get("name").Known()
			value := setting.Get("value")
			value.Sensitive = value.Secret() || argument == "set_sensitive"
			values = merged(values, nestedUnder(setting.Get("name").Text(), value))
		}
	}
	return values, complete
}

func merged(base, over val.Value) val.Value {
	_, baseIsMap := base.Data.(map[string]any)
	if _, overIsMap := over.Data.(map[string]any); !baseIsMap || !overIsMap {
		if over.Set() {
			return over
		}
		return base
	}
	members := map[string]val.Value{}
	for _, key := range append(base.Keys(), over.Keys()...) {
		members[key] = merged(base.Get(key), over.Get(key))
	}
	return val.Object(members)
}

// pathStep fits one key of a name in set, where a backslash keeps a dot from dividing.
var (
	pathStep = regexp.MustCompile(`(?:\\.|[^.\\])+`)
	escape   = regexp.MustCompile(`\\(.)`)
)

func nestedUnder(name string, value val.Value) val.Value {
	const deepest = 30 // as in Helm
	steps := pathStep.FindAllString(name, deepest)
	if len(steps) == 0 {
		return val.Value{}
	}
	for _, step := range slices.Backward(steps) {
		value = val.Object(map[string]val.Value{escape.ReplaceAllString(step, "$1"): value})
	}
	return value
}

// chartAccount is a service account that a chart's values describe.
type chartAccount struct{ name, annotations val.Value }

// accountsIn finds service accounts by the conventions of charts, and keys them by their path in the values.
func accountsIn(values val.Value, path string, found map[string]chartAccount) {
	for _, key := range values.Keys() {
		inner, lower := values.Get(key), strings.ToLower(key)
		_, isMap := inner.Data.(map[string]any)
		isAccount := lower == "serviceaccount" || strings.Contains(strings.ToLower(path), ".serviceaccount")
		switch {
		case lower == "serviceaccountannotations":
			found[path+".serviceAccount"] = chartAccount{values.Get("serviceAccountName"), inner}
		case !isMap:
		case isAccount && fmt.Sprint(inner.Get("create").Data) == "false":
		case isAccount && describesAccount(inner):
			found[path+"."+key] = chartAccount{inner.Get("name"), inner.Get("annotations")}
		default:
			accountsIn(inner, path+"."+key, found)
		}
	}
}

func describesAccount(values val.Value) bool {
	return values.Get("name").Set() || values.Get("annotations").Set()
}
