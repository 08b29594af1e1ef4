package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/inert"
)

// A graph has one box for all the principals that share a route and its outcome, so its size has a bound.
const (
	namesPerBox = 6
	nameWidth   = 48
)

// layout keeps each name on a line of its own, and the boxes close.
const layout = "---\nconfig: {flowchart: {wrappingWidth: 500, nodeSpacing: 16}}\n---\n"

// condition says how a route fares. Boxes are drawn in this order.
type condition int

const (
	broken condition = iota
	uncertain
	working
	overridden
)

var looks = map[condition]struct{ class, style, arrow string }{
	broken:     {"broken", "fill:#ffebe9,stroke:#cf222e,stroke-width:2px,color:#82071e", "-.-x"},
	uncertain:  {"uncertain", "fill:#fff8c5,stroke:#9a6700,color:#4d2d00", "-.->"},
	working:    {"working", "fill:#dafbe1,stroke:#1a7f37,color:#003d16", "-->"},
	overridden: {"overridden", "fill:#f6f8fa,stroke:#8c959f,color:#57606a", "-.-"},
}

var routeNames = map[eks.Route]string{eks.ViaEntry: "access entries", eks.ViaAWSAuth: "aws-auth"}

// path is a route into a cluster, with what comes of it. Nodes with no grant have no route.
type path struct {
	condition condition
	route     eks.Route
	outcome   string
}

type box struct {
	path
	names []string
}

// graphs draws who reaches each audited cluster, and by which route.
func (m markdownWriter) graphs() []string {
	var graphs []string
	troubled, name := m.findingsByCluster(), m.clusterLabels(inMarkdown)
	for _, cluster := range m.Audited {
		isShown := !m.isLargeFleet() || len(troubled[cluster.ARN]) > 0 && len(graphs) < fewClusters
		if boxes := boxesOf(cluster); len(boxes) > 0 && isShown {
			graphs = append(graphs, "Who reaches "+name(cluster.Name, cluster.ARN)+":\n\n"+codeBlock("mermaid",
				flowchart(cluster, boxes))+"\n")
		}
	}
	return graphs
}

func boxesOf(cluster eks.Cluster) []box {
	names := map[path][]string{}
	for _, p := range cluster.Principals {
		for _, way := range pathsOf(cluster, p) {
			names[way] = append(names[way], principalName(eks.AccessRow{ClusterARN: cluster.ARN, Principal: p.ARN}))
		}
	}
	var boxes []box
	for way, sharing := range names {
		boxes = append(boxes, box{way, sharing})
	}
	slices.SortFunc(boxes, func(a, b box) int {
		return cmp.Or(cmp.Compare(b.route, a.route), cmp.Compare(a.condition, b.condition),
			cmp.Compare(a.outcome, b.outcome))
	})
	return boxes
}

func pathsOf(cluster eks.Cluster, p eks.Principal) []path {
	var paths []path
	for _, grant := range p.Grants {
		condition, outcome := outcomeOf(cluster, p, grant)
		paths = append(paths, path{condition, grant.Kind, outcome})
	}
	runsNodes := slices.ContainsFunc(p.Uses, func(use eks.Use) bool { return use.Kind != eks.UseControlPlane })
	switch {
	case len(paths) > 0 || !runsNodes:
		return paths
	case cluster.Live.Entries && cluster.Live.AWSAuth:
		return []path{{broken, eks.NoRoute, "nodes with no grant"}}
	}
	return []path{{uncertain, eks.NoRoute, "grant not read"}}
}

func outcomeOf(cluster eks.Cluster, p eks.Principal, grant eks.Grant) (condition, string) {
	switch state := grant.After; {
	case !p.After.Exists:
		return broken, "not in IAM"
	case state.Status == eks.Stale:
		return broken, "stale entry"
	case state.Status == eks.Ignored:
		return broken, "row ignored"
	case state.Status == eks.Shadowed:
		return overridden, "shadowed by an entry"
	case state.Level == eks.UnknownLevel:
		return uncertain, "rights not read"
	case grant.Kind == eks.ViaEntry && !cluster.Live.Entries && grant.Origin == eks.FromEKS,
		grant.Kind == eks.ViaAWSAuth && !cluster.Live.AWSAuth:
		return uncertain, "presumed, not read"
	case state.Level == eks.NoAccess:
		return broken, "no policy or group"
	default:
		return working, string(state.Level)
	}
}

func flowchart(cluster eks.Cluster, boxes []box) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, "  "+format+"\n", args...) }
	out.WriteString(layout + "flowchart LR\n")
	line(`eks(["<b>%s</b><br/>%s"])`, label(cluster.Name), label(string(cluster.After.Mode)))
	targets := map[eks.Route]string{}
	for i, b := range boxes {
		if name, ok := routeNames[b.route]; ok && targets[b.route] == "" {
			targets[b.route] = fmt.Sprintf("route%d", i)
			line(`%s{{"%s"}} ==> eks`, targets[b.route], name)
		}
		look := looks[b.condition]
		line(`box%d["%s"]:::%s %s %s`, i, b.text(), look.class, look.arrow, cmp.Or(targets[b.route], "eks"))
	}
	for c := broken; c <= overridden; c++ {
		if slices.ContainsFunc(boxes, func(b box) bool { return b.condition == c }) {
			line("classDef %s %s", looks[c].class, looks[c].style)
		}
	}
	return out.String()
}

func (b box) text() string {
	title := fmt.Sprintf("%s (%d)", b.outcome, len(b.names))
	if b.condition == broken {
		title = "BROKEN: " + title // colour alone would not reach every reader
	}
	lines := append([]string{"<b>" + title + "</b>"}, each(b.names[:min(len(b.names), namesPerBox)], label)...)
	if rest := len(b.names) - namesPerBox; rest > 0 {
		lines = append(lines, fmt.Sprintf("<i>and %d more</i>", rest))
	}
	return strings.Join(lines, "<br/>")
}

// label makes a name inert. Mermaid reads HTML, Markdown and its own syntax in a label, so all but letters,
// digits, slashes and dashes become entities. A long name loses its middle: both ends tell roles apart.
func label(name string) string {
	runes := []rune(inert.Text(name))
	if len(runes) > nameWidth {
		runes = slices.Concat(runes[:nameWidth/4], []rune("…"), runes[len(runes)-nameWidth*3/4:])
	}
	var safe strings.Builder
	for _, r := range runes {
		if isPlain := unicode.In(r, unicode.Letter, unicode.Digit) || r == '/' ||
			r == '-'; isPlain && r <= unicode.MaxASCII {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}
