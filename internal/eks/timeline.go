package eks

// ApplyStep is one step of a plan's apply.
type ApplyStep struct {
	// Address is empty for a wait.
	Address   string    `json:"address"`
	Operation Operation `json:"operation"`
	// WaitsFor holds the positions of earlier steps that surely end before it starts. Theirs do too.
	WaitsFor []int `json:"waits_for"`
}

// Operation is what a step does: make, destroy, destroy-deposed or wait.
type Operation string

// Wait is a step that does nothing. It stands between many steps that all wait for the same many others.
const Wait Operation = "wait"
