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
	prepare := sync.OnceValues(func() (*strings.Replacer, *regexp.Regexp) {
		var long, short []string
		for _, u := range r.units {
			for _, secret := range u.secrets {
				if len(secret) < 4 {
					short = append(short, regexp.QuoteMeta(strings.ToValidUTF8(secret, "")))
				} else {
					long = append(long, spellings(secret)...)
				}
			}
		}
		// The longest goes first, so that no secret leaves a part of another standing.
		slices.SortFunc(long, func(a, b string) int { return len(b) - len(a) })
		var pairs []string
		for _, secret := range long {
			pairs = append(pairs, secret, masked)
		}
		// A short secret is masked as a whole word only: it would be found inside too many others.
		return strings.NewReplacer(pairs...), regexp.MustCompile(`\b(` + strings.Join(append(short, `\z.`), "|") + `)\b`)
	})
	return func(text string) string {
		long, short := prepare()
		return eksToken.ReplaceAllString(short.ReplaceAllString(long.Replace(text), masked), masked)
	}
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
