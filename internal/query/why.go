package query

import (
	"fmt"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

// Why gives the chain from a principal to its rights, or from NAMESPACE/SERVICE-ACCOUNT to its role.
func Why(s Subject, name string, findings []finding.Finding) (*Result, error) {
	result := s.result("what " + name + " gets, and why")
	var names []string
	for _, c := range s.clusters() {
		answered := len(result.Answers)
		for _, p := range c.Principals {
			names = append(names, p.Name)
			if isNamed(p, name) {
				result.Answers = append(result.Answers, s.explainPrincipal(c, p))
			}
		}
		// Only a full read of the grants shows that there is none.
		if isARN := strings.HasPrefix(name, "arn:"); len(result.Answers) == answered && isARN && c.Live.Entries &&
			c.Live.AWSAuth {
			outside := eks.Access{Exists: true, Via: eks.NoRoute}
			result.Answers = append(result.Answers, s.explainPrincipal(c, eks.Principal{
				ARN: name, Name: iamarn.Short(name), Before: outside, After: outside,
			}))
		}
		for _, w := range c.Workloads {
			names = append(names, w.Namespace+"/"+w.ServiceAccount)
			if strings.EqualFold(names[len(names)-1], name) {
				result.Answers = append(result.Answers, explainWorkload(c, w, findings))
			}
		}
	}
	if len(result.Answers) > 0 {
		result.Notes = []string{s.meaningOfNo()}
		return result, nil
	}
	return nil, s.notInSight("no grant, and no service account with a role,", name, names)
}

// notInSight is the error for a name that is none of those in sight.
func (s Subject) notInSight(what, name string, names []string) error {
	hint := ""
	if len(names) > 0 {
		hint = " The nearest name is " + suggest.Nearest(iamarn.Short(name), names) + "."
	}
	if !s.Live {
		hint += " Add --live to read what no plan holds."
	}
	return fmt.Errorf("%s is in sight for %s.%s", what, name, strings.TrimSuffix(hint, "."))
}
