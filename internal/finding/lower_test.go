package finding

import (
	"errors"
	"slices"
	"testing"
)

// draft builds a finding for a table.
type draft Finding

func of(rule string, severity Severity) draft {
	return draft{Rule: rule, Severity: severity, Certainty: Known, Plan: "plan.json", Message: "it will break"}
}

func (d draft) at(address string) draft     { d.Address = address; return d }
func (d draft) elsewhere() draft            { d.Plan = "other.json"; return d }
func (d draft) on(cluster string) draft     { d.Cluster, d.ClusterARN = cluster, "arn:"+cluster; return d }
func (d draft) about(whom string) draft     { d.Principal = whom; return d }
func (d draft) saying(message string) draft { d.Message = message; return d }
func (d draft) old() draft                  { d.Existing = true; return d }
func (d draft) fromLog() draft              { d.Diagnosis = true; return d }

func built(drafts ...draft) []Finding {
	var findings []Finding
	for _, d := range drafts {
		findings = append(findings, Finding(d))
	}
	return findings
}

func giving(drafts ...draft) func() ([]Finding, error) {
	return func() ([]Finding, error) { return built(drafts...), nil }
}

var oneGuess = Guesses{"plan.json": {"a.b": {"a guess"}}}

func TestAnErrorStandsOnlyIfTheCautiousReadingHarmsItsSubject(t *testing.T) {
	site, bare := of("r", Error).at("a.b").on("prod"), of("r", Error)
	ops, otherRule := site.about("ops"), of("other", Error).at("c.d").on("prod")
	for name, c := range map[string]struct {
		first, cautious []draft
		want            Certainty
	}{
		"the same error":                     {[]draft{site}, []draft{site}, Known},
		"in other words":                     {[]draft{site}, []draft{site.saying("other")}, Known},
		"nothing":                            {[]draft{site}, nil, Assumed},
		"only a warning":                     {[]draft{site}, []draft{of("r", Warning).at("a.b")}, Assumed},
		"another address":                    {[]draft{site}, []draft{site.at("c.d")}, Assumed},
		"another plan":                       {[]draft{site}, []draft{site.elsewhere()}, Assumed},
		"another rule, and no principal":     {[]draft{site}, []draft{otherRule}, Assumed},
		"its principal, under another rule":  {[]draft{ops}, []draft{otherRule.about("ops")}, Known},
		"another principal":                  {[]draft{ops}, []draft{otherRule.about("dev")}, Assumed},
		"its principal, on another cluster":  {[]draft{ops}, []draft{otherRule.about("ops").on("test")}, Assumed},
		"the same bare message":              {[]draft{bare}, []draft{bare}, Known},
		"a bare message in other words":      {[]draft{bare}, []draft{bare.saying("other")}, Known},
		"another bare message of both reads": {[]draft{bare, bare.saying("x")}, []draft{bare.saying("x")}, Assumed},
	} {
		findings := built(c.first...)
		if err := Lower(findings, oneGuess, giving(c.cautious...)); err != nil {
			t.Fatal(err)
		}
		f, isLowered := findings[0], c.want == Assumed
		if f.Certainty != c.want || (f.Severity == Warning) != isLowered || (len(f.Assumes) > 0) != isLowered {
			t.Errorf("%s: got a %s that is %s and assumes %q", name, f.Severity, f.Certainty, f.Assumes)
		}
	}
}

func TestLoweringKeepsTheFingerprint(t *testing.T) {
	for address, message := range map[string]string{"a.b": "it may break", "": "it will break"} {
		findings := built(of("r", Error).at(address))
		site := findings[0].Site()
		if err := Lower(findings, oneGuess, giving()); err != nil {
			t.Fatal(err)
		}
		if findings[0].Site() != site || findings[0].Message != message {
			t.Errorf("at %q: got %+v", address, findings[0])
		}
	}
}

func TestNothingIsLoweredWithoutACautiousReading(t *testing.T) {
	fails := func() ([]Finding, error) { return nil, errors.New("failed") }
	assumed := of("r", Warning)
	assumed.Certainty = Assumed
	for name, c := range map[string]struct {
		draft
		guesses  Guesses
		want     Certainty
		isJudged bool
	}{
		"no guess":          {of("r", Error), nil, Known, false},
		"no error":          {of("r", Warning), oneGuess, Unchecked, false},
		"assumed by a rule": {assumed, oneGuess, Assumed, false},
		"it fails":          {of("r", Error), oneGuess, Unchecked, true},
	} {
		findings := built(c.draft)
		err := Lower(findings, c.guesses, fails)
		if f := findings[0]; f.Severity != c.Severity || f.Certainty != c.want || (err != nil) != c.isJudged {
			t.Errorf("%s: got a %s that is %s, and %v", name, f.Severity, f.Certainty, err)
		}
	}
}

func TestALoweredErrorQuotesTheNearestGuesses(t *testing.T) {
	guesses := Guesses{
		"a.json": {"w.w": {"1", "2"}, "x.x": {"3", "4"}},
		"b.json": {"y.y": {"y"}, "z.z": {"z"}},
	}
	for name, c := range map[string]struct {
		Finding
		want []string
	}{
		"of its resource":  {Finding{Plan: "b.json", Address: "y.y"}, []string{"y"}},
		"of its chain":     {Finding{Plan: "b.json", Chain: []Step{{Address: "z.z"}}}, []string{"z"}},
		"across plans":     {Finding{Plan: "a.json", Chain: []Step{{Plan: "b.json", Address: "z.z"}}}, []string{"z"}},
		"else of its plan": {Finding{Plan: "b.json"}, []string{"y", "z"}},
		"else a few":       {Finding{Plan: "c.json"}, []string{"1", "2", "3"}},
	} {
		if got := guesses.behind(c.Finding); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
