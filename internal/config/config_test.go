package config

import (
	"strings"
	"testing"
	"time"
)

const waiver = "waivers:\n  - rule: cluster-deleted\n    reason: Rebuilt weekly\n    expires: "

func TestSpellingsOfOneDate(t *testing.T) {
	for _, date := range []string{
		"2027-06-30", `"2027-06-30"`, "2027/6/30", "20270630", "30.06.2027", "06/30/2027", "30 June 2027",
		"Jun 30th, 2027", "30-JUN-2027", "2027-06-30T00:00:00Z",
	} {
		c, err := Parse("c.yaml", []byte("\ufeff"+strings.ReplaceAll(waiver+date+"\n", "\n", "\r\n")))
		if err != nil || c.Waivers[0].Expires.String() != "2027-06-30" {
			t.Fatalf("%s: %v", date, err)
		}
		lastMoment := time.Date(2027, 6, 30, 23, 59, 59, 0, time.UTC)
		if expires := c.Waivers[0].Expires; expires.Passed(lastMoment) || !expires.Passed(lastMoment.Add(time.Second)) {
			t.Errorf("%s does not end with its day", date)
		}
	}
}

func TestMistakesNameTheirLineAndTheWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"rules: {}\nwaiver: []": `c.yaml:2: unknown key "waiver". Did you mean "waivers"?`,
		waiver +
			"2027-06-30\n    clustre: prod": `c.yaml:5: unknown key "clustre". Did you mean "cluster"?`,
		waiver +
			"03/04/2027": `c.yaml:4: "03/04/2027" could be 2027-04-03 or 2027-03-04. Write it as YYYY-MM-DD`,
		waiver + "soon":                                      `c.yaml:4: "soon" is not a date. Write it as YYYY-MM-DD`,
		waiver:                                               `c.yaml:2: this entry needs "expires"`,
		waiver + "2027-06-30\n    cluster:":                  `c.yaml:5: "cluster" is empty`,
		"rules:\n  cluster-deleted: warn":                    `c.yaml:2: unknown level "warn". Did you mean "warning"?`,
		"rules:\n  cluster-delete: off":                      `c.yaml:2: unknown rule "cluster-delete". Did you mean "cluster-deleted"?`,
		"rules:\n  cluster-deleted:":                         `c.yaml:2: cluster-deleted has no level`,
		"accept:\n  role: read":                              `c.yaml:2: unknown role "read"`,
		"protected:\n  - cluster: prod":                      `c.yaml:2: this entry needs "principal" or "workload"`,
		"protected:\n  - workload: external-dns":             `c.yaml:2: write the workload "external-dns" as NAMESPACE/SERVICE-ACCOUNT`,
		"protected:\n  - {workload: a/b, principal: role/c}": `Give each an entry of its own`,
		"live:\n  role: eksgate-read":                        `c.yaml:2: "eksgate-read" is not the ARN of one role`,
		"live:\n  skip: [kubernets]":                         `c.yaml:2: unknown part "kubernets". Did you mean "kubernetes"?`,
		"live:\n  skip: kubernetes":                          `c.yaml:2: skip takes a list. Write it as [kubernetes]`,
		"live:\n  accounts: [11111111111]":                   `c.yaml:2: "11111111111" is not an account ID`,
		"rules: {}\n---\nwaivers: []":                        `second YAML document`,
		"rules:\n  plan-failed: off\nrules: {}":              `c.yaml:3: mapping key "rules" already defined`,
		"runners:\n  - arn:aws:iam::*:role/terraform":        `c.yaml:2: `,
	} {
		c, err := Parse("c.yaml", []byte(text))
		if err == nil {
			err = c.CheckRules([]string{"cluster-deleted", "plan-failed"})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\ngives %v\nwant  %s", text, err, want)
		}
	}
}

func TestMatchesPrincipal(t *testing.T) {
	const ops = "arn:aws:iam::123456789012:role/teams/ops"
	for pattern, want := range map[string]bool{
		ops: true, "*:role/ops": true, "role/teams/ops": true, "arn:aws:iam::*:role/teams/*": true, "*/OPS": true,
		"*:role/op": false, "*:user/ops": false, "*:role/op?": false, "arn:aws:iam::210987654321:role/teams/ops": false,
	} {
		if got := MatchesPrincipal(pattern, ops); got != want {
			t.Errorf("%s gives %v", pattern, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		waiver + "2027-06-30", "rules: {a: OFF}", "a: &a [*a]", "waivers: [{<<: {rule: a}}]",
		"policy: {paths: [a]}\n---\n", "", "-",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := Parse("c.yaml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml:") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		_ = c.CheckRules([]string{"a"})
		for _, w := range c.Waivers {
			if w.Rule == "" || strings.TrimSpace(w.Reason) == "" {
				t.Errorf("an incomplete waiver was accepted: %+v", w)
			}
		}
	})
}
