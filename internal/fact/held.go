package fact

import (
	"cmp"
	"maps"
	"slices"
)

// Held lists the objects that a plan or a state holds today, whatever their type.
type Held struct {
	Objects []HeldObject
	// Serial counts the writes of a state, if it says so.
	Serial uint64
}

// HeldObject is one resource's object.
type HeldObject struct {
	Address string
	// MovedFrom is the address that the state has for it, if the plan gives it another.
	MovedFrom string
	// Identity is equal wherever the same object is held. Unless it is Unique, other objects may have it too.
	Identity uint64
	Unique   bool
	// LookedUp is true for a data source, and Imported for an object that the plan takes over.
	LookedUp, Imported bool
}

// Root is a plan or a state of one root module.
type Root struct {
	*Inventory
	Held
}

// Current returns what the states add to the plans. One is left out whole if a plan or a later state is of the same
// root, since an old state also has objects that are long gone. The others lose the objects that a plan holds.
func Current(plans, states []Root) []*Inventory {
	seen, planned := holders{}, map[uint64]bool{}
	for i := range plans {
		seen.add(&plans[i])
		for _, object := range plans[i].Objects {
			planned[object.Identity] = planned[object.Identity] || object.Unique && !object.LookedUp
		}
	}
	states = slices.SortedStableFunc(slices.Values(states), func(a, b Root) int {
		return cmp.Compare(b.Serial, a.Serial)
	})
	var current []*Inventory
	for i, state := range states {
		if seen.haveRootOf(state) {
			continue
		}
		seen.add(&states[i])
		overruled := map[string]bool{}
		for _, object := range state.Objects {
			if planned[object.Identity] {
				overruled[object.Address] = true
			}
		}
		state.drop(overruled)
		current = append(current, state.Inventory)
	}
	return NewRun(current)
}

// slot is an object at an address.
type slot struct {
	address  string
	identity uint64
}

// holders finds the roots that have an object at an address.
type holders map[slot][]*Root

// maxHolders keeps the search in step with the run. An object that so many different roots have tells none apart.
const maxHolders = 4

func (all holders) add(root *Root) {
	for _, object := range root.telling() {
		for _, address := range []string{object.Address, object.MovedFrom} {
			if key := (slot{address, object.Identity}); address != "" && len(all[key]) < maxHolders {
				all[key] = append(all[key], root)
			}
		}
	}
}

func (all holders) haveRootOf(state Root) bool {
	others := map[*Root]bool{}
	for _, object := range state.telling() {
		for _, other := range all[slot{object.Address, object.Identity}] {
			others[other] = true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(others)), state.isOfSameRoot)
}

// managed lists the objects that the root's state manages.
func (h Held) managed() []HeldObject {
	return Only(h.Objects, func(o HeldObject) bool { return !o.LookedUp && !o.Imported })
}

// telling lists the objects by which the root is best recognised.
func (h Held) telling() []HeldObject {
	if unique := Only(h.managed(), func(o HeldObject) bool { return o.Unique }); len(unique) > 0 {
		return unique
	}
	return h.Objects
}

// isOfSameRoot compares what two roots hold at the same addresses. Two environments made from one configuration differ
// at most of them, two roots that share an object differ in their addresses, and two ages of one root in neither.
func (h Held) isOfSameRoot(other *Root) bool {
	own := map[string]HeldObject{}
	for _, object := range h.Objects {
		own[object.Address] = object
	}
	same, different, isProven := 0, 0, false
	for _, theirs := range other.Objects {
		ours, isHeld := own[theirs.MovedFrom]
		if !isHeld {
			ours, isHeld = own[theirs.Address]
		}
		switch {
		case !isHeld || theirs.Imported:
		case ours.Identity != theirs.Identity && ours.Unique:
			different++
		case ours.Identity == theirs.Identity && !ours.LookedUp:
			same, isProven = same+1, isProven || ours.Unique
		}
	}
	sizes := []int{len(h.managed()), len(other.managed())}
	if isProven {
		return same > different && 2*same > slices.Min(sizes)
	}
	return different == 0 && 2*same > slices.Max(sizes)
}

// drop takes out what the resources at some addresses say about objects.
func (inv *Inventory) drop(addresses map[string]bool) {
	for ; inv != nil && len(addresses) > 0; inv = inv.Cautious {
		for factType, facts := range inv.facts {
			inv.facts[factType] = facts.without(addresses)
		}
	}
}

func (l list[T]) without(addresses map[string]bool) anyList {
	return slices.DeleteFunc(l, func(found T) bool {
		change, isChange := any(&found).(sided)
		if !isChange {
			return false
		}
		from, _ := change.Sides()
		return addresses[from.Address]
	})
}
