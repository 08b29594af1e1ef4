// Package inert keeps text that others wrote from acting on a terminal or a CI runner.
package inert

import (
	"strconv"
	"strings"
	"unicode"
)

// Text makes text safe as part of one line of a terminal or a CI log. Whoever opens a pull request controls
// the names in its plan, and GitHub's runner obeys "##[" anywhere in a line.
func Text(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return strings.ReplaceAll(safe.String(), "##[", "## [")
}
