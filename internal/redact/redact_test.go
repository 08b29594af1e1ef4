package redact

import (
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const opsARN = "arn:aws:iam::123456789012:role/team/ops"

// noted returns the ledger of a plan whose facts took the texts, all as sensitive or all in the clear.
func noted(sensitive bool, texts ...string) *Marks {
	ledger := &Marks{}
	for _, text := range texts {
		ledger.Note(text, sensitive)
	}
	return ledger
}

func TestASecretIsMaskedInEverySpelling(t *testing.T) {
	const document = `{"pwd": "hunt", "port": "5432", "hosts": ["db.internal"]}`
	for _, c := range []struct{ secret, text, want string }{
		{"hunter2", "a hunter2b", "a #b"},
		{"abc", "abc, abcd", "#, abcd"},
		{`say "hi" now`, `"say \"hi\" now"`, `"#"`},
		{"${a}bcd", "$${a}bcd", "#"},
		{"two\n  words", "two words", "#"},
		{"short\na line of some length", "short, a line of some length", "short, #"},
		{"0123456789abcdef", "x 0123456... and …9abcdef", "x #... and ...#"},
		{"0123456789abcdef", "01234...", "01234..."},
		{document, "hunt at db.internal:5432", "# at #:5432"},
		{"other", "Bearer k8s-aws-v1.aHR0-c", "Bearer #"},
	} {
		got := New(&Marks{Sensitive: []string{c.secret}}).Text(c.text)
		if want := strings.ReplaceAll(c.want, "#", Masked); got != want {
			t.Errorf("%q in %q: got %q, want %q", c.secret, c.text, got, want)
		}
	}
	if got := New(&Marks{Sensitive: []string{"pass", "password1"}}).Text("password1"); got != Masked {
		t.Errorf("one secret left a part of another: %q", got)
	}
}

func TestAPrincipalIsHiddenUnlessAPlanHasItInTheClear(t *testing.T) {
	const text = "role/ops and role/dev"
	for want, ledgers := range map[string][]*Marks{
		Masked + " and role/dev": {noted(true, opsARN)},
		text:                     {noted(true, opsARN), noted(false, "arn:aws:iam::123456789012:role/ops")},
	} {
		if got := New(ledgers...).Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAStringHasAnAliasOnlyIfItWasNeverInTheClear(t *testing.T) {
	both := func(first bool) *Marks {
		ledger := noted(first, "devs")
		ledger.Note("devs", !first)
		return ledger
	}
	for name, c := range map[string]struct {
		ledgers    []*Marks
		text, want string
	}{
		"sensitive":       {[]*Marks{noted(true, "devs")}, "devs", "(sensitive-1)"},
		"clear later":     {[]*Marks{both(true)}, "devs", "devs"},
		"clear earlier":   {[]*Marks{both(false)}, "devs", "devs"},
		"clear elsewhere": {[]*Marks{noted(true, "devs"), noted(false, "devs")}, "devs", "devs"},
		"vocabulary":      {[]*Marks{noted(true, "system:masters")}, "system:masters", "system:masters"},
		"reserved prefix": {[]*Marks{noted(true, "system:devs")}, "system:devs", "system:(sensitive-1)"},
		"URL":             {[]*Marks{noted(true, "http://idp")}, "http://idp", "http://(sensitive-1)"},
		"in a right":      {[]*Marks{noted(true, "devs")}, "group devs", "group (sensitive-1)"},
		"role":            {[]*Marks{noted(true, opsARN)}, opsARN, "arn:aws:iam::*:role/(sensitive-1)"},
	} {
		if got := New(c.ledgers...).Aliases(&eks.Model{}).Name(c.text); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func modelOf(p eks.Principal) *eks.Model {
	var c eks.Cluster
	c.Account, c.Principals = "123456789012", []eks.Principal{p}
	return &eks.Model{Clusters: []eks.Cluster{c}}
}

func TestAnAliasInATextSparesOtherWordsAndAddresses(t *testing.T) {
	p := eks.Principal{}
	p.Address = "aws_iam_role.devs"
	aliases := New(noted(true, "/", "1", "devs", "long-group-name")).Aliases(modelOf(p))
	for text, want := range map[string]string{
		"devs, not devsec or mydevs": "(sensitive-3), not devsec or mydevs",
		"xlong-group-namex":          "x(sensitive-4)x",
		"aws_iam_role.devs":          "aws_iam_role.devs",
		"a/b (sensitive-1)":          "a/b (sensitive-1)",
	} {
		if got := aliases.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheShownModelIsACopyWithAliases(t *testing.T) {
	for account, want := range map[string]string{"123456789012": "123456789012", "210987654321": "*"} {
		p := eks.Principal{ARN: "arn:aws:iam::" + account + ":role/team/ops", Account: account}
		p.After.Groups, p.After.Level = []string{"admin"}, "admin"
		facts := modelOf(p)
		secrets := New(noted(true, "arn:aws:iam::"+account+":role/ops", "admin"))
		shown := secrets.Aliases(facts).Model(facts).Clusters[0].Principals[0]
		if strings.Contains(shown.ARN, "ops") || shown.Account != want || shown.After.Groups[0] == "admin" {
			t.Errorf("shows %s of %s in %q", shown.ARN, shown.Account, shown.After.Groups)
		}
		if !shown.Sensitive || !shown.After.Sensitive || shown.Before.Sensitive {
			t.Errorf("flags the wrong parts of %+v", shown)
		}
		if shown.After.Level != "admin" {
			t.Errorf("an enumeration became %q", shown.After.Level)
		}
		if kept := facts.Clusters[0].Principals[0]; kept.Account != account || kept.After.Groups[0] != "admin" {
			t.Errorf("the real model became %+v", kept)
		}
	}
}

func TestAnOutputOfAnotherStateIsASecretUnlessItIsPlainlyAName(t *testing.T) {
	for _, c := range []struct {
		section, key, value string
		isMasked, isAliased bool
	}{
		{"outputs", "cluster_name", "payments-prod", false, false},
		{"outputs", "token_reader", opsARN, false, false},
		{"outputs", "vpc", "vpc-0a1b2c3d", false, false},
		{"outputs", "size", "Xy7", false, false},
		{"outputs", "policy", "AmazonEKSViewPolicy", false, false},
		{"outputs", "phrase", "correct horse battery", true, false},
		{"outputs", "user_name", "Xy7Qw9Lm2", true, false},
		{"outputs", "value", "Xy7Qw9Lm2", true, true},
		{"defaults", "password", "Xy7", true, true},
		{"config", "secret_key", "Xy7", true, true},
		{"config", "bucket", "Xy7Qw9Lm2", false, false},
	} {
		ledger := &Marks{}
		ledger.NoteRemoteState(val.Value{Data: map[string]any{c.section: map[string]any{c.key: []any{c.value}}}})
		ledger.Note(c.value, false)
		secrets := New(ledger)
		isMasked, isAliased := secrets.Text(c.value) != c.value, secrets.Aliases(&eks.Model{}).Any()
		if isMasked != c.isMasked || isAliased != c.isAliased {
			t.Errorf("%+v: masked %v, and aliased %v", c, isMasked, isAliased)
		}
	}
}

func TestALineOfSourceIsShownWithoutItsCommentOrNotAtAll(t *testing.T) {
	secrets := New(&Marks{Sensitive: []string{"hunter2"}})
	for line, want := range map[string]string{
		`name = "a#b" # hunter2`:  `name = "a#b"`,
		`name = "hunter2"`:        "",
		`password = "unplanned"`:  "",
		strings.Repeat("a", 1000): "",
	} {
		if got := secrets.Line(line); got != want {
			t.Errorf("%.30q: got %q", line, got)
		}
	}
}
