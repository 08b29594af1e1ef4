package builtin

import (
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/policies"
)

// Failures reads the table of errors that plan-failed explains.
var Failures = sync.OnceValues(func() (failures []any, err error) {
	text, err := fs.ReadFile(policies.FS, "plan/plan-failed/failures.yaml")
	if err == nil {
		err = yaml.Unmarshal(text, &failures)
	}
	return failures, err
})

// KnownFailure returns the first line of a text that the table explains, or "". It finds the errors that
// Terraform never prints, in the events of a pod or the log of the authenticator.
func KnownFailure(text string) (string, error) {
	failures, err := Failures()
	if err != nil {
		return "", err
	}
	const searched = 256 << 10
	text = text[max(0, len(text)-searched):]
	for _, failure := range (val.Value{Data: failures}).Items() {
		pattern, err := regexp.Compile("(?m)" + failure.Get("pattern").Text())
		if err != nil {
			return "", err
		}
		if at := pattern.FindStringIndex(text); at != nil {
			line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at[0]], '\n')+1:], "\n")
			return strings.TrimSpace(line), nil
		}
	}
	return "", nil
}
