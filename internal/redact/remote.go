package redact

import (
	"strings"

	"github.com/eksgate/eksgate/internal/tf/val"
)

var (
	// identifier fits what AWS calls things by: an ID, an account, a region or zone, a range, or a host of EKS.
	identifier = lazily(`^([a-z-]+-[0-9a-f]{8}([0-9a-f]{9})?|\d{12}|[a-z]{2}(-[a-z]+)+-\d[a-z]?|` +
		`[\d.]+(/\d+)?|[0-9a-f:]+/\d+|(https://)?[\w.-]*\beks\.[\w.-]*amazonaws\.com(\.cn)?(/id/\w+)?)$`)
	// namingKey fits the key of an output that names something, such as cluster_name.
	namingKey = lazily(`(?i)(^|[_-])(name|namespace|cluster|group|role|version|env|environment)s?$`)
	// plainWords fits a name that a person made up, such as payments-prod-2.
	plainWords = lazily(`^[a-z]+([ _:./-]([a-z]+|\d{1,4}))*$`)
)

// shortestUnnamedSecret is the length below which a string is taken for a secret only if its key says so.
const shortestUnnamedSecret = 8

// NoteRemoteState records what terraform_remote_state has read. Terraform drops the marks of the other state's outputs,
// so any of them may be sensitive. One is taken to be, unless it is plainly the name of something.
func (m *Marks) NoteRemoteState(state val.Value) {
	m.noteRemote(state.Get("outputs"), "", false)
	m.noteRemote(state.Get("defaults"), "", false)
	for _, key := range state.Get("config").Keys() {
		if credentialField.MatchString(key) {
			m.noteRemote(state.Get("config", key), key, true)
		}
	}
}

func (m *Marks) noteRemote(value val.Value, key string, isCredential bool) {
	for _, item := range value.Items() {
		m.noteRemote(item, key, isCredential)
	}
	if _, isObject := value.Data.(map[string]any); isObject {
		for _, inner := range value.Keys() {
			m.noteRemote(value.Get(inner), inner, isCredential || credentialField.MatchString(inner))
		}
	}
	text := value.Text()
	isName := namingKey().MatchString(key) && plainWords().MatchString(text)
	switch {
	case text == "" || isName || strings.HasPrefix(text, "arn:"):
	case isCredential:
		m.Sensitive, m.unmarked = append(m.Sensitive, text), append(m.unmarked, text)
	case len(text) < shortestUnnamedSecret || identifier().MatchString(text) || vocabulary.MatchString(text):
	case plainWords().MatchString(text) || namingKey().MatchString(key):
		// Rules print it only where a resource has it as a name. A policy could print it from anywhere.
		m.Sensitive = append(m.Sensitive, text)
	default:
		m.Sensitive, m.unmarked = append(m.Sensitive, text), append(m.unmarked, text)
	}
}

// HoldsUnmarked reports whether a text is, or was built from, a secret that the plan does not mark.
func (m *Marks) HoldsUnmarked(text string) bool {
	for _, secret := range m.unmarked {
		if text == secret || len(secret) >= shortestUnnamedSecret && strings.Contains(text, secret) {
			return true
		}
	}
	return false
}
