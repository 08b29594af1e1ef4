package query

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/subject/permission"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

// Call is a call to AWS by a NAMESPACE/SERVICE-ACCOUNT or a role. Without a resource, it is on anything.
type Call struct{ Who, Action, Resource string }

var oneAction = regexp.MustCompile(`^[A-Za-z0-9-]+:\w+$`)

// ParseCall checks the words of a question.
func ParseCall(who, action, resource string) (Call, error) {
	if !oneAction.MatchString(action) {
		return Call{}, fmt.Errorf("%q is not one action. Write it as SERVICE:NAME, such as s3:GetObject", action)
	}
	if resource != "" && resource != "*" && !arn.IsARN(resource) {
		return Call{}, fmt.Errorf("--resource %q is not an ARN. Give one such as arn:aws:s3:::orders/1.csv, or * for "+
			"an action that takes no resource", resource)
	}
	if parsed := iamarn.Parse(who); parsed.Kind == iamarn.Session {
		who = parsed.String()
	}
	return Call{who, action, resource}, nil
}

// asking is a call while it is answered.
type asking struct {
	Call
	directory *iam.Directory
	// mask hides the secrets in a text that comes from a policy.
	mask func(string) string
}

// Can says whether a service account, or else a role, may make a call.
func Can(s Subject, directory *iam.Directory, call Call, mask func(string) string) (*Result, error) {
	deed := call.Action + " on " + cmp.Or(call.Resource, "anything")
	result, q := s.result("whether "+call.Who+" can call "+deed), asking{call, directory, mask}
	result.Call = "call " + deed
	var names []string
	for _, c := range s.clusters() {
		for _, w := range c.Workloads {
			names = append(names, w.Namespace+"/"+w.ServiceAccount)
			if strings.EqualFold(names[len(names)-1], call.Who) {
				result.Answers = append(result.Answers, q.ofWorkload(c, w))
			}
		}
	}
	if len(result.Answers) == 0 {
		for _, role := range s.roles(directory) {
			names = append(names, iamarn.Short(role))
			if isRoleNamed(role, call.Who) {
				result.Answers = append(result.Answers, q.ofRole(role))
			}
		}
	}
	if len(result.Answers) == 0 {
		return nil, s.notInSight("no role, and no service account with one,", call.Who, names)
	}
	result.Notes = []string{"organisation policies, and the policies of resources other than keys and roles, are out " +
		"of sight. A policy that is out of sight is taken to deny nothing"}
	return result, nil
}

// RolesOf lists the roles that a name in a question may stand for, on either side.
func RolesOf(facts *eks.Model, directory *iam.Directory, who string) []string {
	roles := slices.DeleteFunc(Subject{Model: facts}.roles(directory), func(role string) bool {
		return !isRoleNamed(role, who)
	})
	for _, c := range facts.Clusters {
		for _, w := range c.Workloads {
			if strings.EqualFold(w.Namespace+"/"+w.ServiceAccount, who) {
				roles = append(roles, w.Before.Role, w.After.Role)
			}
		}
	}
	return slices.DeleteFunc(roles, func(role string) bool { return role == "" })
}

// roles lists those that the run describes, gives a policy, or has a cluster use.
func (s Subject) roles(directory *iam.Directory) []string {
	byIdentity := map[string]string{}
	add := func(role string) {
		if iamarn.IsRole(role) && (directory.Principals[role] != nil || byIdentity[iamarn.Identity(role)] == "") {
			byIdentity[iamarn.Identity(role)] = role
		}
	}
	for _, c := range s.Clusters {
		for _, p := range c.Principals {
			add(p.ARN)
		}
		for _, role := range c.WorkloadRoles {
			add(role.ARN)
		}
	}
	for _, role := range directory.Roles() {
		add(role)
	}
	return slices.Sorted(maps.Values(byIdentity))
}

func isRoleNamed(role, name string) bool {
	return iamarn.Identity(role) == iamarn.Identity(name) || strings.EqualFold(iamarn.Short(role), name) ||
		strings.EqualFold(iamarn.Parse(role).Name, strings.TrimPrefix(name, "role/"))
}

func (q asking) ofWorkload(c eks.Cluster, w eks.Workload) Reply {
	ask := func(identity eks.Identity, isAfter bool) (string, []Link) {
		chain := workloadChain(c, w, identity, "")
		if identity.Role == "" || identity.State == eks.Broken {
			return chainAnswers[identity.State], chain
		}
		answer, links := q.decide(permission.SessionOf(q.directory, c.Core, w, isAfter), isAfter)
		if identity.State == eks.UnknownChain {
			answer = min(answer, fact.Maybe)
		}
		return answer.String(), append(chain, links...)
	}
	before, was := ask(w.Before, false)
	after, is := ask(w.After, true)
	return Reply{
		Cluster: c.Name, ClusterARN: c.ARN, Principal: cmp.Or(w.After.Role, w.Before.Role),
		Workload: w.Namespace + "/" + w.ServiceAccount, Before: before, After: after, Chain: bothSides(was, is),
	}
}

func (q asking) ofRole(role string) Reply {
	ask := func(exists, isAfter bool) (fact.Answer, []Link) {
		if !exists {
			return fact.No, []Link{link(q.directory.Principals[role].Holder(), "", "there is no such role").broken("")}
		}
		return q.decide(permission.Session{Permissions: q.directory.Permissions(role, isAfter)}, isAfter)
	}
	exists := q.directory.Exists(role)
	before, was := ask(exists.Before, false)
	after, is := ask(exists.After, true)
	return Reply{Principal: role, Before: before.String(), After: after.String(), Chain: bothSides(was, is)}
}

func (q asking) decide(session permission.Session, isAfter bool) (fact.Answer, []Link) {
	answer := session.Ask(authz.Request{Action: q.Action, Resource: q.Resource},
		q.directory.GuardOf(q.Action, q.Resource, isAfter))
	var chain []Link
	for i, reason := range answer.Reasons {
		if reason.Document != nil && reason.Document.Kind == eks.ManagedPolicy {
			chain = append(chain, link(reason.Document.Resource, "", "the role has "+reason.Document.Title()))
		}
		l := q.linkOf(session.Role, reason)
		l.Broken = answer.Answer == fact.No && i == len(answer.Reasons)-1
		chain = append(chain, l)
	}
	return answer.Answer, chain
}

// linkOf words what one policy says of the call.
func (q asking) linkOf(role string, reason iam.Reason) Link {
	document, statement := reason.Document, reason.Statement
	switch {
	case document == nil:
		return link(q.directory.Principals[role].Holder(), "", "no policy of "+iamarn.Short(role)+" allows it")
	case statement == nil && reason.Part == authz.Guarding:
		return link(document.Source, document.Attribute, document.Title()+" does not admit the role to it")
	case statement == nil:
		return link(document.Source, document.Attribute, document.Title()+" does not allow it")
	case statement.Position == iam.Granted:
		return link(eks.Resource{}, "", "a grant on "+document.Name+" "+q.effectOf(reason))
	case !document.InSight():
		return link(document.Resource, "", document.Title()+" is out of sight")
	case statement.IsBlind():
		return link(document.Source, document.Attribute, "what "+document.Title()+" says is unknown until the apply")
	}
	name := fmt.Sprintf("statement %d", statement.Position+1)
	if statement.Sid != "" && !document.Text.Secret() {
		name += " (" + q.mask(statement.Sid) + ")"
	}
	at, attribute := q.directory.PlaceOf(*document, statement)
	return link(at, attribute, name+" of "+document.Title()+" "+q.effectOf(reason))
}

func (q asking) effectOf(reason iam.Reason) string {
	verb := "allow"
	if reason.Stage == authz.Denied {
		verb = "deny"
	} else if reason.Part == authz.Guarding {
		verb = "admit the role to"
	}
	switch {
	case reason.Answer == fact.Yes:
		return strings.NewReplacer("allow", "allows", "deny", "denies", "admit", "admits").Replace(verb) + " it"
	case reason.Answer == fact.Maybe && len(reason.Statement.Conditions) > 0:
		return "may " + verb + " it, depending on " + q.keysOf(reason, reason.Statement.Conditions...)
	case reason.Answer == fact.Maybe:
		return "may " + verb + " it, depending on a value that is not known"
	case reason.Stage == authz.OtherResource:
		return "allows the action only on other resources"
	}
	return "allows the action only under a condition on " + q.keysOf(reason, reason.Failed) + ", which does not hold"
}

func (q asking) keysOf(reason iam.Reason, conditions ...authz.Condition) string {
	if reason.Document.Text.Secret() {
		return "a sensitive key"
	}
	var keys []string
	for _, condition := range conditions {
		keys = append(keys, q.mask(condition.Key))
	}
	return suggest.Abridged(slices.Compact(slices.Sorted(slices.Values(keys))))
}
