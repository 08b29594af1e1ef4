package log

import (
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/tf/op"
)

// operationWords fit the ways in which a provider says what it was doing. The first that fits counts: an update may
// well call an API named Create.
var operationWords = []*regexp.Regexp{
	regexp.MustCompile(`(?i)^(?:error )?(creating|updating|modifying|deleting|reading)\b`),
	regexp.MustCompile(`(?i)\bwaiting for [^:(]*\([^)]*\)[\w ]*? (creat|updat|delet)(?:e|ed|ion)\b`),
	regexp.MustCompile(`(?i)\b(?:error|failed to) (creat|updat|delet)(?:e|ing)\b`),
	regexp.MustCompile(`\b(?:operation error [\w ]+: |when calling the )(Create|Update|Delete|Describe)`),
}

var operations = map[string]op.Action{
	"cre": op.Create, "upd": op.Update, "mod": op.Update, "del": op.Delete, "rea": op.Read, "des": op.Read,
}

// OperationOf says what an error interrupted: a create, an update, a delete or a read. It is empty if the text does not
// tell.
func OperationOf(summary string) op.Action {
	for _, words := range operationWords {
		if match := words.FindStringSubmatch(summary); match != nil {
			return operations[strings.ToLower(match[1][:3])]
		}
	}
	return ""
}
