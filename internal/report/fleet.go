package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/finding"
)

// fewClusters is how many an audit can show in full. Beyond that, it shows only what is wrong.
const fewClusters = 5

func (r *Report) isLargeFleet() bool { return r.Audit && len(r.Clusters) > fewClusters }

// overview has a row for each cluster of an audit of several, worst first, under a heading.
func (r *Report) overview(s speech) [][]string {
	if !r.Audit || len(r.Clusters) < 2 {
		return nil
	}
	found := r.findingsByCluster()
	count := func(c Cluster, severity finding.Severity) int {
		return len(filter(found[c.ARN], func(f finding.Finding) bool { return f.Severity == severity }))
	}
	clusters := slices.SortedStableFunc(slices.Values(r.Clusters), func(a, b Cluster) int {
		return cmp.Or(count(b, finding.Error)-count(a, finding.Error),
			count(b, finding.Warning)-count(a, finding.Warning), strings.Compare(a.Name, b.Name))
	})
	return append([][]string{{"Cluster", "Account", "Region", "Result"}}, each(clusters, func(c Cluster) []string {
		region, account := placeOf(c.ARN)
		result := cmp.Or(tally(found[c.ARN], func(finding.Finding) bool { return true }), "passed")
		if count(c, finding.Error) > 0 {
			result = s.strong(result)
		}
		return []string{s.word(c.Name), s.word(account), s.word(region), result}
	})...)
}

func (r *Report) findingsByCluster() map[string][]finding.Finding {
	found := map[string][]finding.Finding{}
	for _, f := range r.Findings {
		if f.Severity != finding.Note {
			found[f.ClusterARN] = append(found[f.ClusterARN], f)
		}
	}
	return found
}

func placeOf(clusterARN string) (region, account string) {
	parsed, _ := arn.Parse(clusterARN) // a cluster without an ARN has neither
	return parsed.Region, parsed.AccountID
}

// namesake returns the ARN of a finding's cluster if another has its name, and otherwise "".
func (r *Report) namesake(f finding.Finding) string {
	if f.Plan == "" &&
		slices.ContainsFunc(r.Clusters, func(c Cluster) bool { return c.Name == f.Cluster && c.ARN != f.ClusterARN }) {
		return f.ClusterARN
	}
	return ""
}
