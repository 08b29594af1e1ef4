package workload

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
)

// mention is the ARN of a role in a resource that may hand it on to a service account: a release's values, an
// application of Argo CD, a file in Git or a parameter. The text around it may be secret, so it is never shown.
type mention struct{ role string }

var roleARN = regexp.MustCompile(`arn:[\w-]+:iam::\d{12}:role/[\w+=.@/-]+`)

// mayHandOn is false for the resources of AWS that name a role in order to grant it something.
func mayHandOn(r *planparse.Resource) bool {
	return !r.IsData() && (!strings.HasPrefix(r.Type, "aws_") || r.Type == "aws_ssm_parameter")
}

func readMentions(rd *reading.Reader) {
	var resources []*planparse.Resource
	for _, r := range rd.Plan.Resources {
		if mayHandOn(r) {
			resources = append(resources, r)
		}
	}
	for _, change := range reading.Changes(rd, resources, mentionsIn) {
		fact.Add(rd.Found, fact.Each(change, func(m mention) string { return m.role })...)
	}
}

func mentionsIn(s reading.Side) *[]mention {
	var found []mention
	values := s.Before
	if s.IsAfter {
		values = s.After
	}
	for _, leaf := range values.Leaves() {
		if strings.Contains(leaf.Text(), ":role/") {
			for _, arn := range roleARN.FindAllString(leaf.Text(), -1) {
				found = append(found, mention{arn})
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return new(slices.Compact(found))
}
