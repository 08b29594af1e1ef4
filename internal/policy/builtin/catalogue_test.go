package builtin

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/constraint"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryRuleIsComplete(t *testing.T) {
	rules := must(Catalogue())
	var ids, families []string
	for _, rule := range rules {
		ids, families = append(ids, rule.ID), append(families, rule.Family)
	}
	for _, rule := range rules {
		if rule.Title == "" || rule.Description == "" || rule.Level.Rank() < 0 {
			t.Errorf("%s lacks metadata: %+v", rule.ID, rule)
		}
		for _, name := range rule.Supersedes {
			if !slices.Contains(slices.Concat(ids, families), name) {
				t.Errorf("%s supersedes %s, which is no rule or family", rule.ID, name)
			}
		}
		page, _ := Page(rule.ID)
		for _, heading := range []string{
			"# " + rule.ID, "## What happens", "## Bad", "## Good", "## Fix", "## Recovery",
		} {
			if !strings.Contains(string(page), heading+"\n") {
				t.Errorf("the page of %s lacks %q", rule.ID, heading)
			}
		}
		if _, err := os.Stat("../../../policies/" + rule.Family + "/" + rule.ID + "/rule_test.rego"); err != nil &&
			!slices.ContainsFunc(constraint.Entries(), func(e constraint.Entry) bool { return e.Rule == rule.ID }) &&
			rule.Family != "review" { // whose rules are Go's, with their tests
			t.Errorf("%s has no tests in the folder that its family and ID name", rule.ID)
		}
	}
}
