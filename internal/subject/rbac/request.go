package rbac

import (
	"path"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// Request is what a principal asks of the API server. Its resource may have a subresource, or be a URL's path.
// Without a namespace, it is about the whole cluster.
type Request struct{ Verb, Group, Resource, Name, Namespace string }

// Target spells the resource as kubectl does: RESOURCE[.GROUP][/SUBRESOURCE].
func (r Request) Target() string {
	if r.Group == "" {
		return r.Resource
	}
	resource, subresource, _ := strings.Cut(r.Resource, "/")
	return strings.TrimSuffix(resource+"."+r.Group+"/"+subresource, "/")
}

func (r Request) rule() rbacv1.PolicyRule {
	if strings.HasPrefix(r.Resource, "/") {
		return rbacv1.PolicyRule{Verbs: []string{r.Verb}, NonResourceURLs: []string{r.Resource}}
	}
	rule := rbacv1.PolicyRule{Verbs: []string{r.Verb}, APIGroups: []string{r.Group}, Resources: []string{r.Resource}}
	if r.Name != "" {
		rule.ResourceNames = []string{r.Name}
	}
	return rule
}

// Allows answers a request from one right. No means that nothing in sight allows it.
func Allows(right eks.Right, request Request) fact.Answer {
	isInReach := reaches(right.Reach, request.Namespace)
	mayBeInReach := request.Namespace != "" && (right.Reach == unknown || request.Namespace == unknown)
	switch covered := covers(right.Rules.Rules, request.rule()); {
	case !isInReach && !mayBeInReach:
		return fact.No
	case covered && isInReach && !right.Doubtful:
		return fact.Yes
	case covered || right.Rules.Partial:
		return fact.Maybe
	}
	return fact.No
}

// Best answers a request from several lists of rights, and returns the rights that give that answer.
func Best(request Request, lists ...[]eks.Right) (best fact.Answer, grounds []eks.Right) {
	for _, rights := range lists {
		for _, right := range rights {
			if answer := Allows(right, request); answer > best {
				best, grounds = answer, []eks.Right{right}
			} else if answer == best && answer != fact.No {
				grounds = append(grounds, right)
			}
		}
	}
	return best, grounds
}

// reaches reports whether a scope takes in a namespace, or all of a narrower pattern. The empty scope is the cluster.
func reaches(scope, namespace string) bool {
	if scope == "" || namespace == "" || scope == unknown {
		return scope == ""
	}
	matches, _ := path.Match(scope, namespace) // a malformed pattern matches nothing
	return matches
}
