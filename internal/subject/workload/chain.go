package workload

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

const (
	defaultAudience = "sts.amazonaws.com"
	requestTag      = "aws:RequestTag/"
	agentName       = "eks-pod-identity-agent"
)

// stage is one cluster before the apply, or after it.
type stage struct {
	cluster   *host
	isAfter   bool
	iam       *iam.Directory
	audiences fact.Histories[iam.Issuer, Audiences]
	daemons   daemons
	// What Pod Identity needs of the cluster is the same for all its workloads.
	agent        agent
	nodesRefused bool
	workerPolicy eks.Resource
}

// on returns the cluster before the apply, or after it.
func (s stage) on(isAfter bool) stage {
	s.isAfter = isAfter
	s.agent = s.findAgent()
	s.workerPolicy, s.nodesRefused = s.nodesLosePermission()
	return s
}

func (s stage) state() eks.ClusterState {
	if s.isAfter {
		return s.cluster.After
	}
	return s.cluster.Before
}

func (s stage) has(presence eks.Presence) bool {
	if s.isAfter {
		return presence.After
	}
	return presence.Before
}

// identity follows the chain. Pod Identity wins where both are there, except that an add-on keeps IRSA without an
// agent.
func (s stage) identity(account *Account, association *Association) eks.Identity {
	annotated := account != nil && account.namesRole()
	keepsIRSA := association != nil && association.OfAddon && annotated && s.agent.runs == fact.No
	switch {
	case association != nil && !keepsIRSA:
		return s.byAssociation(*association)
	case annotated:
		return s.byIRSA(*account)
	}
	return noIdentity
}

var (
	nobody     = eks.Resource{Action: op.None, Origin: eks.FromPlan}
	noIdentity = eks.Identity{Via: eks.NoVia, State: eks.NoChain, Link: eks.NoLink, Culprit: nobody}
)

type chain struct{ eks.Identity }

func newChain(via eks.Via, role string) *chain {
	c := &chain{eks.Identity{Via: via, Role: role, State: eks.Works, Link: eks.NoLink, Culprit: nobody}}
	if role == unknown {
		c.Role, c.State = "", eks.UnknownChain
	}
	return c
}

// breakAt keeps the first link that is broken.
func (c *chain) breakAt(link eks.Link, culprit eks.Resource, cause wording.Cause) {
	c.breakWith(link, culprit, cause, wording.Condition{})
}

// breakWith is breakAt for a cause that is about a condition of a trust policy.
func (c *chain) breakWith(link eks.Link, culprit eks.Resource, cause wording.Cause, failed wording.Condition) {
	if c.State != eks.Broken {
		c.State, c.Link, c.Culprit, c.Obstacle = eks.Broken, link, culprit, cause.With(failed)
	}
}

func (c *chain) doubt() {
	if c.State == eks.Works {
		c.State = eks.UnknownChain
	}
}

func (s stage) byIRSA(account Account) eks.Identity {
	c, audience := newChain(eks.IRSA, account.Role), cmp.Or(account.Audience, defaultAudience)
	if c.Role == "" {
		return c.Identity
	}
	issuer := iam.Issuer{Host: strings.TrimPrefix(s.state().Issuer, "https://"), Account: iamarn.Parse(c.Role).Account}
	s.assume(c, c.Role, func(policy val.Value) authz.Decision {
		hosts := []string{issuer.Host}
		if issuer.Host == "" { // the cluster is out of sight, so any issuer that the role trusts may be its own
			hosts = append(trustedHosts(policy), "")
		}
		return admits(policy, account.Subject, func(subject Subject) authz.Decision {
			return bestOf(hosts, func(host string) authz.Decision {
				return authz.Evaluate(policy, webIdentity(host, iamarn.Parse(c.Role), subject, audience))
			})
		})
	})
	if account.ServiceAccount == unknown || account.isPattern() {
		c.WrongSubject = "" // nothing could be put in its place
	}
	s.checkProvider(c, issuer, audience)
	return c.Identity
}

// admits asks about a service account, or about any that fits a pattern. One whose name is unknown is still refused
// for certain if all of its namespace are.
func admits(policy val.Value, subject Subject, ask func(Subject) authz.Decision) authz.Decision {
	if subject.isPattern() {
		return bestOf(subject.samples(policy), ask)
	}
	decision := ask(subject)
	if decision.Answer == fact.Maybe && subject.ServiceAccount == unknown && subject.Namespace != unknown {
		if all := bestOf(Subject{subject.Namespace, "*"}.samples(policy), ask); all.Answer == fact.No {
			return all
		}
	}
	return decision
}

func bestOf[T any](options []T, ask func(T) authz.Decision) (best authz.Decision) {
	for i, option := range options {
		if decision := ask(option); i == 0 || decision.Answer > best.Answer {
			best = decision
		}
		if best.Answer == fact.Yes {
			break
		}
	}
	return best
}

func trustedHosts(policy val.Value) (hosts []string) {
	parties, _ := authz.Parties(policy, "Federated")
	for _, party := range parties {
		if _, host, ok := strings.Cut(party, ":oidc-provider/"); ok {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func webIdentity(host string, role iamarn.ARN, subject Subject, audience string) authz.Request {
	claim := subjectPrefix + subject.Namespace + ":" + subject.ServiceAccount
	if subject.Namespace == unknown || subject.ServiceAccount == unknown {
		claim = val.Hole
	}
	return authz.Request{
		Action: "sts:AssumeRoleWithWebIdentity", Kind: "Federated",
		Callers: []string{"arn:" + role.Partition + ":iam::" + role.Account + ":oidc-provider/" + host},
		Context: map[string]string{host + ":sub": claim, host + ":aud": audience, host + ":oaud": audience},
	}
}

// checkProvider takes an IAM OIDC provider that nothing shows for granted.
func (s stage) checkProvider(c *chain, issuer iam.Issuer, audience string) {
	if issuer.Account == iamarn.AnyAccount {
		issuer.Account = ""
	}
	h := s.audiences[issuer]
	if h == nil || issuer.Host == "" {
		return
	}
	switch provider := h.On(s.isAfter); {
	case provider == nil || provider.Missing:
		c.breakAt(eks.ProviderLink, h.Holder(), wording.NoProvider)
	case !provider.Partial && !slices.Contains(provider.List, audience):
		c.breakAt(eks.ProviderLink, h.Holder(), wording.OtherAudience)
	}
}

func (s stage) byAssociation(a Association) eks.Identity {
	c := newChain(eks.PodIdentity, cmp.Or(a.Target, a.Role))
	c.Tagged, c.SessionPolicy = !a.NoTags, a.Policy
	if a.Target != "" && a.Role != unknown {
		c.Through = a.Role
	}
	if profile, found := s.fargateProfileOf(a.Subject); found {
		c.breakAt(eks.FargateLink, profile, wording.OnFargate)
	}
	c.AgentInDoubt, c.AgentOnlyInAutoMode = s.agent.runs == fact.Maybe, s.agent.onlyInAutoMode
	if c.AgentOnlyInAutoMode {
		c.doubt()
	}
	if s.agent.runs == fact.No {
		c.breakAt(eks.AgentLink, s.agent.addon, wording.NoAgent)
	}
	if s.nodesRefused {
		c.breakAt(eks.NodeLink, s.workerPolicy, wording.NodesRefused)
	}
	if a.Role == unknown {
		c.doubt()
		return c.Identity
	}
	s.assume(c, a.Role, s.session(a, "Service", podsService))
	parsed := iamarn.Parse(a.Role)
	if a.Target != "" && a.Target != unknown {
		s.assume(c, a.Target,
			s.session(a, "AWS", a.Role, parsed.Account, "arn:"+parsed.Partition+":iam::"+parsed.Account+":root"))
	}
	return c.Identity
}

// session asks for both of the actions that Pod Identity needs.
func (s stage) session(a Association, kind string, callers ...string) func(val.Value) authz.Decision {
	orHole := func(text string) string {
		if text == "" || text == unknown || strings.Contains(text, "*") {
			return val.Hole
		}
		return text
	}
	request := authz.Request{Action: "sts:AssumeRole", Kind: kind, Callers: callers, Context: map[string]string{
		"aws:SourceAccount": orHole(s.cluster.Account), "aws:SourceArn": orHole(s.cluster.ARN),
		"aws:PrincipalArn": orHole(a.Role),
	}}
	if a.NoTags {
		request.Lacks = []string{requestTag, "aws:TagKeys"}
	} else {
		for tag, value := range map[string]string{
			"kubernetes-namespace": a.Namespace, "kubernetes-service-account": a.ServiceAccount,
			"eks-cluster-name": s.cluster.Name, "eks-cluster-arn": s.cluster.ARN,
		} {
			request.Context[requestTag+tag] = orHole(value)
		}
	}
	return func(policy val.Value) authz.Decision {
		decision := authz.Evaluate(policy, request)
		if decision.Answer == fact.No || a.NoTags {
			return decision
		}
		tagging := request
		tagging.Action = "sts:TagSession"
		tagged := authz.Evaluate(policy, tagging)
		if tagged.Answer == fact.No {
			tagged.Failed.Key = cmp.Or(tagged.Failed.Key, tagging.Action)
			return tagged
		}
		decision.Answer = min(decision.Answer, tagged.Answer)
		return decision
	}
}

// assume checks one role of the chain. A role that nothing shows is taken to be in order.
func (s stage) assume(c *chain, arn string, decide func(val.Value) authz.Decision) {
	role := s.iam.Principals[arn].Holder()
	if iamarn.Parse(arn).Kind != iamarn.Role {
		c.breakAt(eks.RoleLink, nobody, wording.NotARole)
		return
	}
	if !s.has(s.iam.Exists(arn)) {
		c.breakAt(eks.RoleLink, role, wording.NoRole)
		return
	}
	policy, inSight := s.iam.TrustPolicy(arn, s.isAfter)
	if !inSight {
		return
	}
	switch decision := decide(policy); decision.Answer {
	case fact.No:
		c.OtherSubject = c.State != eks.Broken && refusal(decision, c.Via, false) == wording.OtherSubject
		if mayQuote := !policy.Secret() || decision.Failed.Key == tagSession; c.State != eks.Broken && mayQuote {
			c.WrongSubject = wrongSubject(decision)
			if decision.Stage != authz.Denied {
				c.FailedKey, c.LiteralWildcard = decision.Failed.Key, hasLiteralWildcard(decision)
			}
		}
		c.breakWith(eks.TrustLink, role, refusal(decision, c.Via, policy.Secret()), failedCondition(decision))
	case fact.Maybe:
		c.doubt()
	}
}
