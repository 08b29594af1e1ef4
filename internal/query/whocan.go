package query

import (
	"errors"
	"fmt"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/rbac"
)

// Question is a request, with remarks on how its words were taken.
type Question struct {
	rbac.Request
	notes []string
}

// ParseQuestion takes its words as kubectl auth can-i does: a verb, and RESOURCE[.GROUP][/SUBRESOURCE] or a URL's path.
func ParseQuestion(verb, target, namespace string) (Question, error) {
	q := Question{Request: rbac.Request{Verb: strings.ToLower(verb), Resource: target, Namespace: namespace}}
	if strings.HasPrefix(target, "/") {
		if namespace != "" {
			return q, errors.New("a URL is in no namespace. Leave out -n")
		}
		return q, nil
	}
	name, subresource, _ := strings.Cut(strings.ToLower(target), "/")
	resource, group, hasGroup := strings.Cut(name, ".")
	if verb == "" || resource == "" {
		return q, errors.New("give a verb and a resource, as in: who-can get secrets")
	}
	switch kind, isBuiltin := rbac.KindNamed(resource); {
	case isBuiltin && (!hasGroup || group == kind.Group):
		resource, group = kind.Resource, kind.Group
		if kind.ClusterWide && namespace != "" {
			q.notes = append(q.notes,
				resource+" are in no namespace, so a real request is judged as if -n were left out")
		}
	case resource == "*" && !hasGroup:
		group = "*"
	case !hasGroup && resource != "users" && resource != "groups":
		q.notes = append(q.notes,
			fmt.Sprintf("%s is not a built-in resource. Write a custom one as PLURAL.GROUP", resource))
	}
	q.Group, q.Resource = group, strings.TrimSuffix(resource+"/"+subresource, "/")
	return q, nil
}

// WhoCan lists the principals that can make a request on either side of the apply, or may.
func WhoCan(s Subject, q Question) *Result {
	result := s.result("who can " + q.Verb + " " + q.Target() + " " + where(q.Namespace))
	for _, c := range s.clusters() {
		for _, row := range s.rows(c) {
			ask := func(via eks.Route, lists ...[]eks.Right) (string, []Link) {
				answer, grounds := rbac.Best(q.Request, lists...)
				if answer == fact.No && via != eks.NoRoute && s.isBlind(c) {
					return fact.Maybe.String(), []Link{
						link(eks.Resource{}, "", "the cluster's roles and bindings could not be read"),
					}
				}
				var chain []Link
				for _, right := range grounds {
					chain = append(chain, rightLink(right))
				}
				return answer.String(), chain
			}
			before, was := ask(row.BeforeVia, row.RightsBefore, row.UnlistedBefore)
			after, is := ask(row.AfterVia, row.RightsAfter, row.UnlistedAfter)
			if len(was)+len(is) > 0 {
				result.Answers = append(result.Answers, Reply{
					Cluster: c.Name, ClusterARN: c.ARN, Principal: row.Principal, Before: before, After: after,
					Chain: bothSides(was, is),
				})
			}
		}
		if c.After.HiddenAdmin {
			result.Notes = append(result.Notes,
				"whoever created cluster "+c.Name+" may be an admin too, which nothing lists")
		}
	}
	result.Notes = append(append(result.Notes, q.notes...), s.meaningOfNo())
	return result
}

func where(namespace string) string {
	if namespace == "" {
		return "across the cluster"
	}
	return "in namespace " + namespace
}

func (s Subject) meaningOfNo() string {
	const meaning = `"no" means that nothing in sight grants it`
	if s.Live {
		return meaning + ". Nodes, service accounts and users of an identity provider are left out"
	}
	return meaning + ". A grant or binding that no plan holds would not show: --live reads those"
}
