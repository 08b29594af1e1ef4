package redact

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Line returns a line of source as it may be shown, or "" if it may not.
func (r *Redactor) Line(line string) string {
	const longest = 200
	if line = withoutComment(line); len(line) > longest || r.Text(line) != line || mayHoldSecret.MatchString(line) {
		return ""
	}
	return line
}

// HidesLine reports whether some whole lines of source, with their comments, may not be shown.
func (r *Redactor) HidesLine(lines string) bool {
	return r.Text(lines) != lines || mayHoldSecret.MatchString(lines)
}

// mayHoldSecret fits a line with a credential that no plan need know of.
var mayHoldSecret = regexp.MustCompile(strings.Join([]string{
	`sensitive\(`,
	credentialName + `\w*"?\s*[=:]\s*("[^$]|<<)`,                           // an argument
	`[\s"]-[\w-]*` + credentialName + `[\w-]*(=[^$]|"\s*,\s*"[^$]| [^$-])`, // a flag of a command
	`://[^/\s"]+:[^/\s"]+@`,
	`(?i:bearer) \w`,
}, "|"))

// withoutComment cuts a line's comment, which can say anything.
func withoutComment(line string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(line), "", hcl.InitialPos) // one line of a block need not be valid alone
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			return strings.TrimRight(line[:token.Range.Start.Byte], " \t")
		}
	}
	return line
}
