// Package wording words the typed causes that the model and the report also hold as text, and that no rule can word:
// they are made before the rules run, or after. The words are in sentences.json.
package wording

import (
	_ "embed"
	"encoding/json"
	"os"
	"sync"
)

// Cause names a sentence.
type Cause string

// The guesses. Each is worded from a Guess.
const (
	ComesFrom   Cause = "comes-from"
	DefaultName Cause = "default-name"
	HoldsAll    Cause = "holds-all"
	ReadLate    Cause = "read-late"
	ReachesAll  Cause = "reaches-all"
	Workspace   Cause = "workspace"
	InCluster   Cause = "in-cluster"
	LastApplied Cause = "last-applied"
)

// Guess is what was taken for granted about an argument of a resource.
type Guess struct {
	Address, Attribute string
	// Choice is the resource, the workspace or the provider that was picked.
	Choice      string
	SourceGiven bool
}

// What would settle a guess.
const (
	giveSource Cause = "give-source"
	applyFirst Cause = "apply-first"
)

func (g Guess) blanks() map[string]string {
	remedy := giveSource
	if g.SourceGiven {
		remedy = applyFirst
	}
	return map[string]string{
		"address": g.Address, "attribute": g.Attribute, "choice": g.Choice, "remedy": remedy.Words(),
	}
}

// Line is where a parser stopped, such as "line 3".
type Line string

func (l Line) blanks() map[string]string { return map[string]string{"line": string(l)} }

// Rule is the ID of a rule.
type Rule string

func (r Rule) blanks() map[string]string { return map[string]string{"rule": string(r)} }

// What makes a key of aws-auth unreadable. NotYAMLNear is worded from a Line.
const (
	NotYAML     Cause = "not-yaml"
	NotYAMLNear Cause = "not-yaml-near"
	NotList     Cause = "not-list"
)

// What remains of a failed run once its explanation is waived. FailureStep is worded from a Rule. The message is part
// of a fingerprint: never change it.
const (
	FailureMessage Cause = "failure-message"
	FailureStep    Cause = "failure-step"
	FailureFix     Cause = "failure-fix"
)

// What keeps a pod from its role.
const (
	SecondAssociation Cause = "second-association"
	NoAssociation     Cause = "no-association"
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

func (c Condition) blanks() map[string]string {
	return map[string]string{"key": c.Key, "operator": c.Operator, "values": c.Values}
}

// Particulars fill the blanks of a sentence, such as $address.
type Particulars interface{ blanks() map[string]string }

//go:embed sentences.json
var source []byte

var sentences = sync.OnceValue(func() (all map[Cause]string) {
	if err := json.Unmarshal(source, &all); err != nil {
		panic(err) // the sentences are built in, and a test words them all
	}
	return all
})

// Words returns the sentence of a cause that has no particulars.
func (c Cause) Words() string { return sentences()[c] }

// With returns the sentence of a cause, with its particulars.
func (c Cause) With(particulars Particulars) string {
	blanks := particulars.blanks()
	return os.Expand(c.Words(), func(name string) string { return blanks[name] })
}
