package diagnosis

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/tf/log"
)

var (
	// object fits the AWS provider's words for what it was working on, such as "IAM Role (ops)".
	object = regexp.MustCompile(
		`(?i:creating|updating|deleting|reading|putting|attaching|waiting for) ([A-Z][\w -]{1,60} \([^()\s]{1,200}\))`)
	kubernetesObject = regexp.MustCompile(`\b([a-z][a-z0-9.]+ "[\w.:-]{1,253}") (?:already exists|not found|is )`)

	caller       = regexp.MustCompile(`\b(arn:aws[\w-]*:(?:sts|iam)::[^:\s]*:(\S+?))\\?"? is not authorized`)
	deniedAction = regexp.MustCompile(`not authorized to perform:? ([\w-]+:\w+)`)
	deniedOn     = regexp.MustCompile(
		`not authorized to perform:? \S+ on (?:resource:? )?` +
			`((?:role |policy |user |instance profile )?[^\s"\\,]*[^\s"\\,.:])`)
	apiCall = regexp.MustCompile(`.*(?:operation error [\w ]+: |when calling the )(\w+)`)
)

// particulars returns what any entry's sentences may name. Each is a name or an ID, and never a value.
func particulars(text string, failure log.Diagnostic) map[string]string {
	found := func(pattern *regexp.Regexp) string {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[len(match)-1]
		}
		return ""
	}
	parts := map[string]string{
		"object":  cmp.Or(found(object), found(kubernetesObject), failure.Address, "the object"),
		"address": cmp.Or(failure.Address, "ADDRESS"),
		"who":     cmp.Or(principalOf(found(caller)), "the caller"),
		"action":  cmp.Or(found(deniedAction), found(apiCall), "an action"),
		"on":      "",
	}
	if resource := found(deniedOn); resource != "" {
		parts["on"] = " on " + resource
	}
	return parts
}

// principalOf names the role of a session, since that is what has the policies.
func principalOf(resource string) string {
	if session, ok := strings.CutPrefix(resource, "assumed-role/"); ok {
		role, _, _ := strings.Cut(session, "/")
		return "role/" + role
	}
	return resource
}
