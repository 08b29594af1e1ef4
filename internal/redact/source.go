package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Line returns a line of source as it may be shown, or "" if it may not.
func (r *Redactor) Line(line string) string {
	const longest = 200
	line = withoutComment(line)
	if len(line) > longest || r.HidesLine(line) {
		return ""
	}
	return line
}

// HidesLine reports whether some whole lines of source, with their comments, may not be shown.
func (r *Redactor) HidesLine(lines string) bool {
	hides, isKnown := r.hiddenLines.Load(lines)
	if !isKnown {
		hides = r.Text(lines) != lines || mayHoldSecret(lines)
		r.hiddenLines.Store(lines, hides)
	}
	return hides.(bool)
}

// mayHoldSecret finds a credential that no plan need know of. The lines may be code, comments or a heredoc.
func mayHoldSecret(lines string) bool {
	return credentialForm().MatchString(lines) || assignsCredential(lines) ||
		slices.ContainsFunc(longWord.FindAllString(lines, -1), looksRandom)
}

const credentialInSource = `(?:` + credentialName + `|(?i:passphrase|[_-]pass\b))`

var credentialForm = lazily(strings.Join([]string{
	`sensitive\(`,
	`[\s"]-[\w-]*` + credentialInSource + `[\w-]*(=[^$]|"\s*,\s*"[^$]| [^$-])`,   // a flag of a command
	credentialInSource + `\w*"?[\s,+-]*value"?\s*[=:]\s*("[^$]|[^\s"$.]+(\s|$))`, // a name and then its value
	`(^|[\s#/])[\w-]*` + credentialInSource + `:[^\s$]`,
	`(?i:secret_access_key|session_token) +[^\s=$]`, // aws configure set
	`://[^/\s"]+:[^/\s"]+@`,
	`(?i:bearer|authorization\W+(basic|token)) \w`,
	`PRIVATE KEY-----|\b(AKIA|ASIA)[A-Z0-9]{16}\b|\b(gh[pousr]_|github_pat_|glpat-|xox[a-z]-)[\w-]{10}`,
}, "|"))

var (
	// assignment ends where the value starts. A colon with no space behind it is part of an ARN or a subject.
	assignment = lazily(credentialInSource + `[\w-]*(?:\\?["'][ \t]*[=:]|[ \t]*=|[ \t]*:\s)[ \t]*`)
	// notLiteral fits the start of a value that only says where the credential is.
	notLiteral = lazily(`^(?:` + strings.Join([]string{
		`[=>]`, // the rest of an operator
		`[\[({]?[ \t]*(?:\r?\n|$)`,
		`(?:\\?["'])?\$[{(A-Z]`,
		`[\[({!\s]*(?:(?:var|local|data|module|each|self|ephemeral)\.|` +
			`[a-z0-9]+_[a-z0-9_]+\.[\w-]+[.\[]|[a-z0-9]+\([^"])`,
		`(?:null|true|false)\b|\[\]|\{\}`,
	}, "|") + `)`)
)

// assignsCredential finds the name of a credential with a value that is written out, in quotes or not.
func assignsCredential(lines string) bool {
	return slices.ContainsFunc(assignment().FindAllStringIndex(lines, -1), func(at []int) bool {
		return !notLiteral().MatchString(lines[at[1]:])
	})
}

var (
	longWord    = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	mixedDigits = regexp.MustCompile(`(\d+[A-Za-z]+){3}`)
)

// looksRandom tells a generated key from a name or an ID: it has both cases, and digits all through it.
func looksRandom(word string) bool {
	return mixedDigits.MatchString(word) && word != strings.ToLower(word) && word != strings.ToUpper(word)
}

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
