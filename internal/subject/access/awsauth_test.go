package access

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/provider"
)

func TestParseSection(t *testing.T) {
	const good = "\n- {rolearn: ops, groups: [a]}"
	for text, want := range map[string]string{
		"- roleARN: ops\r\n  Groups: [a]\r\n":       "ops [a] [];",
		`[{"rolearn": "ops", "groups": ["a"]}]`:     "ops [a] [];",
		"- {rolearn: x, rolearn: z}" + good:         "z [] [];ops [a] [];",
		"- {rolearn: x, groups: a}" + good:          "x [] [groups];ops [a] [];",
		"- {rolearn: x, groups: [b, 1, no]}" + good: "x [b] [groups];ops [a] [];",
		"- {rolearn: x, username: 7}" + good:        "x [] [username];ops [a] [];",
		"- - rolearn: x" + good:                     " [] [];ops [a] [];",
		" `` ":                                      "",
		`""`:                                        "",
		"- rolearn: secret\n groups: [a]":           "is not valid YAML near line 1",
		"rolearn: secret":                           "is not a list",
	} {
		section := ParseSection(eks.MapRoles, text)
		var rows strings.Builder
		for _, row := range section.Rows {
			fmt.Fprintf(&rows, "%s %v %v;", row.ARN, row.Groups, row.Mistyped)
		}
		if got := section.Error + rows.String(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAccountsStayAsWritten(t *testing.T) {
	rows := ParseSection(eks.MapAccounts, "- 012345670123\n- {a: b}\n- '123456789012'").Rows
	if len(rows) != 2 || rows[0].ARN != "012345670123" || rows[1].ARN != "123456789012" {
		t.Errorf("got %+v", rows)
	}
}

func TestIsEKSEndpoint(t *testing.T) {
	for endpoint, want := range map[string]bool{
		"https://AB12.gr7.us-east-1.eks.amazonaws.com":             true,
		"https://ab12.gr7.us-east-1.api.aws":                       true,
		"https://ab12.gr7.us-east-1.API.aws:443/":                  true,
		"https://ab12.yl4.cn-north-1.api.amazonwebservices.com.cn": true,
		"https://prod.hcp.westeurope.azmk8s.io":                    false,
		"https://api.aws.example.com":                              false,
	} {
		if provider.IsEKSEndpoint(endpoint) != want {
			t.Errorf("%s: want %v", endpoint, want)
		}
	}
}

func FuzzParseSection(f *testing.F) {
	for _, seed := range []string{
		"- rolearn: arn:aws:iam::1:role/a/b\n  groups: [a]", "- &a [*a]", "- 1: 2", "- null", "? [a]\n: b", "",
	} {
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
