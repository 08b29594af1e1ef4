// Package wildcard matches the patterns of the config file, where "*" is the only special character.
package wildcard

import (
	"strings"

	"github.com/gobwas/glob"
)

// Match reports whether the whole text fits the pattern, whatever the letter case.
// Brackets are literal, so a resource address is its own pattern.
func Match(pattern, text string) bool {
	quoted := strings.ReplaceAll(glob.QuoteMeta(strings.ToLower(pattern)), `\*`, "*")
	compiled, err := glob.Compile(quoted)
	return err == nil && compiled.Match(strings.ToLower(text))
}
