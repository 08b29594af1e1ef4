package bundle

import (
	"regexp"
	"strings"
)

var (
	// userInReference is greedy, since people paste a password with its / and @ unescaped.
	userInReference = regexp.MustCompile(`^(?:git::)?(?:[\w+]+://)?(?:([^/:]*:[^/].*|[^/:]+:?)@)?`)
	userInURL       = regexp.MustCompile(`://[^/\s]*@`)
	pinInReference  = regexp.MustCompile(`@\w+:[0-9a-fA-F]*$`)
	refInQuery      = regexp.MustCompile(`(?:^|&)(ref=[^&]*)`)
)

// userOf returns what a reference has before its host: a token, or a name and a password.
func userOf(reference string) string {
	place, _, _ := strings.Cut(pinInReference.ReplaceAllString(reference, ""), "?ref=")
	if user := userInReference.FindStringSubmatch(place)[1]; user != "git" { // the name that every SSH address has
		return user
	}
	return ""
}

// shown spells a reference without credentials, which may stand before the host or in the query.
func shown(reference string) string {
	if user := userOf(reference); user != "" {
		reference = strings.Replace(reference, user+"@", "", 1)
	}
	place, query, _ := strings.Cut(reference, "?")
	if ref := refInQuery.FindStringSubmatch(query); ref != nil {
		return place + "?" + ref[1]
	}
	return place
}

// withoutCredentials takes a reference's credentials out of a message, also as Git respells them.
func withoutCredentials(message, reference string) string {
	user := userOf(reference)
	if user == "" {
		return message
	}
	message = strings.ReplaceAll(message, user+"@", "")
	if _, rest, hasAt := strings.Cut(user, "@"); hasAt { // Git takes the rest for a part of the host
		message = strings.ReplaceAll(message, rest+"@", "")
	}
	return userInURL.ReplaceAllString(message, "://")
}
