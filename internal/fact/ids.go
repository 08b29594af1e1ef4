package fact

import "strings"

// IDs is what an argument names, such as subnets.
type IDs struct {
	List []string
	// Partial is true when it may name others too.
	Partial bool
}

// IsStandIn reports whether an ID is that of something which the apply has yet to make.
func IsStandIn(id string) bool { return strings.HasPrefix(id, "(") }
