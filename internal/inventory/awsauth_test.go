package inventory

import (
	"slices"
	"strings"
	"testing"
)

func TestParseSection(t *testing.T) {
	const arn = "arn:aws:iam::1:role/ops"
	for text, problem := range map[string]string{
		"- rolearn: " + arn + "\n  groups: [a]":         "",
		"- roleARN: " + arn + "\r\n  Groups: [a]\r\n":   "",
		`[{"rolearn": "` + arn + `", "groups": ["a"]}]`: "",
		"- rolearn: secret\n groups: [a]":               "is not valid YAML",
		"rolearn: secret":                               "is not a list",
		"- - rolearn: secret":                           "not a mapping",
		"- rolearn: secret\n  groups: a":                "not a list of names",
	} {
		section := ParseSection(MapRoles, text)
		if problem == "" && (len(section.Rows) != 1 || section.Rows[0].ARN != arn || !slices.Equal(section.Rows[0].Groups, []string{"a"})) ||
			!strings.Contains(section.Error, problem) || strings.Contains(section.Error, "secret") {
			t.Errorf("%q gives %+v", text, section)
		}
	}
}

func FuzzParseSection(f *testing.F) {
	for _, seed := range []string{"- rolearn: arn:aws:iam::1:role/a/b\n  groups: [a]", "- &a [*a]", "- 1: 2", "- null", "? [a]\n: b", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, key := range AuthKeys {
			if section := ParseSection(key, text); section.Error != "" && len(section.Rows) > 0 {
				t.Errorf("an unreadable key keeps rows: %+v", section)
			}
		}
	})
}
