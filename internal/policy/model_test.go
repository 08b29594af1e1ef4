package policy

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
)

// fill draws from few values, so that equal parts recur, also across types.
func fill(value reflect.Value, random *rand.Rand) {
	switch value.Kind() {
	case reflect.String:
		value.SetString([]string{"", "a", "true", "1"}[random.IntN(4)])
	case reflect.Bool:
		value.SetBool(random.IntN(2) == 0)
	case reflect.Int:
		value.SetInt(int64(random.IntN(3) - 1))
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), random.IntN(3), 2))
		for i := range value.Len() {
			fill(value.Index(i), random)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.Tag.Get("json") != "-" {
				fill(inner, random)
			}
		}
	}
}

func TestAModelsTermIsThatOfItsJSON(t *testing.T) {
	for seed := range uint64(40) {
		var model eks.Model
		fill(reflect.ValueOf(&model).Elem(), rand.New(rand.NewPCG(seed, 0)))
		want, err := TermOf(&model)
		if err != nil {
			t.Fatal(err)
		}
		if got := ModelTerm(&model); !got.Equal(want) {
			t.Fatalf("seed %d:\n got %.2000s\nwant %.2000s", seed, got, want)
		}
	}
}
