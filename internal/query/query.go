// Package query answers questions about the model: who can do something, why someone gets what they get, and
// what a role may do.
package query

import (
	"errors"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
)

// Result holds the answers to one question.
type Result struct {
	// Question is in words.
	Question string   `json:"question"`
	Answers  []Reply  `json:"answers"`
	Notes    []string `json:"notes"`
	// HasPlans is false when only the account was read, and so both sides are the same.
	HasPlans bool `json:"-"`
	// Call is what each answer says that its subject can do, if the question is about a call to AWS.
	Call string `json:"-"`
}

// Reply is about one principal or service account on one cluster.
type Reply struct {
	Cluster    string `json:"cluster"`
	ClusterARN string `json:"cluster_arn,omitempty"`
	// Principal is an ARN. For a workload, it is that of the role which it names.
	Principal string `json:"principal"`
	Workload  string `json:"workload,omitempty"`
	// Before and After are yes, no or unknown.
	Before string `json:"before"`
	After  string `json:"after"`
	Chain  []Link `json:"chain"`
}

// Link is one step from an identity to what it gets.
type Link struct {
	finding.Step
	// Side is before, after or both.
	Side   string `json:"side"`
	Broken bool   `json:"broken"`
	Fix    string `json:"fix,omitempty"`
}

// Subject is what a question is asked of.
type Subject struct {
	*eks.Model
	// Live is true when the account was read too.
	Live bool
	// Picks reports whether the question is about a cluster.
	Picks func(eks.Cluster) bool
}

// HasCluster fails unless the question is about some cluster.
func (s Subject) HasCluster() error {
	if !slices.ContainsFunc(s.Clusters, s.Picks) {
		return errors.New("no such EKS cluster is in sight. Give a plan or --state that has it, check --cluster, " +
			"or add --live")
	}
	return nil
}

func (s Subject) clusters() []eks.Cluster {
	return slices.DeleteFunc(slices.Clone(s.Clusters), func(c eks.Cluster) bool { return !s.Picks(c) })
}

func (s Subject) result(question string) *Result {
	return &Result{Question: question, HasPlans: len(s.Plans) > 0}
}

func (s Subject) rows(c eks.Cluster) []eks.AccessRow {
	return slices.DeleteFunc(slices.Clone(s.Access), func(row eks.AccessRow) bool { return row.ClusterID != c.ID })
}

// isBlind reports whether a live read was asked for, and did not get the cluster's RBAC.
func (s Subject) isBlind(c eks.Cluster) bool { return s.Live && c.Before.Exists && !c.Live.RBAC }

func link(resource eks.Resource, attribute, text string) Link {
	return Link{
		Step: finding.Step{
			Text: text, Plan: resource.Plan, Address: resource.Address, Attribute: attribute,
			Live: resource.Origin == eks.FromLive,
		},
	}
}

func (l Link) broken(fix string) Link {
	l.Broken, l.Fix = true, fix
	return l
}

// bothSides lays two chains over each other. A link that only one has comes before the next that they share.
func bothSides(before, after []Link) []Link {
	position := map[string]int{}
	for i, l := range slices.Backward(after) {
		position[l.Text] = i
	}
	var chain []Link
	add := func(side string, links ...Link) {
		for _, l := range links {
			l.Side = side
			if side == "before" {
				l.Fix = ""
			}
			chain = append(chain, l)
		}
	}
	next := 0
	for _, l := range before {
		if i, isShared := position[l.Text]; isShared && i >= next {
			add("after", after[next:i]...)
			add("both", after[i])
			next = i + 1
		} else {
			add("before", l)
		}
	}
	add("after", after[next:]...)
	return chain
}
