// Package autoscaler knows which release of Karpenter or of the cluster autoscaler a cluster runs. Each supports only
// some versions of Kubernetes.
package autoscaler

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/eksgate/eksgate/internal/dated"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/subject/workload"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Reading says what a plan tells of autoscalers.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{"helm_release": ""},
	Read:  func(rd *reading.Reader) { reading.Record(rd, rd.Managed("helm_release"), readRelease) },
}

// release is an autoscaler on one side of the apply.
type release struct {
	fact.ClusterRef
	chart, version string
}

// charts says, for each, which value overrides the version, and which version a chart has by default.
var charts = map[string]struct {
	imageTag []string
	installs func(chartVersion string) string
}{
	"karpenter":          {[]string{"controller", "image", "tag"}, func(same string) string { return same }},
	"cluster-autoscaler": {[]string{"image", "tag"}, autoscalerOfChart},
}

func readRelease(s reading.Side) *release {
	name := provider.ChartOf(s)
	chart, isKnown := charts[name]
	if !isKnown {
		return nil
	}
	found := &release{ClusterRef: provider.Of(s.Reader, s.Resource).Reaches, chart: name}
	values, isComplete := workload.ValuesOf(s)
	if tag := values.Get(chart.imageTag...); tag.Outline() != "" || !tag.Known() {
		found.version = numberIn(s.Reader, tag)
	} else if isComplete {
		given := s.Value("version")
		found.version = cmp.Or(recorded(s), s.Reader.Built(chart.installs(numberIn(s.Reader, given)), given))
	}
	return found
}

// recorded returns the version that Helm noted for the chart that is installed, unless the apply takes another.
func recorded(s reading.Side) string {
	if s.IsAfter && (s.Action != op.Update || s.Updates("version") || s.Updates("chart")) {
		return ""
	}
	return numberIn(s.Reader, s.Reader.Before(s.Resource).Raw("metadata", "app_version"))
}

var number = regexp.MustCompile(`^v?(\d{1,4}\.\d{1,4}\.\d{1,4})\b`)

// numberIn returns an exact version, such as 1.2.3. A range has none.
func numberIn(rd *reading.Reader, value val.Value) string {
	if match := number.FindStringSubmatch(value.Text()); match != nil && value.Assumes == "" {
		return rd.Built(match[1], value)
	}
	return ""
}

// autoscalerOfChart returns a minor version, or "" for a chart from the table's last row on, which may have any newer.
func autoscalerOfChart(text string) string {
	given, err := version.NewVersion(text)
	if err != nil {
		return ""
	}
	first := dated.Facts().Autoscaler.FirstChart
	minors := slices.Sorted(maps.Keys(first))
	next := slices.IndexFunc(minors, func(minor string) bool {
		return given.LessThan(version.Must(version.NewVersion(first[minor])))
	})
	if next < 1 {
		return ""
	}
	return minors[next-1]
}

// Releases holds the autoscalers of every cluster of a run.
type Releases cluster.Members[release]

// Join sorts them by cluster.
func Join(run fact.Run, clusters *cluster.Index) Releases {
	return Releases(cluster.MembersOf[release](run, clusters))
}

// Of describes those of a cluster that are there after the apply.
func (all Releases) Of(c *cluster.Joined) (found []eks.Autoscaler) {
	for _, change := range all[c] {
		if change.After != nil {
			found = append(found, eks.Autoscaler{
				Resource: change.Resource, Name: change.After.chart,
				Before: fact.ValueOr(change.Before).version, After: change.After.version,
			})
		}
	}
	return found
}
