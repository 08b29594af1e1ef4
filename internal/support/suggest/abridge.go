package suggest

import (
	"fmt"
	"strings"
)

// Abridged joins the first few names, and counts the rest.
func Abridged(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
