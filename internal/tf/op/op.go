// Package op names what a plan can do to an object. The parser and the model share it.
package op

// Action is what a plan does to one object.
type Action string

// The actions. Unrecognized stands for one that a later Terraform has added.
const (
	None         Action = "none"
	Create       Action = "create"
	Read         Action = "read"
	Update       Action = "update"
	Replace      Action = "replace"
	Delete       Action = "delete"
	Forget       Action = "forget"
	Unrecognized Action = "unknown"
)

// Adds reports whether the action makes a new object.
func (a Action) Adds() bool { return a == Create || a == Replace }

// Removes reports whether the action destroys the object that was there.
func (a Action) Removes() bool { return a == Delete || a == Replace }
