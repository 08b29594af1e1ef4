package github

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachKeyHasAMarkerThatStaysHidden(t *testing.T) {
	hidden, seen := regexp.MustCompile(`^<!-- eksgate:[\w./-]{1,100} -->$`), map[string]bool{}
	for _, key := range []string{
		"prod", "prod-eu/eks", "a b", "a  b", "--> @team", "a--b", "CI\nplan\nplan.json", strings.Repeat("k", 70000),
	} {
		mark := marker(key)
		if !hidden.MatchString(mark) || strings.Count(mark, "--") != 2 || seen[mark] {
			t.Errorf("%.20q gave %.200q", key, mark)
		}
		seen[mark] = true
	}
}
