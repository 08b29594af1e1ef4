package github

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

var commandCases = map[string]string{
	"/eksgate accept 3f9a1c07b2e4 planned teardown":                          "[{[3f9a1c07b2e4] planned teardown}]",
	"  /EKSGATE\taccept  `3F9A1C07B2E4`, 0123456789ab: both  go\r\nthanks":   "[{[3f9a1c07b2e4 0123456789ab] both go}]",
	"OK\n/eksgate accept 3f9a1c07b2e4 a\n/eksgate accept 0123456789ab b":     "[{[3f9a1c07b2e4] a} {[0123456789ab] b}]",
	"/eksgate accept 3f9a1c07b2e4 unlike 0123456789ab":                       "[{[3f9a1c07b2e4] unlike 0123456789ab}]",
	"/eksgate accept 3f9a1c07b2e4 yes\n```\n/eksgate accept 0123456789ab no": "[{[3f9a1c07b2e4] yes}]",
	"/eksgate accept 3f9a1c07b2e4":                                           "[]",
	"/eksgate accept 3f9a1c07b2e4 REASON":                                    "[]",
	"/eksgate accept 3f9a1c07 too short":                                     "[]",
	"/eksgate accept all of it":                                              "[]",
	"/eksgate acceptable 3f9a1c07b2e4 no":                                    "[]",
	"> /eksgate accept 3f9a1c07b2e4 quoted":                                  "[]",
	"Do not write /eksgate accept 3f9a1c07b2e4 yet":                          "[]",
	"    /eksgate accept 3f9a1c07b2e4 indented code":                         "[]",
	"~~~\n/eksgate accept 3f9a1c07b2e4 an example\n~~~":                      "[]",
	"Fine <!--\n/eksgate accept 3f9a1c07b2e4 hidden\n-->":                    "[]",
	"<details>\n\n/eksgate accept 3f9a1c07b2e4 folded":                       "[]",
}

func completeCommands(body string) (complete []acceptCommand) {
	for _, command := range parseCommands(body) {
		if command.isComplete() {
			complete = append(complete, command)
		}
	}
	return complete
}

func TestParseCommands(t *testing.T) {
	for body, want := range commandCases {
		if got := fmt.Sprint(completeCommands(body)); got != want {
			t.Errorf("%q: got %s, want %s", body, got, want)
		}
	}
}

func FuzzParseCommands(f *testing.F) {
	for body := range commandCases {
		f.Add(body)
	}
	canonical := regexp.MustCompile(`^[0-9a-f]{12}$`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, command := range completeCommands(body) {
			for _, fingerprint := range command.fingerprints {
				if !canonical.MatchString(fingerprint) || !strings.Contains(strings.ToLower(body), fingerprint) {
					t.Errorf("%q is no fingerprint of the comment", fingerprint)
				}
			}
			again := parseCommands("/eksgate accept " + strings.Join(command.fingerprints, " ") + " " + command.reason)
			if fmt.Sprint(again) != fmt.Sprint([]acceptCommand{command}) {
				t.Errorf("%q reads back as %q", command, again)
			}
		}
		for _, mention := range []string{
			"> " + strings.ReplaceAll(body, "\n", "\n> "), "```\n" + body, marker("key") + "\n" + body,
		} {
			if commands := parseCommands(mention); len(commands) > 0 {
				t.Errorf("%q gave %q", mention, commands)
			}
		}
	})
}
