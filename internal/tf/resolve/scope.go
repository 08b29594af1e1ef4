package resolve

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// scope is one instance of a module.
type scope struct {
	address   string
	calls     []addr.Call
	parent    *scope
	children  []*scope // those that are populated: with resources in or below them
	populated bool
	call      *tfjson.ModuleCall   // empty for the root, and for a module that was removed
	config    *tfjson.ConfigModule // empty for a module that was removed
	instances map[string][]*planparse.Resource
	blocks    map[string]*tfjson.ConfigResource
	// byAddress holds the instances again, by block and key.
	byAddress map[string]*planparse.Resource
	reach     *reach
	// postponed is one of its data sources that are not read until the apply.
	postponed *planparse.Resource
	// pending remembers what pendingAt found, by block.
	pending map[string]*planparse.Resource
}

func (r *Resolver) scope(address string) *scope {
	if s := r.scopes[address]; s != nil {
		return s
	}
	s := &scope{
		address: address, call: &tfjson.ModuleCall{}, config: r.plan.Config.RootModule,
		instances: map[string][]*planparse.Resource{}, byAddress: map[string]*planparse.Resource{},
		pending: map[string]*planparse.Resource{},
	}
	r.scopes[address] = s
	s.calls, _ = addr.CutModule(address)
	if len(s.calls) > 0 {
		s.parent, s.config = r.scope(addr.ModuleAddress(s.calls[:len(s.calls)-1])), &tfjson.ConfigModule{}
		if call := s.parent.config.ModuleCalls[s.last().Name]; call != nil && call.Module != nil {
			s.call, s.config = call, call.Module
		}
	}
	return s
}

func (s *scope) add(resource *planparse.Resource) {
	s.instances[resource.Block()] = append(s.instances[resource.Block()], resource)
	s.byAddress[resource.Block()+resource.Key] = resource
	if s.postponed == nil && resource.Action == op.Read {
		s.postponed = resource
	}
	for ; s.parent != nil && !s.populated; s = s.parent {
		s.populated, s.parent.children = true, append(s.parent.children, s)
	}
}

func (s *scope) last() addr.Call { return s.calls[len(s.calls)-1] }

func (s *scope) declared(block string) *tfjson.ConfigResource {
	if s.blocks == nil {
		s.blocks = make(map[string]*tfjson.ConfigResource, len(s.config.Resources))
		for _, resource := range s.config.Resources {
			if resource != nil {
				s.blocks[resource.Address] = resource
			}
		}
	}
	return s.blocks[block]
}

// called returns the instances of a module call: the one with the key, or all of them.
func (r *Resolver) called(s *scope, name, key string) []*scope {
	call := s.config.ModuleCalls[name]
	if isSingle := call != nil && call.CountExpression == nil && call.ForEachExpression == nil; isSingle || key != "" {
		return []*scope{r.scope(addr.Join(s.address, "module", name, key))}
	}
	return slices.DeleteFunc(slices.Clone(s.children), func(child *scope) bool { return child.last().Name != name })
}

// within returns every resource in a module instance and below it.
func (s *scope) within() []*planparse.Resource {
	var resources []*planparse.Resource
	for _, block := range slices.Sorted(maps.Keys(s.instances)) {
		resources = append(resources, s.instances[block]...)
	}
	for _, child := range s.children {
		resources = append(resources, child.within()...)
	}
	return resources
}
