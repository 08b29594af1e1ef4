package redact

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// shortestWithinAWord is the length from which a secret is replaced wherever it stands. A shorter one must be a word.
const shortestWithinAWord = 12

// glossary puts aliases in place of secrets, in one pass over a text.
type glossary struct {
	aliases map[string]string
	pattern *regexp.Regexp
}

// newGlossary leaves the public texts as they are: an alias within one would give away what it stands for.
func newGlossary(aliases map[string]string, public []string) *glossary {
	maps.DeleteFunc(aliases, func(secret, _ string) bool { return punctuation.MatchString(secret) })
	plain := &glossary{aliases, patternOf(aliases)}
	kept := maps.Clone(aliases)
	for _, text := range public {
		if plain.replace(text) != text {
			kept[text] = text
		}
	}
	return &glossary{kept, patternOf(kept)}
}

var (
	// punctuation fits a value such as the path "/", which tells nothing and is in every ARN.
	punctuation = regexp.MustCompile(`^[[:punct:]\s]*$`)
	startsAWord = regexp.MustCompile(`^\w`)
	endsAWord   = regexp.MustCompile(`\w$`)
)

func patternOf(aliases map[string]string) *regexp.Regexp {
	// The longest goes first, so that no secret leaves a part of another standing.
	texts := slices.SortedFunc(maps.Keys(aliases), func(a, b string) int { return len(b) - len(a) })
	choices := []string{`\(sensitive(-\d+)?\)`} // a secret such as "1" is not looked for within an alias
	for _, text := range texts {
		choice := regexp.QuoteMeta(strings.ToValidUTF8(text, ""))
		if len(text) < shortestWithinAWord && startsAWord.MatchString(text) {
			choice = `\b` + choice
		}
		if len(text) < shortestWithinAWord && endsAWord.MatchString(text) {
			choice += `\b`
		}
		choices = append(choices, choice)
	}
	return regexp.MustCompile(strings.Join(choices, "|"))
}

func (g *glossary) replace(text string) string {
	return g.pattern.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(g.aliases[found], found) })
}
