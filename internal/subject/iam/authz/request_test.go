package authz

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const provider = "arn:aws:iam::123456789012:oidc-provider/issuer"

var pod = Request{
	Action: "sts:AssumeRoleWithWebIdentity", Kind: "Federated", Callers: []string{provider},
	Context: map[string]string{"issuer:sub": "system:serviceaccount:dns:agent", "issuer:aud": "sts.amazonaws.com"},
}

func evaluate(statements ...string) fact.Answer {
	return Evaluate(val.String(`{"Statement": [`+strings.Join(statements, ",")+`]}`).Document(), pod).Answer
}

func statement(effect, condition string) string {
	return `{"Effect": "` + effect + `", "Action": "sts:Assume*", "Principal": {"Federated": ["` + provider +
		`"]}, "Condition": {` + condition + `}}`
}

var conditions = map[string]fact.Answer{
	``: fact.Yes,
	`"StringEquals": {"issuer:sub": "system:serviceaccount:dns:agent"}`:            fact.Yes,
	`"StringEquals": {"ISSUER:SUB": ["other", "system:serviceaccount:dns:agent"]}`: fact.Yes,
	`"StringEquals": {"issuer:sub": "system:serviceaccount:dns:*"}`:                fact.No,
	`"StringLike": {"issuer:sub": "system:serviceaccount:d?s:*"}`:                  fact.Yes,
	`"StringNotLike": {"issuer:sub": "*:dns:*"}`:                                   fact.No,
	`"StringEqualsIgnoreCase": {"issuer:aud": "STS.amazonaws.com"}`:                fact.Yes,
	`"StringEquals": {"other:sub": "system:serviceaccount:dns:agent"}`:             fact.No,
	`"StringEqualsIfExists": {"other:sub": "x"}`:                                   fact.Yes,
	`"StringNotEquals": {"other:sub": "x"}`:                                        fact.Yes,
	`"ForAllValues:StringEquals": {"other:sub": "x"}`:                              fact.Yes,
	`"ForAnyValue:StringNotEquals": {"other:sub": "x"}`:                            fact.No,
	`"Null": {"issuer:sub": false}`:                                                fact.Yes,
	`"DateLessThan": {"issuer:sub": "2030-01-01"}`:                                 fact.Maybe,
	`"StringEquals": {"aws:SourceVpc": "vpc-1"}`:                                   fact.Maybe,
	`"StringEquals": {"` + val.Hole + `:sub": "system:serviceaccount:dns:agent"}`:  fact.Maybe,
	`"StringEquals": {"` + val.Hole + `": "system:serviceaccount:dns:*"}`:          fact.No,
}

func TestConditions(t *testing.T) {
	for condition, want := range conditions {
		if got := evaluate(statement("Allow", condition)); got != want {
			t.Errorf("%s gives %d, want %d", condition, got, want)
		}
	}
}

// The order of statements means nothing, an Allow never takes away, and a Deny never gives.
func TestStatementsCombine(t *testing.T) {
	var all []string
	for condition := range conditions {
		all = append(all, condition)
	}
	slices.Sort(all)
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(effect string) string { return statement(effect, all[random.IntN(len(all))]) }
	for range 500 {
		a, b := pick("Allow"), pick([]string{"Allow", "Deny"}[random.IntN(2)])
		base := evaluate(a, b)
		if evaluate(b, a) != base || evaluate(a, b, pick("Allow")) < base || evaluate(a, b, pick("Deny")) > base {
			t.Fatalf("%s\n%s", a, b)
		}
	}
}

// Hiding a value may open a question, and never reverses its answer.
func TestAHoleNeverReversesAnAnswer(t *testing.T) {
	texts := regexp.MustCompile(`"[^"]*"`)
	for condition, want := range conditions {
		whole := statement("Allow", condition)
		for _, at := range texts.FindAllStringIndex(whole, -1) {
			if isName := strings.HasPrefix(whole[at[1]:], ":"); isName {
				continue
			}
			if got := evaluate(whole[:at[0]] + `"` + val.Hole + `"` + whole[at[1]:]); got != fact.Maybe && got != want {
				t.Errorf("%s without %s gives %d", whole, whole[at[0]:at[1]], got)
			}
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for condition := range conditions {
		f.Add(`{"Statement": ` + statement("Allow", condition) + `}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		document := val.String(text).Document()
		if Evaluate(document, pod).Answer == fact.Yes && json.Valid([]byte(text)) && !strings.Contains(text, "Allow") &&
			!strings.Contains(text, `\`) {
			t.Errorf("%s allows without an Allow", text)
		}
	})
}
