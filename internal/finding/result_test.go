package finding

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestAResultOfARuleBecomesAFinding(t *testing.T) {
	for text, want := range map[string]*Finding{
		`"no"`:                                {Message: "no"},
		`""`:                                  {Message: noMessage},
		`{"msg": "no", "address": 7}`:         {Message: "no"},
		`{"msg": "no", "existing": true}`:     {Message: "no", Existing: true},
		`{"msg": "no", "assumes": ["so", 7]}`: {Message: "no", Assumes: []string{"so"}, Certainty: Assumed},
		`{"msg": "no", "_loc": {"line": 3}}`:  {Message: "no"},
		`{"msg": "no", "_loc": {"file": "a.tf", "line": 3}}`: {
			Message: "no", Location: &Location{File: "a.tf", Line: 3},
		},
		`{"msg": "no", "chain": [{"origin": "live"}, {"text": "so"}]}`: {
			Message: "no", Live: true, Chain: []Step{{Live: true}, {Text: "so"}},
		},
		`{"message": "no"}`:           nil,
		`{"msg": "no", "edits": "x"}`: nil,
		`7`:                           nil,
	} {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		var member any
		if err := decoder.Decode(&member); err != nil {
			t.Fatal(err)
		}
		got, err := FromResult("r", "warn", member)
		if (err != nil) != (want == nil) {
			t.Errorf("%s: got the error %v", text, err)
		}
		if want == nil {
			continue
		}
		want.Rule, want.Severity = "r", Warning
		if want.Certainty == "" {
			want.Certainty = Known
		}
		if diff := cmp.Diff(*want, got, cmpopts.IgnoreUnexported(got)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestAFingerprintCoversWhatIsHarmedAndNotHowItIsTold(t *testing.T) {
	base := of("r", Error).at("a.b").on("prod").about("ops")
	greater, renamed, otherRule := base, base, base
	greater.Outcome, renamed.Cluster, otherRule.Rule = "more", "alias", "other"
	for name, c := range map[string]struct {
		a, b   draft
		isSame bool
	}{
		"message":           {base, base.saying("other"), true},
		"age":               {base, base.old(), true},
		"name, with an ARN": {base, renamed, true},
		"bare message":      {base.at(""), base.at("").saying("other"), false},
		"rule":              {base, otherRule, false},
		"plan":              {base, base.elsewhere(), false},
		"address":           {base, base.at("c.d"), false},
		"cluster":           {base, base.on("test"), false},
		"principal":         {base, base.about("dev"), false},
		"outcome":           {base, greater, false},
	} {
		pair := built(c.a, c.b)
		pair[0].Identify()
		pair[1].Identify()
		if (pair[0].Fingerprint == pair[1].Fingerprint) != c.isSame {
			t.Errorf("%s: got %s and %s", name, pair[0].Fingerprint, pair[1].Fingerprint)
		}
	}
}
