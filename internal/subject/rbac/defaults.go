package rbac

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/eksgate/eksgate/internal/eks"
)

//go:embed defaults.json
var defaultsJSON []byte

// defaultsFile holds the rules of EKS's access policies and of Kubernetes' own roles, which share named lists of rules.
type defaultsFile struct {
	AccessPolicies map[string][]string `json:"access_policies"`
	// InPart holds the access policies that allow at least these rules.
	InPart       map[string][]string `json:"access_policies_in_part"`
	ClusterRoles map[string]struct {
		Rules       []string `json:"rules"`
		Aggregates  bool     `json:"aggregates"`
		AggregateTo string   `json:"aggregate_to"`
	} `json:"cluster_roles"`
	// Each field of a rule is a list of words.
	Rules map[string][]struct{ Verbs, Groups, Resources, URLs string } `json:"rules"`
}

var defaults = sync.OnceValue(func() (file defaultsFile) {
	if err := json.Unmarshal(defaultsJSON, &file, json.MatchCaseInsensitiveNames(true)); err != nil {
		panic(err) // it is built in, and every test reads it
	}
	return file
})

func defaultRules(lists ...string) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, list := range lists {
		for _, words := range defaults().Rules[list] {
			rule := rbacv1.PolicyRule{
				Verbs: strings.Fields(words.Verbs), Resources: strings.Fields(words.Resources),
				NonResourceURLs: strings.Fields(words.URLs),
			}
			if words.URLs == "" {
				rule.APIGroups = []string{words.Groups}
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

// defaultRoles holds the ClusterRoles that every cluster starts with, as far as people are bound to them.
var defaultRoles = sync.OnceValue(func() map[key]*role {
	const label = rbacGroup + "/aggregate-to-"
	roles := map[key]*role{}
	for name, given := range defaults().ClusterRoles {
		r := &role{
			rules:  defaultRules(given.Rules...),
			labels: map[string]string{"kubernetes.io/bootstrapping": "rbac-defaults"},
		}
		if given.AggregateTo != "" {
			r.labels[label+given.AggregateTo] = "true"
		}
		if given.Aggregates {
			r.selectors = []metav1.LabelSelector{{MatchLabels: map[string]string{label + name: "true"}}}
		}
		roles[clusterRole(name)] = r
	}
	return roles
})

// policyRules returns the rules of an access policy. One that is not on file in full may allow anything more.
func (sets *ruleSets) policyRules(name string) *eks.RuleSet {
	lists, isOnFile := defaults().AccessPolicies[name]
	if !isOnFile {
		lists = defaults().InPart[name]
	}
	return sets.named("policy "+name, func() eks.RuleSet {
		return eks.RuleSet{Rules: defaultRules(lists...), Partial: !isOnFile}
	})
}

func (sets *ruleSets) listed(list string) *eks.RuleSet {
	return sets.named("list "+list, func() eks.RuleSet { return eks.RuleSet{Rules: defaultRules(list)} })
}
