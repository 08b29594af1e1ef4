package reading_test

import (
	"cmp"
	"testing"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

func TestAGuessIsNotedOnceAndThenRefused(t *testing.T) {
	type outcome struct {
		Allowed bool
		Notes   int
	}
	got := ask(t, newSubnets, cluster, func(s reading.Side) outcome {
		s.Assume([]string{"name"}, wording.ReadLate, "")
		return outcome{s.Assume([]string{"name"}, wording.ReadLate, ""), len(s.Reader.Found.Assumptions[cluster])}
	})
	subjecttest.Equal(t, "a guess, made twice", got, guessed(outcome{true, 1}, outcome{}))

	for assumes, want := range map[string][]string{"": surely("x"), "the likeliest": guessed("x", "")} {
		got := ask(t, newSubnets, cluster, func(s reading.Side) string {
			return s.Reader.Text(val.Value{Data: "x", Assumes: assumes})
		})
		subjecttest.Equal(t, "a value that assumes "+assumes, got, want)
	}
}

func TestWhatIsLeftToTheProvider(t *testing.T) {
	holding := func(value val.Value, references ...string) plan {
		return newSubnets.with(withAfter(cluster, "tier", value), reads("tier", references...))
	}
	check(t, func(s reading.Side) bool { return s.IsUnset("tier") }, map[string]row[bool]{
		"null":                 {holding(val.Value{}), cluster, surely(true)},
		"an empty text":        {holding(val.String("")), cluster, surely(true)},
		"an empty list":        {holding(val.Value{Data: []any{}}), cluster, surely(true)},
		"a text":               {holding(val.String("x")), cluster, surely(false)},
		"unknown, not written": {holding(unknown), cluster, surely(true)},
		"unknown, and written": {holding(unknown, "aws_vpc.this.id"), cluster, surely(false)},
	})
}

func TestWhichSidesAChangeHas(t *testing.T) {
	const role = "aws_iam_role.ops"
	renamed := planOf("ok-entry-recreated-with-role", withAfter(role, "name", val.String("new")))
	sides := func(s reading.Side) (text string) {
		name := func(s reading.Side) *string { return new(s.Text("name")) }
		for _, c := range reading.Changes(s.Reader, []*planparse.Resource{s.Resource}, name) {
			none := new("-")
			text += *cmp.Or(c.Before, none) + " " + string(c.Action) + " " + *cmp.Or(c.After, none)
		}
		return text
	}
	for action, want := range map[op.Action]string{
		op.Create:       "- create new",
		op.Update:       "ops update new",
		op.Delete:       "ops delete -",
		op.Forget:       "ops forget ops",
		op.None:         "ops none ops",
		op.Unrecognized: "ops none ops",
	} {
		subjecttest.Equal(t, string(action), ask(t, renamed.with(withAction(role, action)), role, sides), surely(want))
	}
}

func TestAPredictionIsAsSensitiveAsWhatItIsMadeOf(t *testing.T) {
	predict := reading.PredictText(func(reading.Side) string { return "predicted" })
	check(t, func(s reading.Side) bool { return predict(s).Secret() }, map[string]row[bool]{
		"nothing sensitive": {newSubnets, cluster, surely(false)},
		"the name":          {newSubnets.with(withAfter(cluster, "name", secret("x"))), cluster, surely(true)},
		"the path":          {newSubnets.with(withAfter(cluster, "path", secret("x"))), cluster, surely(true)},
	})
}

func TestLookupsAreNotOfferedAsCandidates(t *testing.T) {
	const vpc = "aws_vpc.this"
	check(t, func(s reading.Side) []string {
		s.NoteUnknown(fact.ClusterRef{}, []*planparse.Resource{s.Resource}, "id")
		return fact.All[fact.Unknown](s.Reader.Found)[0].Candidates
	}, map[string]row[[]string]{
		"a resource": {newSubnets, vpc, surely([]string{vpc})},
		"a lookup":   {newSubnets.with(asLookup(vpc, "aws_vpc")), vpc, surely([]string{})},
	})
}

func TestALookupChangesNothing(t *testing.T) {
	check(t, func(s reading.Side) op.Action { return s.Reader.Describe(s.Resource).Action }, map[string]row[op.Action]{
		"though it is read late": {readLate, "module.late.data.aws_iam_role.nodes", surely(op.None)},
	})
}

func TestAMemoBuildsOnce(t *testing.T) {
	var memo reading.Memo
	reading.Once(&memo, func() string { return "first" })
	subjecttest.Equal(t, "the value", reading.Once(&memo, func() string { return "second" }), "first")
}
