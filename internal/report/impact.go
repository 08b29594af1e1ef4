package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
)

// ImpactRow is an impact with the line of its cause.
type ImpactRow struct {
	eks.Impact
	Location *finding.Location `json:"location,omitempty"`
}

// Duration says how long the apply takes for a cluster on which it has an impact.
type Duration struct {
	Cluster    string `json:"cluster"`
	ClusterARN string `json:"cluster_arn"`
	// Nodes counts those in sight before the apply.
	Nodes   int   `json:"nodes"`
	Minutes []int `json:"minutes"`
	// Rows is how many rows of the impact are its own. They come in the order of the durations.
	Rows int `json:"-"`
}

// impactTable is the impact on one cluster, in the words of one format.
type impactTable struct {
	sentence string
	rows     [][]string
}

var impactHeading = []string{"What", "Effect", "Because"}

func (r *Report) impactTables(s speech, place func(*finding.Location) string) (tables []impactTable) {
	label, rest := r.clusterLabels(speech{word: s.name}), r.Impact
	for _, d := range r.Durations {
		own := rest[:d.Rows]
		rest = rest[d.Rows:]
		tables = append(tables, impactTable{
			sentence: "This apply " + deeds(own, d.Nodes, label(d.Cluster, d.ClusterARN)) + lasting(d.Minutes) + ".",
			rows: each(own, func(row ImpactRow) []string {
				return []string{s.subjectOf(row), effectOf(row), s.sentence(row.Cause) + bracketed(place(row.Location))}
			}),
		})
	}
	return tables
}

// deeds words the gravest of what happens on a cluster.
func deeds(rows []ImpactRow, nodes int, cluster string) string {
	replaced, removed, isUpgraded := 0, 0, false
	for _, row := range rows {
		switch {
		case row.Kind == eks.OnControlPlane && row.Effect != eks.Upgrades:
			return string(row.Effect) + "s " + cluster
		case row.Effect == eks.Deletes:
			removed += row.Nodes
		default:
			replaced, isUpgraded = replaced+row.Nodes, isUpgraded || row.Effect == eks.Upgrades
		}
	}
	switch ofAll := " of " + counted(nodes, "node") + " on " + cluster; {
	case replaced > 0 && removed > 0:
		return fmt.Sprintf("replaces %d and removes %d", min(replaced, nodes-removed), removed) + ofAll
	case replaced > 0:
		return fmt.Sprint("replaces ", replaced, ofAll)
	case removed > 0:
		return fmt.Sprint("removes ", removed, ofAll)
	case isUpgraded:
		return "upgrades the control plane of " + cluster
	}
	return "restarts or removes parts of " + cluster
}

func lasting(minutes []int) string {
	switch low, high := minutes[0], minutes[1]; {
	case high < 2:
		return ""
	case low < 60:
		if high > 90 {
			return fmt.Sprintf(", and takes from %s to about %s", counted(low, "minute"), counted(hours(high), "hour"))
		}
		return fmt.Sprintf(", and takes about %d to %d minutes", low, high)
	default:
		return fmt.Sprintf(", and takes about %d to %d hours", hours(low), max(hours(high), hours(low)+1))
	}
}

func hours(minutes int) int { return int(math.Round(float64(minutes) / 60)) }

var kindNames = map[eks.ImpactKind]string{
	eks.OnNodeGroup: "Node group", eks.OnOwnGroup: "Auto Scaling group", eks.OnAutoModePool: "Auto Mode pool",
	eks.OnKarpenter: "Karpenter's", eks.OnFargateProfile: "Fargate profile", eks.OnAddon: "Add-on",
}

func (s speech) subjectOf(row ImpactRow) string {
	if row.Kind == eks.OnControlPlane {
		return "Control plane"
	}
	return kindNames[row.Kind] + " " + s.name(row.Name)
}

func effectOf(row ImpactRow) string {
	nodes := "its nodes"
	if row.Nodes > 0 {
		nodes = counted(row.Nodes, "node")
	}
	var parts []string
	switch runsPods := row.Kind == eks.OnAddon || row.Kind == eks.OnFargateProfile; {
	case row.Effect == eks.Upgrades:
		return "upgraded, while its API stays up"
	case row.Kind == eks.OnControlPlane:
		return string(row.Effect) + "d, with all that is in the cluster"
	case row.Effect == eks.Restarts:
		return "its pods restart"
	case runsPods:
		return string(row.Effect) + "d, and its pods go"
	case row.Nodes == 0 && (row.Kind == eks.OnNodeGroup || row.Kind == eks.OnOwnGroup):
		return "none of its nodes, if it is at its desired size of 0"
	case row.Effect != eks.Rolls:
		parts = []string{nodes + " " + string(row.Effect) + "d at once"}
	case row.AtOnce == 1 && row.Nodes > 1:
		parts = []string{nodes, "one at a time"}
	case row.AtOnce > 1:
		parts = []string{nodes, fmt.Sprintf("%d at a time", row.AtOnce)}
	default:
		parts = []string{nodes + " replaced"}
	}
	if !row.Awaited {
		parts = append(parts, "after the apply")
	}
	if row.IgnoresBudgets {
		parts = append(parts, "ignoring disruption budgets")
	}
	return strings.Join(parts, ", ")
}

func (t *textWriter) impact() {
	place := func(at *finding.Location) string {
		if at == nil {
			return ""
		}
		return inertLine(at.String())
	}
	for _, table := range t.report.impactTables(inTerminal, place) {
		t.line(t.paint(bold, table.sentence))
		t.line(aligned(append([][]string{impactHeading}, table.rows...)))
	}
}

// impactSections shows the first rows of the first clusters, and folds the rest.
func (m markdownWriter) impactSections() (shown, overflow []section) {
	const mostClusters, mostRows = 3, 5
	var more []string
	place := func(at *finding.Location) string {
		return strings.ReplaceAll(strings.TrimSpace(m.location(at)), "|", `\|`)
	}
	whole := func(rows [][]string) string {
		table := markdownTable(append([][]string{impactHeading}, rows...))
		return table.open + strings.Join(table.items, "") + table.end
	}
	for i, t := range m.impactTables(inMarkdown, place) {
		sentence := "**" + t.sentence + "**\n\n"
		if i >= mostClusters {
			more = append(more, sentence+whole(t.rows))
			continue
		}
		visible := markdownTable(append([][]string{impactHeading}, t.rows[:min(len(t.rows), mostRows)]...))
		visible.open, visible.priority = sentence+visible.open, tabled
		shown = append(shown, visible)
		if len(t.rows) > mostRows {
			more = append(more, whole(t.rows[mostRows:]))
		}
	}
	return shown, []section{titledFold("More that the apply restarts", more)}
}
