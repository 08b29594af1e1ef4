package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// write is what the apply asks of the API server for one side of an object.
type write struct {
	// verbs lists the verbs, any one of which may be the one that the provider uses.
	verbs []string
	// runner is the identity that its provider signs in with, if that is known.
	runner string
	// awaited holds the blocks that it waits for. A delete comes before those that it reliedOn.
	awaited  map[string]bool
	reliedOn []string
}

func writeOf(s reading.Side, config *provider.Config, patches bool) *write {
	w := &write{runner: iamarn.Identity(config.Runner.ARN), verbs: []string{"patch", "update"}}
	switch {
	case !s.IsAfter && s.Action == op.Update:
		return nil
	case !s.IsAfter:
		w.reliedOn = s.DependsOn
		if !patches {
			w.verbs = []string{"delete"}
		}
		return w
	case !patches && (s.Action.Adds() || s.Type == "helm_release"):
		w.verbs = []string{"create"}
	}
	w.awaited = s.Reader.Resolver.Awaited(s.Resource)
	return w
}

// checkWrites holds each write against the runners that may make it. One that any of them can make is not refused.
func (t *transition) checkWrites(members []fact.Change[Object], principals []change) {
	runners := slices.DeleteFunc(principals, func(p change) bool { return !p.Runner })
	if !slices.ContainsFunc(runners, t.canBeJudged) {
		return
	}
	for _, member := range members {
		for _, o := range []*Object{member.Before, member.After} {
			if o != nil && o.write != nil && o.kind.Resource != unknown {
				t.checkWrite(member.Resource, o, runners)
			}
		}
	}
}

func (t *transition) checkWrite(resource eks.Resource, o *Object, runners []change) {
	refusals := map[*eks.Principal]eks.RefusedWrite{}
	for _, p := range runners {
		isOwn := o.write.runner == "" || o.write.runner == iamarn.Identity(p.ARN) ||
			slices.Contains(p.RunnerSources, "configured")
		if !isOwn {
			continue
		}
		if !t.canBeJudged(p) {
			if p.After.Level != eks.NoAccess && !onlyReads(p.is) {
				return
			}
			continue
		}
		refusal := t.refusal(p, o)
		if refusal == nil {
			return
		}
		refusal.Resource = resource
		refusals[p.Principal] = *refusal
	}
	for p, refusal := range refusals {
		p.RefusedWrites = append(p.RefusedWrites, refusal)
	}
}

// canBeJudged is false for a runner that may have rights out of sight, and for one that is only meant to plan.
func (t *transition) canBeJudged(p change) bool {
	if p.After.Level == eks.UnknownLevel || p.After.Via == eks.NoRoute || onlyReads(p.is) ||
		p.was.isAdmin() && p.is.isAdmin() {
		return false
	}
	if t.after.surveyed || t.cluster.Action == op.Create {
		return true
	}
	mayBeCreator := t.cluster.After.HiddenAdmin && p.After.Via == eks.ViaAWSAuth
	return !mayBeCreator && !slices.ContainsFunc(p.is.subjects, func(one subject) bool {
		return one.kind == rbacv1.GroupKind && one.name != masters &&
			len(t.after.bound[one])+len(t.before.bound[one]) == 0
	})
}

func onlyReads(h holder) bool {
	return len(h.rights) > 0 && !slices.ContainsFunc(h.rights, func(right held) bool {
		return right.Rules.Partial || slices.ContainsFunc(right.Rules.Rules, func(rule rbacv1.PolicyRule) bool {
			return slices.ContainsFunc(rule.Verbs, func(verb string) bool {
				return verb != "get" && verb != "list" && verb != "watch"
			})
		})
	})
}

// refusal compares the runner's rights on both sides. Where they differ, the order of the apply decides.
func (t *transition) refusal(p change, o *Object) *eks.RefusedWrite {
	late, granted := t.attempt(p.is, o)
	if p.Before.Via == eks.NoRoute || t.cluster.Action.Adds() {
		return late
	}
	early, withdrawn := t.attempt(p.was, o)
	switch {
	case (early == nil) == (late == nil):
		return late
	case early != nil:
		for _, right := range granted {
			early.Grant = enabler(p, right)
			if early.Grant == "" || o.write.awaited[addr.WithoutKeys(early.Grant)] {
				return nil
			}
		}
		early.Races = true
		return only(early, early.Grant != "")
	}
	for _, right := range withdrawn {
		late.Grant = right.Address
		if slices.Contains(o.write.reliedOn, addr.WithoutKeys(late.Grant)) {
			return nil
		}
	}
	late.Races = !o.write.awaited[addr.WithoutKeys(late.Grant)]
	return only(late, late.Grant != "")
}

func only[T any](value *T, condition bool) *T {
	if condition {
		return value
	}
	return nil
}

// enabler returns the address of what the plans change to give a right: its role, if the runner held that before.
func enabler(p change, right eks.Right) string {
	if slices.ContainsFunc(p.was.rights, func(old held) bool {
		return old.Role == right.Role && old.Reach == right.Reach
	}) {
		return right.RoleAddress
	}
	return right.Address
}

// attempt returns the first request of a write that nothing in sight allows, or else the rights that allow the last.
func (t *transition) attempt(h holder, o *Object) (*eks.RefusedWrite, []eks.Right) {
	rights := h.listed()
	request := Request{Group: o.kind.Group, Resource: o.kind.Resource, Name: o.key.name, Namespace: o.key.namespace}
	if o.write.verbs[0] == "create" {
		request.Name = "" // the authorizer does not see the name of an object that is created
	} else if o.key.kind == "Namespace" {
		request.Namespace = o.key.name
	}
	best, grounds := fact.No, []eks.Right(nil)
	for _, request.Verb = range o.write.verbs {
		if answer, found := Best(request, rights, h.unlisted); answer > best {
			best, grounds = answer, found
		}
	}
	if best == fact.No {
		mayBeMisnamed := o.kind.Guessed && mentionsGroup(h, o.kind.Group)
		return &eks.RefusedWrite{
			Verb: o.write.verbs[0], Target: request.Target(), Namespace: o.key.namespace, Guessed: mayBeMisnamed,
		}, nil
	}
	if o.write.verbs[0] == "delete" || o.role == nil && o.binding == nil {
		return nil, grounds
	}
	return t.escalation(h, o), grounds
}

func mentionsGroup(h holder, group string) bool {
	return slices.ContainsFunc(h.rights, func(right held) bool {
		return slices.ContainsFunc(right.Rules.Rules, func(rule rbacv1.PolicyRule) bool {
			return slices.Contains(rule.APIGroups, group) && !slices.Contains(rule.Resources, "*")
		})
	})
}

// escalation applies Kubernetes' guard: whoever hands rules out needs bind or escalate, or holds them through RBAC.
// Access policies can give the verb, and their rules do not count as held.
func (t *transition) escalation(h holder, o *Object) *eks.RefusedWrite {
	role, verb := o.key, "escalate"
	if o.binding != nil {
		role, verb = o.binding.role, "bind"
	}
	request := Request{
		Verb: verb, Group: rbacGroup, Resource: strings.ToLower(role.kind) + "s", Name: role.name,
		Namespace: o.key.namespace,
	}
	if answer, _ := Best(request, h.listed(), h.unlisted); answer != fact.No || role.name == unknown ||
		o.key.namespace == unknown {
		return nil
	}
	own := rulesOf(slices.DeleteFunc(scopesOf(h.rights).within(o.key.namespace), func(right held) bool {
		return right.Via == eks.ViaPolicy
	}))
	wanted := t.after.resolve(role).rules
	if len(t.sets.beyond(wanted, append(own, t.sets.listed("signed-in"))...)) == 0 &&
		(!wanted.Partial || len(own) > 0) {
		return nil
	}
	return &eks.RefusedWrite{Verb: verb, Target: request.Target(), Namespace: o.key.namespace, Role: role.name}
}
