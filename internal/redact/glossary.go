package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// shortestWithinAWord is the length from which a secret is replaced wherever it stands. A shorter one must be a word.
const shortestWithinAWord = 12

// glossary puts aliases in place of secrets, in one pass over a text. Its cost does not grow with their number, which
// is large in a run with many states.
type glossary struct {
	aliases map[string]string
	// lengths lists those of the secrets that begin with each byte. The longest goes first, so that no secret leaves a
	// part of another standing.
	lengths [256][]int
}

// newGlossary leaves the public texts as they are: an alias within one would give away what it stands for.
func newGlossary(aliases map[string]string, public []string) *glossary {
	maps.DeleteFunc(aliases, func(secret, _ string) bool { return punctuation.MatchString(secret) })
	plain, kept := glossaryOf(aliases), maps.Clone(aliases)
	for _, text := range public {
		if plain.replace(text) != text {
			kept[text] = text
		}
	}
	return glossaryOf(kept)
}

var (
	// punctuation fits a value such as the path "/", which tells nothing and is in every ARN.
	punctuation  = regexp.MustCompile(`^[[:punct:]\s]*$`)
	leadingAlias = regexp.MustCompile(`^\(sensitive(-\d+)?\)`)
)

func glossaryOf(aliases map[string]string) *glossary {
	g := &glossary{aliases: aliases}
	for text := range aliases {
		lengths := g.lengths[text[0]]
		if at, isListed := slices.BinarySearchFunc(lengths, len(text), func(a, b int) int { return b - a }); !isListed {
			g.lengths[text[0]] = slices.Insert(lengths, at, len(text))
		}
	}
	return g
}

func (g *glossary) replace(text string) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		shown, length := g.next(text, at)
		out.WriteString(shown)
		at += length
	}
	return out.String()
}

// next says what to show for the text at a position, and how many of its bytes that stands for.
func (g *glossary) next(text string, at int) (shown string, length int) {
	if text[at] == '(' { // a secret such as "1" is not looked for within an alias
		if alias := leadingAlias.FindString(text[at:]); alias != "" {
			return alias, len(alias)
		}
	}
	for _, length := range g.lengths[text[at]] {
		end := at + length
		if end > len(text) || length < shortestWithinAWord && (cutsAWord(text, at) || cutsAWord(text, end)) {
			continue
		}
		if alias, isSecret := g.aliases[text[at:end]]; isSecret {
			return alias, length
		}
	}
	return text[at : at+1], 1
}

func cutsAWord(text string, at int) bool {
	return at > 0 && at < len(text) && isInWord(text[at-1]) && isInWord(text[at])
}

func isInWord(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
