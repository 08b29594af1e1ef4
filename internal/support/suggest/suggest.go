// Package suggest finds the name that a user most likely meant.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that is fewest edits away from the name. There must be a choice.
func Nearest(name string, choices []string) string {
	name = strings.ToLower(name[:min(len(name), 100)])
	return slices.MinFunc(choices, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
}
