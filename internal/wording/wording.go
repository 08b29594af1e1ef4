// Package wording words the typed causes that the model and the report also hold as text, and that no rule can word:
// they are made before the rules run, or after. The words are in sentences.tmpl.
package wording

import (
	_ "embed"
	"strings"
	"sync"
	"text/template"
)

// Cause names a sentence.
type Cause string

// The guesses. Each is worded from a Guess.
const (
	ComesFrom  Cause = "comes-from"
	HoldsAll   Cause = "holds-all"
	ReadLate   Cause = "read-late"
	ReachesAll Cause = "reaches-all"
	Workspace  Cause = "workspace"
)

// Guess is what was taken for granted about an argument of a resource.
type Guess struct {
	Address, Attribute string
	// Choice is the resource or the workspace that was picked.
	Choice      string
	SourceGiven bool
}

// What makes a key of aws-auth unreadable. NotYAML is worded from the line that the parser names, or "".
const (
	NotYAML Cause = "not-yaml"
	NotList Cause = "not-list"
)

// What remains of a failed run once its explanation is waived. FailureStep is worded from the waived rule.
const (
	FailureMessage Cause = "failure-message"
	FailureStep    Cause = "failure-step"
	FailureFix     Cause = "failure-fix"
)

// What keeps a pod from its role.
const (
	SecondAssociation Cause = "second-association"
	NoProvider        Cause = "no-provider"
	OtherAudience     Cause = "other-audience"
	OnFargate         Cause = "on-fargate"
	NoAgent           Cause = "no-agent"
	NodesRefused      Cause = "nodes-refused"
	NotARole          Cause = "not-a-role"
	NoRole            Cause = "no-role"
)

// Why a trust policy refuses a pod. Each is worded from a Condition.
const (
	Denied            Cause = "denied"
	NoTagSession      Cause = "no-tag-session"
	UntrustedProvider Cause = "untrusted-provider"
	UntrustedService  Cause = "untrusted-service"
	NoWebIdentity     Cause = "no-web-identity"
	NoAssumeRole      Cause = "no-assume-role"
	SecretCondition   Cause = "secret-condition"
	NoSessionTags     Cause = "no-session-tags"
	LiteralWildcard   Cause = "literal-wildcard"
	OtherIssuer       Cause = "other-issuer"
	OtherSubject      Cause = "other-subject"
	FailedCondition   Cause = "failed-condition"
)

// Condition is one that a pod does not meet.
type Condition struct{ Key, Operator, Values string }

//go:embed sentences.tmpl
var source string

var sentences = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(source)) })

// Words returns the sentence of a cause that has no particulars.
func (c Cause) Words() string { return c.With(nil) }

// With returns the sentence of a cause, with its particulars.
func (c Cause) With(particulars any) string {
	var text strings.Builder
	if err := sentences().ExecuteTemplate(&text, string(c), particulars); err != nil {
		panic(err) // the sentences are built in, and a test words them all
	}
	return text.String()
}
