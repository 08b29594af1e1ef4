package finding

import (
	"slices"
	"strings"
	"testing"
)

var precedences = map[string]Precedence{
	"root":   {Supersedes: []string{"cause"}},
	"cause":  {Family: "effects", Supersedes: []string{"effect"}},
	"broad":  {Family: "effects", Supersedes: []string{"effects"}},
	"effect": {Family: "effects"},
	"ping":   {Supersedes: []string{"pong"}},
	"pong":   {Supersedes: []string{"ping"}},
	"rock":   {Supersedes: []string{"shears"}},
	"shears": {Supersedes: []string{"paper"}},
	"paper":  {Supersedes: []string{"rock"}},
}

func rulesOf(findings []Finding) string {
	var rules []string
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return strings.Join(slices.Sorted(slices.Values(rules)), " ")
}

func TestOneFindingStandsForEachCause(t *testing.T) {
	on := func(rule string) draft { return of(rule, Error).on("prod") }
	cause, effect := on("cause"), on("effect")
	namesake := cause
	namesake.ClusterARN = "arn:elsewhere"
	logged := of("effect", Error).at("a.b").fromLog()
	for name, c := range map[string]struct {
		drafts []draft
		want   string
	}{
		"a repeat":                         {[]draft{effect, effect}, "effect"},
		"by rule":                          {[]draft{effect, cause}, "cause"},
		"by family":                        {[]draft{effect, on("broad")}, "broad"},
		"never by its own rule":            {[]draft{on("broad"), on("broad").at("a.b")}, "broad broad"},
		"through one that is superseded":   {[]draft{effect, cause, on("root")}, "root"},
		"not past one that is absent":      {[]draft{effect, on("root")}, "effect root"},
		"old does not hide new":            {[]draft{effect, cause.old()}, "cause effect"},
		"old hides old":                    {[]draft{effect.old(), cause.old()}, "cause"},
		"new hides old":                    {[]draft{effect.old(), cause}, "cause"},
		"a warning does not hide an error": {[]draft{effect, of("cause", Warning).on("prod")}, "cause effect"},
		"another cluster":                  {[]draft{effect, cause.on("test")}, "cause effect"},
		"another cluster of its name":      {[]draft{effect, namesake}, "cause effect"},
		"its cluster, in another plan":     {[]draft{effect, cause.elsewhere()}, "cause"},
		"its principal":                    {[]draft{effect.about("ops"), cause.about("ops")}, "cause"},
		"another principal":                {[]draft{effect.about("ops"), cause.about("dev")}, "cause effect"},
		"the cluster hides a principal":    {[]draft{effect.about("ops"), cause}, "cause"},
		"a principal does not the cluster": {[]draft{effect, cause.about("ops")}, "cause effect"},
		"no cluster, and its plan":         {[]draft{of("effect", Error), cause}, "cause"},
		"no cluster, and another plan":     {[]draft{of("effect", Error), cause.elsewhere()}, "cause effect"},
		"two that name each other":         {[]draft{on("ping"), on("pong")}, "ping pong"},
		"a circle":                         {[]draft{on("rock"), on("paper"), on("shears")}, "paper"},
		"a log hides nothing":              {[]draft{effect, cause.fromLog()}, "cause effect"},
		"a log that its rule foresaw":      {[]draft{logged, effect}, "effect"},
		"a log, and an old fault":          {[]draft{logged, effect.old()}, "effect effect"},
		"a log, and a warning":             {[]draft{logged, of("effect", Warning)}, "effect effect"},
		"a log whose address is named":     {[]draft{logged, cause.saying("a.b fails")}, "cause"},
		"a log whose address is not":       {[]draft{logged, cause}, "cause effect"},
		"a log without an address":         {[]draft{logged.at(""), cause}, "cause effect"},
		"a log of an unrelated rule":       {[]draft{logged, on("root").saying("a.b fails")}, "effect root"},
		"a log that repeats itself":        {[]draft{logged, logged.at("c.d")}, "effect"},
		"a log of two errors":              {[]draft{logged, logged.at("c.d").saying("other")}, "effect effect"},
	} {
		if got := rulesOf(Reduce(built(c.drafts...), precedences)); got != c.want {
			t.Errorf("%s: kept %q, want %q", name, got, c.want)
		}
	}
}

func TestAnOwnerKeepsWhatItWouldNotSay(t *testing.T) {
	cause, effect := of("cause", Error).on("prod"), of("effect", Error).on("prod").saying("so")
	ops := effect.about("ops")
	quoting := func(text string) draft {
		logged := of("cause", Error).at(text).fromLog()
		logged.Chain = []Step{{Text: text}}
		return logged
	}
	for name, c := range map[string]struct {
		drafts []draft
		want   []string
	}{
		"of a principal, once": {[]draft{cause.about("ops"), ops, ops.at("a.b")}, []string{"so"}},
		"not its own words":    {[]draft{cause.about("ops").saying("so"), ops}, nil},
		"not of a cluster":     {[]draft{cause, effect}, nil},
		"a few quotes": {
			[]draft{cause, quoting("1"), quoting("2"), quoting("3"), quoting("4")}, []string{"1", "2", "3"},
		},
	} {
		kept := Reduce(built(c.drafts...), precedences)
		if len(kept) != 1 || !slices.Equal(kept[0].Also, c.want) {
			t.Errorf("%s: got %+v", name, kept)
		}
	}
}

func TestTheWorstAndNewestIsReadFirst(t *testing.T) {
	want := built(of("z", Error), of("a", Error).old(), of("a", Warning), of("b", Warning), of("a", Note))
	for i := range want[1:] {
		if Compare(want[i], want[i+1]) >= 0 {
			t.Errorf("%+v does not come before %+v", want[i], want[i+1])
		}
	}
}
