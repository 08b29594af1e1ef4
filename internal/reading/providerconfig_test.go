package reading_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/redact"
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

func TestProvidersAreListedByType(t *testing.T) {
	got := ask(t, planOf("ok-provider-data-source-literal-name"), "aws_eks_cluster.prod", func(s reading.Side) []string {
		return slices.Sorted(maps.Keys(maps.Collect(s.Reader.ProviderConfigs("kubernetes"))))
	})
	subjecttest.Equal(t, "the keys", got, surely([]string{"kubernetes"}))
}

func TestASettingIsSensitiveIfAnythingInItIs(t *testing.T) {
	for name, test := range map[string]struct {
		setting resolve.Lineage
		want    bool
	}{
		"nothing":   {resolve.Lineage{Applied: val.String("eu-west-9")}, false},
		"its value": {resolve.Lineage{Applied: secret("eu-west-9")}, true},
		"an input":  {resolve.Lineage{Applied: val.String("eu-west-9"), Inputs: []val.Value{secret("9")}}, true},
	} {
		got := ask(t, newSubnets, cluster, func(s reading.Side) bool {
			text := s.Reader.SoleText(test.setting, reading.AnyText)
			return redact.New(&s.Reader.Found.Secrets).Aliases(&eks.Model{}).Name(text) != text
		})
		subjecttest.Equal(t, name, got, surely(test.want))
	}
}
