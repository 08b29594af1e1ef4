package finding

import (
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/config"
)

var today = time.Date(2030, time.June, 15, 23, 0, 0, 0, time.UTC)

// waivers reads each text as the fields of one waiver, which is in force unless it says otherwise.
func waivers(t *testing.T, texts ...string) []config.Waiver {
	t.Helper()
	all := make([]config.Waiver, len(texts))
	for i, text := range texts {
		for _, fields := range []string{"reason: Known, expires: 2030-06-15", text} {
			if err := yaml.Unmarshal([]byte("{"+fields+"}"), &all[i]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return all
}

func TestAWaiverCoversWhatAllItsFieldsFit(t *testing.T) {
	const ops = "arn:aws:iam::123456789012:role/ops"
	plain := of("rule", Error).at("a.b").on("prod").about(ops)
	aliased := plain.about("(sensitive-1)")
	aliased.Real.Principal = ops
	for _, c := range []struct {
		draft
		waiver   string
		isWaived bool
	}{
		{plain, "rule: rule, plan: plan.json, address: 'a.*', cluster: prod, principal: role/ops", true},
		{plain, "rule: 'ru*'", true},
		{plain, "rule: other", false},
		{plain, "rule: rule, plan: other.json", false},
		{plain, "rule: rule, address: c.d", false},
		{plain.at(""), "rule: rule, address: '*'", false},
		{plain, "rule: rule, cluster: test", false},
		{plain, "rule: rule, principal: role/dev", false},
		{aliased, "rule: rule, principal: role/ops", true},
		{plain, "rule: rule, expires: 2030-06-14", false},
	} {
		standing, waived := Waive(built(c.draft), waivers(t, c.waiver), today)
		if len(standing)+len(waived) != 1 || (len(waived) == 1) != c.isWaived {
			t.Errorf("%s: %d stand, and %d are waived", c.waiver, len(standing), len(waived))
		}
	}
}

func TestAnExpiredWaiverIsToldOfUnlessAnotherHolds(t *testing.T) {
	expired := waivers(t, "rule: r, expires: 2030-02-01", "rule: r, expires: 2030-01-01")
	if standing, _ := Waive(built(of("r", Error)), expired, today); standing[0].WaiverExpired != "2030-02-01" {
		t.Errorf("got %+v", standing)
	}
	_, waived := Waive(built(of("r", Error)), append(expired, waivers(t, "rule: r")...), today)
	if len(waived) != 1 || waived[0].WaiverExpired != "" || waived[0].Reason != "Known" {
		t.Errorf("got %+v", waived)
	}
}

func TestAFailedRunOutlivesTheWaiverOfItsExplanation(t *testing.T) {
	logged := of("effect", Error).fromLog()
	for name, c := range map[string]struct {
		drafts  []draft
		waivers []string
		want    string
	}{
		"no failure":            {[]draft{of("effect", Error)}, []string{"rule: effect"}, ""},
		"explained":             {[]draft{logged}, []string{"rule: effect"}, RunFailed},
		"explained twice":       {[]draft{logged, logged.saying("other")}, []string{"rule: effect"}, RunFailed},
		"foreseen":              {[]draft{logged, of("effect", Error).at("a.b")}, []string{"rule: effect"}, RunFailed},
		"the failure is waived": {[]draft{logged}, []string{"rule: effect", "rule: " + RunFailed}, ""},
		"waived at its address": {[]draft{of(RunFailed, Error).at("a.b")}, []string{"rule: '*', address: a.b"}, ""},
	} {
		standing, _ := Waive(Reduce(built(c.drafts...), precedences), waivers(t, c.waivers...), today)
		if got := rulesOf(standing); got != c.want || got != "" && standing[0].Severity != Error {
			t.Errorf("%s: got %+v", name, standing)
		}
	}
}

func TestAnAcceptanceTakesOneFindingOrSaysWhyNot(t *testing.T) {
	for name, c := range map[string]struct {
		Acceptance
		accepted int
		idle     string
	}{
		"in any case": {Acceptance{Fingerprint: "ABC", By: "ana", Reason: "Intended"}, 1, ""},
		"unmatched":   {Acceptance{Fingerprint: "123", By: "ana"}, 0, "of 123 by ana matches no finding"},
		"by a flag":   {Acceptance{Fingerprint: "123"}, 0, "of 123 matches no finding"},
		"refused":     {Acceptance{By: "ana", Refusal: "no role"}, 0, "by ana does not count: no role"},
	} {
		findings := []Finding{{Fingerprint: "abc", WaiverExpired: "2030-01-01"}, {Fingerprint: "def"}}
		standing, accepted, idle := Accept(findings, []Acceptance{c.Acceptance})
		said := strings.Join(idle, "\n")
		if len(accepted) != c.accepted || len(standing) != 2-c.accepted {
			t.Errorf("%s: accepted %+v", name, accepted)
		}
		if !strings.Contains(said, c.idle) || (said == "") != (c.idle == "") {
			t.Errorf("%s: said %q", name, said)
		}
		for _, f := range accepted {
			if f.Reason != c.Reason || f.AcceptedBy != c.By || f.WaiverExpired != "" {
				t.Errorf("%s: got %+v", name, f)
			}
		}
	}
}
