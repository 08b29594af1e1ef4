package workload

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// escaped writes a text so that --set takes each character literally.
func escaped(text string) string {
	var b strings.Builder
	for _, r := range text {
		b.WriteString(`\` + string(r))
	}
	return b.String()
}

func TestAnEscapedSettingComesBackWhole(t *testing.T) {
	const alphabet = "ab.,={}[\\/ \n"
	random := rand.New(rand.NewPCG(5, 6))
	text := func() string {
		letters := make([]byte, 1+random.IntN(8))
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(letters)
	}
	for range 500 {
		values, outer, inner, want := table{}, text(), text(), text()
		values.set(escaped(outer)+"."+escaped(inner), "", val.Value{Data: escaped(want)})
		if got := values.value().Get(outer, inner).Text(); got != want {
			t.Fatalf("%q.%q is %q, want %q", outer, inner, got, want)
		}
	}
}

// Whatever the values hold, a later setting decides its own key.
func FuzzValues(f *testing.F) {
	f.Add("serviceAccount:\n  name: dns\n", `serviceAccount.annotations.eks\.amazonaws\.com/role-arn`, "a,b={c,d}")
	f.Add("a: &a {serviceAccount: {create: false}}\nb: *a\n1: [2]\n", `a.serviceAccount`, "null")
	f.Add("serviceAccountAnnotations: 3", `..\`, `\`)
	f.Fuzz(func(t *testing.T, document, name, value string) {
		values := table{}
		values.merge(val.Value{Data: document}.Document())
		for _, settingType := range []string{"", "string", "literal"} {
			values.set(name, settingType, val.Value{Data: value})
		}
		values.set("serviceAccount.name", "", val.Value{Data: "set"})
		accountsIn(values.value())
		if got := values.value().Get("serviceAccount", "name"); got.Text() != "set" {
			t.Errorf("the name is %v", got.Data)
		}
	})
}
