package redact

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Masked stands in for a secret.
const Masked = "(sensitive)"

// List stands in for a list of the parts of a sensitive document. It shows only whether there are any.
func List(parts []string) []string {
	if len(parts) == 0 {
		return nil
	}
	return []string{Masked}
}

// eksToken fits a bearer token for EKS, which older plans do not mark and a log cannot.
var eksToken = regexp.MustCompile(`k8s-aws-v1\.[\w-]+`)

// Text takes every secret out of a text that eksgate did not write, such as an error or a policy's message.
func (r *Redactor) Text(text string) string {
	text = principalInText.ReplaceAllStringFunc(text, func(principal string) string {
		if r.hidesPrincipal(principal) {
			return Masked
		}
		return principal
	})
	m := r.masker()
	text = m.maskShortened(m.long.Replace(text))
	return eksToken.ReplaceAllString(m.short.ReplaceAllString(text, Masked), Masked)
}

var principalInText = regexp.MustCompile(`(arn:[\w-]+:iam::\d+:)?(role|user)/[\w+=,.@/-]*\w`)

type masker struct {
	spellings []string
	long      *strings.Replacer
	// short fits the secrets that are masked as whole words only: they would be found inside too many others.
	short *regexp.Regexp
}

func newMasker(secrets []string) *masker {
	m, short := &masker{}, []string{`\z.`} // which fits nothing
	for _, secret := range withFields(secrets) {
		if len(secret) < 4 {
			short = append(short, regexp.QuoteMeta(strings.ToValidUTF8(secret, "")))
		} else {
			m.spellings = append(m.spellings, spellings(secret)...)
		}
	}
	// The longest goes first, so that no secret leaves a part of another standing.
	slices.SortFunc(m.spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range m.spellings {
		pairs = append(pairs, spelling, Masked)
	}
	m.long, m.short = strings.NewReplacer(pairs...), regexp.MustCompile(`\b(`+strings.Join(short, "|")+`)\b`)
	return m
}

// shortestPart is the length from which a piece of a secret is masked.
const shortestPart = 6

// ellipsis is what OPA, Terraform and AWS put where they cut a long value.
var ellipsis = regexp.MustCompile(`\.\.\.|…`)

// maskShortened masks the start of a secret before an ellipsis, and the end of one after it.
func (m *masker) maskShortened(text string) string {
	parts := ellipsis.Split(text, -1)
	if len(parts) == 1 {
		return text
	}
	for _, spelling := range m.spellings {
		for i := range parts[1:] {
			if n := overlap(parts[i], spelling); n > 0 {
				parts[i] = parts[i][:len(parts[i])-n] + Masked
			}
			if n := overlap(spelling, parts[i+1]); n > 0 {
				parts[i+1] = Masked + parts[i+1][n:]
			}
		}
	}
	return strings.Join(parts, "...")
}

// overlap returns the length of the longest text that ends the first and starts the second, or 0 if that is short.
func overlap(first, second string) int {
	for n := min(len(first), len(second)); n >= shortestPart; n-- {
		if strings.HasSuffix(first, second[:n]) {
			return n
		}
	}
	return 0
}

// spellings lists a secret as it is, as JSON, Rego and HCL quote it, and line by line, as a heredoc holds it.
func spellings(secret string) []string {
	quoted, _ := json.Marshal(secret) // a string always can be
	inHCL := hclwrite.TokensForValue(cty.StringVal(secret)).Bytes()
	all := []string{secret, strings.Join(strings.Fields(secret), " ")}
	for _, literal := range []string{string(quoted), strconv.Quote(secret), string(inHCL)} {
		all = append(all, literal[1:len(literal)-1])
	}
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if len(line) >= 16 {
			all = append(all, line)
		}
	}
	return slices.DeleteFunc(slices.Compact(all), func(spelling string) bool { return len(spelling) < 4 })
}

// credentialName fits the name of a field, flag or variable that holds a credential.
const credentialName = `(?i:token|passw(or)?d|pwd|secret|credential|(private|client|access|api)[_-]?key)`

var credentialField = regexp.MustCompile(credentialName)

// withFields adds the fields of the secrets that are JSON, as a Secrets Manager value is. Short ones, such as
// a port or "true", are left unless their name marks them: they would be masked wherever they stand.
func withFields(secrets []string) []string {
	all := slices.Clone(secrets)
	var collect func(name string, value any)
	collect = func(name string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				collect(name, field)
			}
		case []any:
			for _, item := range value {
				collect(name, item)
			}
		case string:
			isCredential := value != "" && credentialField.MatchString(name)
			if len(value) >= 8 || isCredential {
				all = append(all, value)
			}
		}
	}
	for _, secret := range secrets {
		var document any
		if json.Unmarshal([]byte(secret), &document) == nil {
			collect("", document)
		}
	}
	return all
}
