package eval

import (
	"testing"

	"github.com/eksgate/eksgate/internal/tf/val"
)

type nothingPlanned struct{ Planned }

func (nothingPlanned) Instances(string, string, []string) map[string]val.Value { return nil }

func (nothingPlanned) ModuleKeys(string, string) []string { return []string{""} }

func TestADisabledBlockIsNull(t *testing.T) {
	for enabled, want := range map[string]struct{ module, resource string }{
		"true": {module: "inner"}, "false": {"none", "none"}, `timestamp() == ""`: {},
	} {
		lifecycle := "lifecycle {\n enabled = " + enabled + "\n}\n"
		e := New(folder{
			"m/main.tf": `output "name" { value = "inner" }`,
			"main.tf": "module \"m\" {\n source = \"./m\"\n" + lifecycle + "}\n" +
				"resource \"a_b\" \"c\" {\n" + lifecycle + "}\n" +
				"locals {\n module = module.m != null ? module.m.name : \"none\"\n" +
				" resource = a_b.c == null ? \"none\" : \"some\"\n}",
		}.open(t), nothingPlanned{})
		module, resource := e.Evaluate(local("module")).Text(), e.Evaluate(local("resource")).Text()
		if module != want.module || resource != want.resource {
			t.Errorf("enabled = %s gives %q and %q, want %q", enabled, module, resource, want)
		}
	}
}

func TestFunctionsThatStateAType(t *testing.T) {
	for expression, want := range map[string]string{
		`convert({}, object({ name = optional(string, "default") })).name`: "default",
		`jsonencode(convert(["b", "a", "b"], set(string)))`:                `["a","b"]`,
		`try(convert("a", number), "refused")`:                             "refused",
		`assumeequal(a_b.c.arn, "stated")`:                                 "stated",
		`assumenotnull(assumestringprefix(a_b.c.name, "b"))`:               "base",
		`assumelistlength(["a"], 1, 2)[0]`:                                 "a",
		`assumemaplengthmin({ k = "v" }, 1).k`:                             "v",
		`one(assumesetlengthmax(["a", "a"], 1))`:                           "a",
		`assumenotnull(a_b.c.arn)`:                                         "",
	} {
		if got := New(withX(expression).open(t), onePlanned{}).Evaluate(local("x")); got.Text() != want {
			t.Errorf("%s is %+v, want %q", expression, got, want)
		}
	}
}
