package serving

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/needs"
)

// jobs says whether something does each job that every cluster needs.
func (s *site) jobs() (all []eks.Provision) {
	if len(s.nodes.Addons) == 0 {
		return nil // they are in another state
	}
	for _, c := range needs.All() {
		if c.Without != "" {
			all = append(all, s.job(c))
		}
	}
	return all
}

func (s *site) job(c *needs.Component) eks.Provision {
	p := provision(eks.JobProvision, c, s.Core.Resource)
	p.What = c.Without
	was, is := fact.No, fact.No
	for _, addon := range s.nodes.Addons {
		if !slices.Contains(addon.Provides, c.Addon) {
			continue
		}
		did, does := s.does(addon, c.Addon, false), s.does(addon, c.Addon, true)
		if was, is = max(was, did), max(is, does); did == fact.Yes && does == fact.No {
			p.Shortfalls = append(p.Shortfalls, eks.Shortfall{Resource: addon.Resource, Cause: eks.Uninstalled})
		}
	}
	// What EKS installed may still run, unless the plans show that something else took the job over.
	mayBeBuiltIn := s.Core.Address == "" || s.Core.After.BootstrapsAddons
	if mayBeBuiltIn && len(p.Shortfalls) == 0 {
		was, is = max(was, fact.Maybe), max(is, fact.Maybe)
	}
	// A DaemonSet serves nodes. Fargate does without, and Auto Mode has all of it built in.
	isNeeded := func(g ground) bool { return g.hasNodes() || c.Pods != nil && g.hasCompute() }
	if isNeeded(s.before) && !s.isNew() {
		p.Before = stateOf(was)
	}
	if isNeeded(s.after) {
		p.After = stateOf(is)
	}
	p.Successor = p.After == eks.UnknownNeed
	if mayBeBuiltIn || len(p.Shortfalls) == 0 {
		p.Doubt = "something that no plan shows may do the job"
	}
	return p
}

// does says whether an add-on, a release or a DaemonSet does one of its jobs on a side of the apply.
func (s *site) does(addon eks.Addon, job string, isAfter bool) fact.Answer {
	exists := addon.Before.Exists
	if isAfter {
		exists = addon.After.Exists || exists && addon.Before.Preserve && !s.isNew()
	}
	if !exists {
		return fact.No
	}
	for _, h := range s.installs {
		if i := h.On(isAfter); i != nil && i.Name == addon.Name {
			return i.provides[job]
		}
	}
	provides := needs.OfName(addon.Name).Provides
	isSure := slices.Contains(provides, needs.Job{Job: job})
	return max(fact.Maybe, fact.AnswerOf(isSure))
}
