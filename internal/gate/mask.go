package gate

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const masked = "(sensitive)"

// eksToken fits a bearer token for EKS, which older plans do not mark and a log cannot.
var eksToken = regexp.MustCompile(`k8s-aws-v1\.[\w-]+`)

// masker returns a function that takes the secrets of every plan out of a text.
func (r *run) masker() func(string) string {
	prepare := sync.OnceValue(func() *secretSet {
		var secrets []string
		for _, u := range r.units {
			secrets = append(secrets, u.secrets...)
		}
		return newSecretSet(secrets)
	})
	return func(text string) string { return prepare().mask(text) }
}

// secretSet holds every spelling of a run's secrets, ready to be searched for.
type secretSet struct {
	spellings []string
	long      *strings.Replacer
	// short fits the secrets that are masked as whole words only: they would be found inside too many others.
	short *regexp.Regexp
}

func newSecretSet(secrets []string) *secretSet {
	s := &secretSet{}
	var short []string
	for _, secret := range withFields(secrets) {
		if len(secret) < 4 {
			short = append(short, regexp.QuoteMeta(strings.ToValidUTF8(secret, "")))
		} else {
			s.spellings = append(s.spellings, spellings(secret)...)
		}
	}
	// The longest goes first, so that no secret leaves a part of another standing.
	slices.SortFunc(s.spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range s.spellings {
		pairs = append(pairs, spelling, masked)
	}
	s.long, s.short = strings.NewReplacer(pairs...), regexp.MustCompile(`\b(`+strings.Join(append(short, `\z.`), "|")+`)\b`)
	return s
}

func (s *secretSet) mask(text string) string {
	text = s.maskShortened(s.long.Replace(text))
	return eksToken.ReplaceAllString(s.short.ReplaceAllString(text, masked), masked)
}

// shortestPart is the length from which a piece of a secret is masked.
const shortestPart = 6

// ellipsis is what OPA, Terraform and AWS put where they cut a long value.
var ellipsis = regexp.MustCompile(`\.\.\.|…`)

// maskShortened masks the start of a secret before an ellipsis, and the end of one after it.
func (s *secretSet) maskShortened(text string) string {
	parts := ellipsis.Split(text, -1)
	for i := range len(parts) - 1 {
		for _, spelling := range s.spellings {
			if n := overlap(parts[i], spelling); n > 0 {
				parts[i] = parts[i][:len(parts[i])-n] + masked
			}
			if n := overlap(spelling, parts[i+1]); n > 0 {
				parts[i+1] = masked + parts[i+1][n:]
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

// spellings lists a secret as it is, as Rego and JSON quote it, and line by line, as a heredoc holds it.
func spellings(secret string) []string {
	quoted, _ := json.Marshal(secret) // a string always can be
	all := []string{secret, string(quoted[1 : len(quoted)-1]), strings.Trim(strconv.Quote(secret), `"`), strings.Join(strings.Fields(secret), " ")}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= 16 {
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
			if len(value) >= 8 || value != "" && credentialField.MatchString(name) {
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
