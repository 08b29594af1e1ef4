// Package reserved knows the Kubernetes usernames and groups that EKS refuses in an access entry.
package reserved

import (
	"slices"
	"strings"
)

// Prefixes begin the usernames and groups that an entry cannot have.
var Prefixes = []string{"system:", "eks:", "aws:", "amazon:", "iam:"}

// Prefix returns the reserved prefix that a name begins with, or "".
func Prefix(name string) string {
	if i := slices.IndexFunc(Prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }); i >= 0 {
		return Prefixes[i]
	}
	return ""
}

// Group reports whether EKS refuses a group.
func Group(name string) bool { return Prefix(name) != "" }

// AllowedGroups returns the groups that an entry can have.
func AllowedGroups(groups []string) []string { return slices.DeleteFunc(slices.Clone(groups), Group) }

// UsernameFault says why EKS refuses a username, or returns "".
func UsernameFault(name string) string {
	if prefix := Prefix(name); prefix != "" {
		return "begins with the reserved prefix " + prefix
	}
	if BareSession(name) {
		return "has no colon before the session's name"
	}
	return ""
}

// BareSession reports whether a username has no colon before the session's name, which the caller chooses.
func BareSession(name string) bool {
	fixed, _, hasSession := strings.Cut(name, "{{SessionName") // also {{SessionNameRaw}}
	return hasSession && !strings.Contains(fixed, ":")
}
