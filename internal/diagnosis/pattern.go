package diagnosis

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// pattern is a regular expression that is compiled and run only on a text that holds one of its cues. Running every
// pattern on every line of a pod's log would take seconds.
type pattern struct {
	cues     []string
	compiled func() *regexp.Regexp
}

func newPattern(expression string) (pattern, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return pattern{}, err
	}
	return pattern{cuesOf(parsed), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}, nil
}

// fits takes the text as it is, and in lower case.
func (p pattern) fits(text, lower string) bool {
	return slices.ContainsFunc(p.cues, func(cue string) bool { return strings.Contains(lower, cue) }) &&
		p.compiled().MatchString(text)
}

// cuesOf lists texts in lower case, one of which is in every match. The empty text is in anything.
func cuesOf(re *syntax.Regexp) []string {
	shortest := func(cues []string) int {
		return len(slices.MinFunc(cues, func(a, b string) int { return len(a) - len(b) }))
	}
	var parts [][]string
	for _, sub := range re.Sub {
		parts = append(parts, cuesOf(sub))
	}
	switch re.Op {
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.Concat(parts...)
	case syntax.OpConcat:
		return slices.MaxFunc(parts, func(a, b []string) int { return shortest(a) - shortest(b) })
	}
	return []string{""}
}
