package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/rbac"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

// standing is a principal on one cluster, on one side of the apply.
type standing struct {
	eks.Principal
	cluster eks.Cluster
	isAfter bool
	isBlind bool
	access  eks.Access
	rights  []eks.Right
}

func (s Subject) explainPrincipal(c eks.Cluster, p eks.Principal) Reply {
	before := standing{Principal: p, cluster: c, isBlind: s.isBlind(c), access: p.Before}
	after := before
	after.isAfter, after.access = true, p.After
	if i := slices.IndexFunc(s.Access, func(row eks.AccessRow) bool {
		return row.ClusterID == c.ID && row.Principal == p.ARN
	}); i >= 0 {
		before.rights, after.rights = s.Access[i].RightsBefore, s.Access[i].RightsAfter
	}
	return Reply{
		Cluster: c.Name, ClusterARN: c.ARN, Principal: p.ARN, Before: before.answer(), After: after.answer(),
		Chain: bothSides(before.chain(), after.chain()),
	}
}

// answer says whether the principal gets in and may do something.
func (s standing) answer() string {
	isUseful := func(right eks.Right) bool { return !right.Doubtful && !right.Vacant && !right.Rules.Missing }
	switch {
	case s.access.Level == eks.Node || slices.ContainsFunc(s.rights, isUseful):
		return fact.Yes.String()
	case s.access.Level == eks.UnknownLevel || s.isBlind && s.access.Via != eks.NoRoute ||
		slices.ContainsFunc(s.rights, func(r eks.Right) bool { return r.Doubtful }):
		return fact.Maybe.String()
	}
	return fact.No.String()
}

func (s standing) chain() []Link {
	exists := s.cluster.Before.Exists
	if s.isAfter {
		exists = s.cluster.After.Exists
	}
	switch {
	case !exists:
		return []Link{link(s.cluster.Resource, "", "there is no cluster "+s.cluster.Name).broken("")}
	case !s.access.Exists:
		return []Link{link(s.Resource, "", "IAM has no "+s.Name).broken("create it, and then its grant anew")}
	}
	var chain []Link
	if s.isAfter && len(s.Trust.LostAll) > 0 {
		chain = append(chain, link(s.Resource, "assume_role_policy",
			"its trust policy stops trusting "+suggest.Abridged(s.Trust.LostAll)).broken("trust them again"))
	}
	chain = append(chain, s.grants()...)
	if s.access.Via == eks.NoRoute || s.access.Via == eks.ViaCreator {
		return chain
	}
	if s.access.Level == eks.Node {
		return append(chain, link(eks.Resource{}, "", "it signs in as a node, and has a node's rights"))
	}
	chain = append(chain, link(eks.Resource{}, "",
		"Kubernetes knows it as "+rbac.Username(&s.Principal, s.access)+", in "+groupsText(s.access.Groups)))
	for _, right := range s.rights {
		chain = append(chain, rightLink(right))
	}
	return append(chain, s.gaps()...)
}

func groupsText(groups []string) string {
	if len(groups) == 0 {
		return "no group"
	}
	return "the groups " + strings.Join(groups, ", ")
}

var grantNouns = map[eks.Route]string{
	eks.ViaEntry: "its access entry", eks.ViaAWSAuth: "its row in aws-auth",
	eks.ViaCreator: "its right as the cluster's creator",
}

func (s standing) grants() []Link {
	var links []Link
	for _, g := range s.Grants {
		status := g.Before.Status
		attribute := map[eks.Route]string{eks.ViaEntry: "principal_arn", eks.ViaAWSAuth: "data"}[g.Kind]
		if s.isAfter {
			status = g.After.Status
		}
		about := func(text string) Link { return link(g.Resource, attribute, grantNouns[g.Kind]+" "+text) }
		switch status {
		case eks.Active:
			links = append(links, about("lets it sign in"))
		case eks.UnknownStatus:
			links = append(links, about("is unknown"))
		case eks.Shadowed:
			links = append(links, about("counts for nothing, since the access entry comes first"))
		case eks.Stale:
			links = append(links, about("is stale: EKS tied it to an earlier "+string(s.Kind)+" of this name").broken(
				"delete the entry and create it again, with its policies. If Terraform manages them, apply with "+
					"-replace on each"))
		case eks.Ignored:
			links = append(links, about("is ignored, because of the authentication mode or the form of its ARN").broken(
				"give it an access entry, in a mode that reads entries. A row in aws-auth must name a role without "+
					"its path"))
		}
	}
	if len(links) == 0 {
		return []Link{
			link(eks.Resource{}, "", "no access entry or row in aws-auth names it").broken(
				"give it an access entry, with a policy or a bound group"),
		}
	}
	return links
}

// gaps marks the groups that give nothing, and a grant that has nothing to give.
func (s standing) gaps() []Link {
	if s.isBlind {
		return []Link{
			link(eks.Resource{}, "",
				"the cluster's roles and bindings could not be read, so what its groups and username give is unknown"),
		}
	}
	var links []Link
	grant := s.Grants[slices.IndexFunc(s.Grants, func(g eks.Grant) bool { return g.Kind == s.access.Via })].Resource
	for _, group := range s.access.Groups {
		if !slices.ContainsFunc(s.rights, func(right eks.Right) bool { return right.Via == "group "+group }) &&
			!strings.HasPrefix(group, "system:") {
			links = append(links, link(grant, "kubernetes_groups",
				"no binding in sight names its group "+group).broken(s.bindOrRespell(group)))
		}
	}
	for _, lost := range s.LostRights {
		if user, isUser := strings.CutPrefix(lost.Right.Via, "user "); isUser && s.isAfter &&
			lost.Cause != eks.RoleMissing && lost.Cause != eks.WeakerPolicy {
			links = append(links, link(lost.Culprit, "",
				"its username no longer meets a binding to "+lost.Right.Role+", which named "+user).broken(
				"use the same username on the grant and on the binding"))
		}
	}
	if len(links)+len(s.rights) == 0 && s.access.Level != eks.UnknownLevel {
		links = append(links,
			link(grant, "", "it has no access policy, and nothing binds its username").broken(
				"associate an access policy, or give it a bound group"))
	}
	return links
}

func (s standing) bindOrRespell(group string) string {
	var bound []string
	for _, b := range s.cluster.Bindings {
		if b.After {
			bound = append(bound, b.Groups...)
		}
	}
	if len(bound) == 0 {
		return "bind the group to a role"
	}
	return "bind the group to a role, or correct its name. The nearest bound group is " + suggest.Nearest(group, bound)
}

func rightLink(right eks.Right) Link {
	scope := "namespace " + right.Scope
	if right.ClusterWide {
		scope = "the cluster"
	}
	source := eks.Resource{Plan: right.Plan, Address: right.Address}
	attribute := "role_ref"
	text := fmt.Sprintf("%s has %s on %s", right.Via, right.Role, scope)
	if right.Via == eks.ViaPolicy {
		attribute, text = "access_scope", fmt.Sprintf("it has %s on %s", right.Role, scope)
	}
	switch {
	case right.Via == "unknown" && right.Role == "unknown":
		text = "its grant, its groups or the subjects of some bindings are unknown"
	case right.Doubtful:
		text = fmt.Sprintf("it may have %s on %s, through a binding whose subject cannot be matched for certain",
			right.Role, scope)
	case right.Rules.Missing:
		return link(source, attribute, text+", but there is no such role").broken("create the role, or bind another")
	case right.Vacant:
		return link(source, attribute,
			text+", but there is no such namespace").broken("correct the policy's scope, or create the namespace")
	case right.Rules.Partial:
		text += ", whose rules are not in sight"
	}
	return link(source, attribute, text)
}

// isNamed takes an ARN with or without its path, a session's ARN, role/NAME or a bare name, in any letter case.
func isNamed(p eks.Principal, given string) bool {
	parsed := iamarn.Parse(given)
	if strings.HasPrefix(given, "arn:") {
		own := iamarn.Parse(p.ARN)
		isOfKind := own.Kind == parsed.Kind || own.Kind == iamarn.Role && parsed.Kind == iamarn.Session
		return isOfKind && strings.EqualFold(own.Name, parsed.Name) &&
			(own.Account == parsed.Account || own.Account == iamarn.AnyAccount)
	}
	return slices.ContainsFunc([]string{p.Name, iamarn.Short(iamarn.Identity(p.ARN)), iamarn.Parse(p.ARN).Name},
		func(name string) bool { return strings.EqualFold(name, given) })
}
