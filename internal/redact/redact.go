// Package redact is the one place that hides secrets: in the model, in text that others wrote, and in lines of source.
package redact

import (
	"regexp"
	"sync"

	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// Marks records what is sensitive in one plan.
type Marks struct {
	// Sensitive holds every string that the plan marks, in resources of any type.
	Sensitive []string
	// unmarked holds those of them that came from another state, and so have no mark wherever they are used.
	unmarked []string
	// taken holds the strings that went into facts. It is true for those that were only ever sensitive.
	taken map[string]bool
}

// Note records that a string has gone into a fact.
func (m *Marks) Note(text string, sensitive bool) {
	if m.taken == nil {
		m.taken = map[string]bool{}
	}
	if hidden, seen := m.taken[text]; hidden || !seen {
		m.taken[text] = sensitive || m.HoldsUnmarked(text)
	}
}

// Redactor hides the secrets of all the plans of a run. It is safe for concurrent use.
type Redactor struct {
	masker                   func() *masker
	hidden, hiddenPrincipals func() map[string]bool
	// hiddenLines remembers HidesLine, since the findings about every instance of a module share its lines.
	hiddenLines sync.Map
}

// New returns a redactor. It does no work until it is used.
func New(plans ...*Marks) *Redactor {
	return &Redactor{
		masker: sync.OnceValue(func() *masker {
			var secrets []string
			for _, marks := range plans {
				secrets = append(secrets, marks.Sensitive...)
			}
			return newMasker(secrets)
		}),
		hidden:           sync.OnceValue(func() map[string]bool { return onlySensitive(plans, unlessVocabulary) }),
		hiddenPrincipals: sync.OnceValue(func() map[string]bool { return onlySensitive(plans, kindAndName) }),
	}
}

// onlySensitive returns the keys of the strings that no plan has in the clear. A string with no key is no secret.
func onlySensitive(plans []*Marks, keyOf func(string) string) map[string]bool {
	keys := map[string]bool{}
	for _, marks := range plans {
		for text, sensitive := range marks.taken {
			if sensitive && keyOf(text) != "" {
				keys[keyOf(text)] = true
			}
		}
	}
	for _, marks := range plans {
		for text, sensitive := range marks.taken {
			if !sensitive && len(keys) > 0 {
				delete(keys, keyOf(text))
			}
		}
	}
	return keys
}

func unlessVocabulary(text string) string {
	if vocabulary.MatchString(text) {
		return ""
	}
	return text
}

// kindAndName reduces the ARN of a role or user to what all its spellings share, such as role/ops. Other text gives "".
func kindAndName(arn string) string {
	if kind := iamarn.Parse(arn).Kind; kind != iamarn.Role && kind != iamarn.User {
		return ""
	}
	return iamarn.Short(iamarn.Identity(arn))
}

// hidesPrincipal takes an ARN, or its short form.
func (r *Redactor) hidesPrincipal(principal string) bool {
	hidden := r.hiddenPrincipals()
	return len(hidden) > 0 && hidden[kindAndName("arn:aws:iam::"+iamarn.AnyAccount+":"+iamarn.Short(principal))]
}

// lazily compiles a pattern when it is first needed. These are large, and most runs need none.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
