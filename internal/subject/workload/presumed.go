package workload

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/subject/needs"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

// Most service accounts come from Helm or GitOps, and are in no plan. The subjects of a role's trust policy then say
// which ones use it. Such a workload is presumed: nothing shows that it exists.

const podsService = "pods.eks.amazonaws.com"

// trusting is a role that trusts the issuer of one cluster, on either side of the apply.
type trusting struct {
	arn           string
	before, after val.Value
}

// presumer finds the presumed workloads of one issuer.
type presumer struct {
	*sight
	iam           *iam.Directory
	host          string
	before, after stage
	roles         []trusting
	// bySubject lists the roles that admit each subject after the apply.
	bySubject map[Subject][]trusting
}

func rolesByHost(directory *iam.Directory) map[string][]string {
	byHost := map[string][]string{}
	for issuer, roles := range directory.Trusting {
		byHost[issuer.Host] = append(byHost[issuer.Host], roles...)
	}
	return byHost
}

func (all *Identities) presumerOf(host string, before, after stage) *presumer {
	p := &presumer{iam: all.iam, host: host, before: before, after: after, bySubject: map[Subject][]trusting{}}
	if len(all.trusting[host]) > 0 {
		p.sight = all.sight()
	}
	for _, arn := range slices.Sorted(slices.Values(all.trusting[host])) {
		role, exists := trusting{arn: arn}, all.iam.Exists(arn)
		if exists.Before {
			role.before, _ = all.iam.TrustPolicy(arn, false)
		}
		if exists.After {
			role.after, _ = all.iam.TrustPolicy(arn, true)
		}
		// A role that serves Pod Identity often keeps the trust for IRSA that a module gives it by default.
		if p.associated[arn] {
			continue
		}
		p.roles = append(p.roles, role)
		for _, subject := range subjectsIn(role.after, host) {
			p.bySubject[subject] = append(p.bySubject[subject], role)
		}
	}
	return p
}

// workloads takes those in sight, so as not to repeat a fault that one of them shows.
func (p *presumer) workloads(inSight []eks.Workload) (found []eks.Workload) {
	isRefusing := map[string]bool{}
	for _, w := range inSight {
		isRefusing[w.After.Role] = isRefusing[w.After.Role] || w.After.Link == eks.TrustLink
	}
	// A cluster that is replaced or deleted takes all its pods with it, and a live read lists the real ones.
	c := p.after.cluster
	hasUnseenPods := c.Before.Exists && c.After.Exists && !c.Action.Adds() && !c.Live.ServiceAccounts
	for _, role := range p.roles {
		var own []eks.Workload
		if hasUnseenPods {
			own = p.served(role)
		}
		if !isRefusing[role.arn] && !slices.ContainsFunc(own, isBroken) && c.After.Exists {
			own = append(own, p.neverServed(role)...)
		}
		if slices.ContainsFunc(own, isBroken) && p.admitsNobody(role) {
			for i := range own {
				own[i].Presumption.AdmitsNobody = true
			}
		}
		found = append(found, own...)
	}
	return found
}

func isBroken(w eks.Workload) bool { return w.After.State == eks.Broken }

func presumed(directory *iam.Directory, role string, subject Subject) eks.Workload {
	return eks.Workload{
		Namespace: subject.Namespace, ServiceAccount: subject.ServiceAccount, Presumed: true,
		Account: directory.Principals[role].Holding(), Association: (*fact.History[Association])(nil).Holding(),
		Before: noIdentity,
	}
}

// served lists the service accounts that a role admits today, and that nothing else in sight speaks for.
func (p *presumer) served(role trusting) (found []eks.Workload) {
	for _, subject := range subjectsIn(role.before, p.host) {
		account := Account{Subject: subject, Role: role.arn, Audience: audienceIn(role.before, p.host)}
		if p.shows(p.host, role.arn, subject, p.after) {
			continue
		}
		w := presumed(p.iam, role.arn, subject)
		w.Before, w.After = p.before.byIRSA(account), p.after.byIRSA(account)
		if w.Before.State == eks.Broken || isBroken(w) && p.hasOtherRole(role, subject) {
			continue
		}
		if isBroken(w) {
			w.Presumption.WellKnown = needs.OfServiceAccount(subject.ServiceAccount) != nil
			w.Presumption.Heir = cmp.Or(p.iam.Successors[role.arn], p.heirOf(role, subject))
			p.followMentions(&w)
		}
		if w.After.Link == eks.TrustLink && trustsPods(role.after) && len(statementsFor(role.after, p.host)) == 0 {
			w.After = unsettled(eks.PodIdentity, role.arn) // its association is in another state
		}
		found = append(found, w)
	}
	return found
}

// hasOtherRole reports whether a service account may use an older role that stays, so that this one is a leftover.
func (p *presumer) hasOtherRole(role trusting, subject Subject) bool {
	return !subject.isPattern() && p.iam.Successors[role.arn] == "" && !p.admitsNobody(role) &&
		slices.ContainsFunc(p.bySubject[subject], func(other trusting) bool {
			return other.arn != role.arn && slices.Contains(subjectsIn(other.before, p.host), subject)
		})
}

// heirOf returns another role that begins to admit a subject, or "".
func (p *presumer) heirOf(role trusting, subject Subject) string {
	for _, other := range p.bySubject[subject] {
		if other.arn != role.arn && !slices.Contains(subjectsIn(other.before, p.host), subject) {
			return other.arn
		}
	}
	return ""
}

// followMentions lets a resource that hands the role on, and that changes with it, take the service account along.
func (s *sight) followMentions(w *eks.Workload) {
	role, losesRole := w.Before.Role, w.After.Link == eks.RoleLink
	if keeper := s.mentionOf(role, func(m fact.Change[mention]) bool {
		return m.Before != nil && m.After != nil
	}); keeper != nil && losesRole {
		w.Presumption.StillNamedBy = keeper.Address
		return
	}
	mover := s.mentionOf(role, func(m fact.Change[mention]) bool {
		return m.After == nil || w.After.OtherSubject && m.Action != op.None
	})
	switch {
	case mover == nil:
	case mover.After == nil && w.Presumption.Heir == "":
		w.Leaves, w.After = true, noIdentity
	default:
		w.After = unsettled(w.Before.Via, cmp.Or(w.Presumption.Heir, role))
	}
}

func unsettled(via eks.Via, role string) eks.Identity {
	c := newChain(via, role)
	c.doubt()
	return c.Identity
}

// neverServed lists the subjects that a new or changed policy names, and yet can never admit.
func (p *presumer) neverServed(role trusting) (found []eks.Workload) {
	if p.iam.Principals[role.arn].Holder().Action == op.None {
		return nil
	}
	for _, subject := range subjectsIn(role.after, p.host) {
		account := Account{Subject: subject, Role: role.arn, Audience: audienceIn(role.after, p.host)}
		w := presumed(p.iam, role.arn, subject)
		w.After = p.after.byIRSA(account)
		wasSo := slices.Contains(subjectsIn(role.before, p.host), subject) &&
			p.before.byIRSA(account).Obstacle == w.After.Obstacle
		if w.After.Link == eks.TrustLink && w.After.Obstacle != wording.Denied.Words() && !wasSo {
			found = append(found, w)
		}
	}
	return found
}

// admitsNobody reports whether a role is meant for this cluster's pods after the apply, and no pod at all can have it.
func (p *presumer) admitsNobody(role trusting) bool {
	subjects := subjectsIn(role.after, p.host)
	anyPod := Account{Subject: anyone, Role: role.arn, Audience: audienceIn(role.after, p.host)}
	identity := p.after.byIRSA(anyPod)
	return len(subjects) > 0 && identity.State == eks.Broken && identity.Obstacle != wording.Denied.Words() &&
		len(trustedHosts(role.after)) == 1 && !trustsPods(role.after)
}

func trustsPods(policy val.Value) bool {
	services, _ := authz.Parties(policy, "Service")
	return slices.Contains(services, podsService)
}
