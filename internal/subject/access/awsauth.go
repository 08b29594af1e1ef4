package access

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/wording"
)

// AuthKeys lists those keys.
var AuthKeys = []string{eks.MapRoles, eks.MapUsers, eks.MapAccounts}

// Section is the content of one key of aws-auth.
type Section struct {
	Unknown bool
	Rows    []eks.Row
	// Error is set when EKS cannot read the key, and so drops all its rows.
	Error string
}

var (
	yamlLine = regexp.MustCompile(`line \d+`)
	// blankTexts are the texts that the authenticator takes for an empty list.
	blankTexts = []string{"", "``", `""`, "''"}
	arnKeys    = map[string]string{eks.MapRoles: "rolearn", eks.MapUsers: "userarn"}
)

// ParseSection reads one key as aws-iam-authenticator does. Only a syntax error, or a document that is no list,
// loses every row. Within a row, keys match in any letter case, and the last of a repeated key wins.
func ParseSection(key, text string) Section {
	if slices.Contains(blankTexts, strings.TrimSpace(text)) {
		return Section{}
	}
	// The authenticator's own library, so that YAML's odd corners come out the same.
	document, err := kubeyaml.YAMLToJSON([]byte(text))
	if err != nil {
		// The parser's own message can quote the text, which may be sensitive.
		if line := yamlLine.FindString(err.Error()); line != "" {
			return Section{Error: wording.NotYAMLNear.With(wording.Line(line))}
		}
		return Section{Error: wording.NotYAML.Words()}
	}
	var items []json.RawMessage
	if json.Unmarshal(document, &items) != nil {
		return Section{Error: wording.NotList.Words()}
	}
	if key == eks.MapAccounts {
		return parseAccounts(text)
	}
	var section Section
	for _, item := range items {
		section.Rows = append(section.Rows, parseRow(key, item))
	}
	return section
}

// parseAccounts keeps each account as written, since one with a leading zero is no octal number.
func parseAccounts(text string) Section {
	var accounts []string
	var mistyped *yaml.TypeError
	if err := yaml.Unmarshal([]byte(text), &accounts); err != nil && !errors.As(err, &mistyped) {
		return Section{Error: wording.NotYAML.Words()}
	}
	var section Section
	for _, account := range accounts {
		section.Rows = append(section.Rows, eks.Row{Key: eks.MapAccounts, ARN: account, Kind: iamarn.Other})
	}
	return section
}

func parseRow(key string, item json.RawMessage) eks.Row {
	row := eks.Row{Key: key}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(item, &fields) // what is no mapping makes a row that names nobody
	targets := map[string]any{arnKeys[key]: &row.ARN, "username": &row.Username, "groups": &row.Groups}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if target, isRead := targets[strings.ToLower(name)]; !isRead {
			row.OtherKeys = append(row.OtherKeys, name)
		} else if json.Unmarshal(fields[name], target) != nil {
			row.Mistyped = append(row.Mistyped, strings.ToLower(name))
		}
	}
	row.Groups = slices.DeleteFunc(row.Groups, func(group string) bool { return group == "" })
	parsed := iamarn.Parse(row.ARN)
	row.Kind, row.WithoutPath = parsed.Kind, parsed.WithoutPath()
	return row
}
