package rbac

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/eksgate/eksgate/internal/eks"
)

// ruleSets gives equal rules one pointer, so that what is worked out about them is worked out once in a run.
type ruleSets struct {
	byName    map[string]*eks.RuleSet
	shortfall map[string][]rbacv1.PolicyRule
}

func newRuleSets() *ruleSets {
	return &ruleSets{byName: map[string]*eks.RuleSet{}, shortfall: map[string][]rbacv1.PolicyRule{}}
}

func (sets *ruleSets) named(name string, build func() eks.RuleSet) *eks.RuleSet {
	if sets.byName[name] == nil {
		set := build()
		set.Can, sets.byName[name] = abilitiesOf(set.Rules), &set
	}
	return sets.byName[name]
}

func (sets *ruleSets) of(set eks.RuleSet) *eks.RuleSet {
	name := fmt.Appendln(nil, set.Partial, set.Missing, set.Secret)
	for _, rule := range set.Rules {
		name = fmt.Appendf(name, "%q", [][]string{
			rule.Verbs, rule.APIGroups, rule.Resources, rule.ResourceNames, rule.NonResourceURLs,
		})
	}
	return sets.named(string(name), func() eks.RuleSet { return set })
}

// beyond returns what a set allows and the others do not, as rules of one verb and one resource each.
func (sets *ruleSets) beyond(set *eks.RuleSet, others ...*eks.RuleSet) []rbacv1.PolicyRule {
	if slices.Contains(others, set) {
		return nil
	}
	name := fmt.Appendf(nil, "%p", set)
	for _, other := range others {
		name = fmt.Appendf(name, "%p", other)
	}
	rest, isKnown := sets.shortfall[string(name)]
	if !isKnown {
		var held []rbacv1.PolicyRule
		for _, other := range others {
			held = append(held, other.Rules...)
		}
		_, rest = validation.Covers(held, set.Rules)
		sets.shortfall[string(name)] = rest
	}
	return rest
}

func covers(rules []rbacv1.PolicyRule, wanted rbacv1.PolicyRule) bool {
	covered, _ := validation.Covers(rules, []rbacv1.PolicyRule{wanted})
	return covered
}

// abilities gives each ability the requests that show it, any one of which is enough.
var abilities = []struct {
	ability  eks.Ability
	requests []string
}{
	{everything, []string{"* *.*"}},
	{"bind", []string{"bind clusterroles." + rbacGroup + " cluster-admin"}},
	{"escalate", []string{"escalate clusterroles,roles." + rbacGroup}},
	{"impersonate", []string{"impersonate users", "impersonate groups system:masters"}},
	{"act-as-service-accounts", []string{"impersonate serviceaccounts", "create serviceaccounts/token"}},
	{"read-secrets", []string{"get,list,watch secrets"}},
	{"write-secrets", []string{"create,update,patch secrets"}},
	{
		"run-workloads",
		[]string{
			"create pods,replicationcontrollers",
			"create,update,patch daemonsets,deployments,replicasets,statefulsets.apps",
			"create,update,patch cronjobs,jobs.batch",
		},
	},
	{"exec", []string{"create pods/exec,pods/attach"}},
	{"write-aws-auth", []string{"update,patch configmaps aws-auth"}},
	{"write-rbac", []string{"create,update,patch clusterrolebindings,clusterroles,rolebindings,roles." + rbacGroup}},
}

const everything eks.Ability = "everything"

func abilitiesOf(rules []rbacv1.PolicyRule) []eks.Ability {
	var found []eks.Ability
	for _, one := range abilities {
		if slices.ContainsFunc(one.requests, func(request string) bool {
			words := strings.Fields(request)
			resources, group, _ := strings.Cut(words[1], ".")
			wanted := rbacv1.PolicyRule{
				Verbs: strings.Split(words[0], ","), APIGroups: []string{group},
				Resources: strings.Split(resources, ","), ResourceNames: words[2:],
			}
			return slices.ContainsFunc(validation.BreakdownRule(wanted), func(single rbacv1.PolicyRule) bool {
				return covers(rules, single)
			})
		}) {
			found = append(found, one.ability)
		}
	}
	return found
}

// inWords gives a line for each resource of rules that beyond returned, as in "get, list secrets".
func inWords(rules []rbacv1.PolicyRule, secret bool) []string {
	if secret && len(rules) > 0 {
		return []string{"(sensitive) rules"}
	}
	verbs := map[string][]string{}
	for _, rule := range rules {
		target := strings.Join(rule.NonResourceURLs, "")
		if target == "" {
			target = strings.Join(append([]string{
				Request{Group: rule.APIGroups[0], Resource: rule.Resources[0]}.Target(),
			}, rule.ResourceNames...), " named ")
		}
		if !slices.Contains(verbs[target], rule.Verbs[0]) {
			verbs[target] = append(verbs[target], rule.Verbs[0])
		}
	}
	var lines []string
	for _, target := range slices.Sorted(maps.Keys(verbs)) {
		lines = append(lines, strings.Join(verbs[target], ", ")+" "+target)
	}
	return lines
}
