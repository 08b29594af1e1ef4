package approval

import (
	"regexp"
	"strings"
)

// ledger finds the approved claim that covers one of the apply.
type ledger struct {
	// exact is keyed by cluster, subject and what. Any alias of a sensitive value counts as any other, as their numbers
	// differ from one run to the next.
	exact map[string][]Claim
	// open holds the claims with a stand-in for a name that was not known yet.
	open []*openClaim
}

type openClaim struct {
	Claim
	pattern *regexp.Regexp
	// takenBy is the one claim that it has turned out to be.
	takenBy string
}

var (
	alias = regexp.MustCompile(`\(sensitive(-\d+)?\)`)
	// standIn fits, in a quoted text, what stands for a name or an account that a plan does not show.
	standIn = regexp.MustCompile(`\\\((new(-\d+)?|unknown|(principal of|issuer of|unnamed,) [^\n]*?)\\\)|:\\\*:`)
)

func keyOf(c Claim) string {
	return alias.ReplaceAllString(c.Cluster+"\n"+c.Subject+"\n"+c.What, "(sensitive)")
}

func newLedger(claims []Claim) *ledger {
	l := &ledger{exact: map[string][]Claim{}}
	for _, c := range claims {
		key := keyOf(c)
		l.exact[key] = append(l.exact[key], c)
		quoted := regexp.QuoteMeta(key)
		pattern := standIn.ReplaceAllStringFunc(quoted, func(text string) string {
			if text[0] == ':' {
				return `:[^:\n]*:`
			}
			return `[^\n]+`
		})
		if pattern == quoted {
			continue
		}
		if compiled, err := regexp.Compile("^" + pattern + "$"); err == nil { // if not, it covers only itself
			l.open = append(l.open, &openClaim{Claim: c, pattern: compiled})
		}
	}
	return l
}

// take returns a claim that is the given one, and that passes. A stand-in can turn out to be one name, and no second.
func (l *ledger) take(now Claim, passes func(Claim) bool) (Claim, bool) {
	key := keyOf(now)
	for _, c := range l.exact[key] {
		if mayBeOnePlace(c.ARN, now.ARN) && passes(c) {
			l.settle(key)
			return c, true
		}
	}
	for _, c := range l.open {
		if (c.takenBy == "" || c.takenBy == key) && c.pattern.MatchString(key) && mayBeOnePlace(c.ARN, now.ARN) &&
			passes(c.Claim) {
			c.takenBy = key
			return c.Claim, true
		}
	}
	return Claim{}, false
}

// settle uses up a stand-in that is still one.
func (l *ledger) settle(key string) {
	if !standIn.MatchString(regexp.QuoteMeta(key)) {
		return
	}
	for _, c := range l.open {
		if c.takenBy == "" && keyOf(c.Claim) == key {
			c.takenBy = key
		}
	}
}

// mayBeOnePlace compares the regions and accounts of two clusters' ARNs, as far as both give them.
func mayBeOnePlace(a, b string) bool {
	x, y := strings.Split(a, ":"), strings.Split(b, ":")
	const region, account = 3, 4
	if len(x) <= account || len(y) <= account {
		return true
	}
	agree := func(i int) bool { return x[i] == y[i] || x[i] == "*" || y[i] == "*" }
	return agree(region) && agree(account)
}
