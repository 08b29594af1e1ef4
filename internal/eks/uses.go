package eks

// LostDependency is something that the apply deletes, replaces or disables while a part of the cluster still needs it.
type LostDependency struct {
	// Kind is such as "subnet" or "launch template". Name is its ID, name or ARN.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Resource is the change that takes it away. An update disables it.
	Resource
	Users []DependencyUser `json:"users"`
}

// DependencyUser is something that names a lost dependency.
type DependencyUser struct {
	// Kind and Name are empty for a mere part of something, such as a policy's attachment.
	Kind string `json:"kind"`
	Name string `json:"name"`
	Resource
	Attribute string `json:"attribute"`
	// Stays is false when the apply has it let go, but only after the dependency is destroyed.
	Stays bool `json:"stays"`
	// NameIsReused is true when a new object takes the dependency's name.
	NameIsReused bool `json:"name_is_reused"`
	// Through leads from the user to the cluster, such as from a launch template to its node group.
	Through []Resource `json:"through"`
}
