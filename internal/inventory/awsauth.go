package inventory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// The keys of aws-auth that EKS reads.
const (
	MapRoles    = "mapRoles"
	MapUsers    = "mapUsers"
	MapAccounts = "mapAccounts"
)

// AuthKeys lists those keys.
var AuthKeys = []string{MapRoles, MapUsers, MapAccounts}

// Section is the content of one key of aws-auth.
type Section struct {
	Unknown bool
	Rows    []Row
	// Error is set when EKS cannot read the key, and so drops all its rows.
	Error string
}

// Row is one mapping in aws-auth.
type Row struct {
	// Key is mapRoles, mapUsers or mapAccounts.
	Key string `json:"key"`
	// ARN is as written, and empty when the row names none. In mapAccounts it is the account.
	ARN  string   `json:"arn"`
	Kind iam.Kind `json:"kind"`
	// WithoutPath is the ARN as EKS would have to find it.
	WithoutPath string   `json:"without_path"`
	Username    string   `json:"username"`
	Groups      []string `json:"groups"`
	// OtherKeys lists the row's keys that mean nothing to EKS.
	OtherKeys []string `json:"other_keys"`
}

var yamlLine = regexp.MustCompile(`line \d+`)

// ParseSection reads one key as aws-iam-authenticator does: YAML or JSON, with row keys in any letter case.
func ParseSection(key, text string) Section {
	var document val.Value
	if err := yaml.Unmarshal([]byte(text), &document.Data); err != nil {
		// The parser's own message can quote the text, which may be sensitive.
		return Section{Error: strings.TrimSuffix("is not valid YAML near "+yamlLine.FindString(err.Error()), " near ")}
	}
	if _, isList := document.Data.([]any); !isList && document.Data != nil {
		return Section{Error: "is not a list"}
	}
	var section Section
	for i, item := range document.Items() {
		row, problem := parseRow(key, item)
		if problem != "" {
			return Section{Error: fmt.Sprintf("has a row, number %d, %s", i+1, problem)}
		}
		section.Rows = append(section.Rows, row)
	}
	return section
}

func parseRow(key string, item val.Value) (row Row, problem string) {
	row.Key = key
	if key == MapAccounts {
		row.ARN, row.Kind = fmt.Sprint(item.Data), iam.Other
		return row, ""
	}
	if _, isMap := item.Data.(map[string]any); !isMap {
		return row, "that is not a mapping"
	}
	arnKey := map[string]string{MapRoles: "rolearn", MapUsers: "userarn"}[key]
	for _, name := range item.Keys() {
		switch value := item.Get(name); strings.ToLower(name) {
		case arnKey:
			row.ARN = value.Text()
		case "username":
			row.Username = value.Text()
		case "groups":
			if _, isList := value.Data.([]any); !isList && value.Data != nil || slices.ContainsFunc(value.Items(), isNoText) {
				return row, "whose groups are not a list of names"
			}
			for _, group := range value.Items() {
				row.Groups = append(row.Groups, group.Text())
			}
		default:
			row.OtherKeys = append(row.OtherKeys, name)
		}
	}
	parsed := iam.Parse(row.ARN)
	row.Kind, row.WithoutPath = parsed.Kind, parsed.WithoutPath()
	return row, ""
}

func isNoText(value val.Value) bool {
	_, isText := value.Data.(string)
	return !isText
}
