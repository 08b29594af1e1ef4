package eks

// Request is a create or an update that a provider will send, as the constraints see it. It is no part of input.eks,
// so that a constraint can read any attribute without adding to what is public.
type Request struct {
	*Described
	// Cluster is the position in the model of the cluster that it concerns, or -1.
	Cluster int
	// Date is the day on which it was planned, such as 2026-03-23, or empty.
	Date string
	// Account is empty unless the plan proves it.
	Partition, Account, Region string
	// Derived lists the attributes that the plan leaves unknown, in whole or in part.
	Derived []string
}

// Described is a resource that is there after the apply, with the attributes that some constraint names.
type Described struct {
	Resource
	// Real is judged. Shown has every sensitive part unknown, and is the same as Real unless HasSecret is true.
	Real, Shown Values
	HasSecret   bool
	// Links holds the objects in sight that an attribute names, by its path.
	Links map[string][]*Described
	// NamedBy holds, by their type, objects that name this one. They have no links of their own.
	NamedBy map[string][]*Described
}

// Values holds attributes by their names. One that is not set is left out, and what is unknown is a text that says so.
type Values struct {
	// Before is nil unless the object is updated.
	Before, After map[string]any
}
