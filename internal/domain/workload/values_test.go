package workload

import (
	"testing"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Whatever the values hold, a set decides its own key.
func FuzzValues(f *testing.F) {
	f.Add("serviceAccount:\n  name: dns\n  annotations:\n    eks.amazonaws.com/role-arn: a\n", `serviceAccount.annotations.eks\.amazonaws\.com/role-arn`)
	f.Add("a: &a {serviceAccount: {create: false}}\nb: *a\n1: [2]\n", `a.serviceAccount.name`)
	f.Add("serviceAccountAnnotations: 3", `..\`)
	f.Fuzz(func(t *testing.T, document, name string) {
		values := merged(merged(val.Object(nil), val.Value{Data: document}.Document()), nestedUnder(name, val.Value{Data: "set"}))
		accountsIn(values, "", map[string]chartAccount{})
		steps := pathStep.FindAllString(name, 30)
		for _, step := range steps {
			values = values.Get(escape.ReplaceAllString(step, "$1"))
		}
		if len(steps) > 0 && values.Text() != "set" {
			t.Errorf("%q is %v", name, values.Data)
		}
	})
}
