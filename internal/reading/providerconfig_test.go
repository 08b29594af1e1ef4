package reading_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

func TestWhatAProviderSets(t *testing.T) {
	got := ask(t, newSubnets, cluster, func(s reading.Side) [3]bool {
		rd := s.Reader
		return [3]bool{rd.Sets("aws", "region"), rd.Sets("aws", "profile"), rd.Sets("aws.gone", "region")}
	})
	subjecttest.Equal(t, "set, not set, and of no provider", got, surely([3]bool{true, false, false}))
}

func TestTheOneTextOfASetting(t *testing.T) {
	east, west, other := val.String("us-east-1"), val.String("us-west-2"), val.String("other")
	for name, test := range map[string]struct {
		applied val.Value
		inputs  []val.Value
		want    string
	}{
		"its value, whatever went into it": {west, []val.Value{east}, "us-west-2"},
		"its one input that fits":          {unknown, []val.Value{other, east, east}, "us-east-1"},
		"none of two inputs":               {unknown, []val.Value{east, west}, ""},
	} {
		got := ask(t, newSubnets, cluster, func(s reading.Side) string {
			setting := resolve.Lineage{Applied: test.applied, Inputs: test.inputs}
			return s.Reader.SoleText(setting, func(text string) bool { return text != other.Text() })
		})
		subjecttest.Equal(t, name, got, surely(test.want))
	}
}
