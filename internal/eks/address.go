package eks

// AddressParts is an address taken apart, so that no rule has to. The type and mode stand beside it.
type AddressParts struct {
	// ModuleCalls leads from the root module to the resource.
	ModuleCalls []ModuleCall `json:"module_calls"`
	// BlockName is the name of the resource's block, and empty where no resource stands behind the fact.
	BlockName AddressPart `json:"block_name"`
	// InstanceKey is the key as the address spells it: [0], ["ops"] or nothing.
	InstanceKey AddressPart `json:"instance_key"`
}

// ModuleCall is one instance of a module block.
type ModuleCall struct {
	Name        AddressPart `json:"name"`
	InstanceKey AddressPart `json:"instance_key"`
}

// AddressPart is a piece of an address. Like the whole, it is never sensitive, even if a secret reads the same.
type AddressPart string
