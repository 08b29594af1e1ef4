package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// speech words a cell for one format. Whatever a plan can choose goes through name or word.
type speech struct {
	// name sets a text off, and word does so only if it is more than letters.
	name, word, strong func(string) string
}

var (
	inMarkdown = speech{
		name:   func(text string) string { return cell(clip(text)) },
		strong: func(text string) string { return "**" + text + "**" },
		word: func(text string) string {
			if plainWord.MatchString(text) {
				return clip(text)
			}
			return cell(clip(text))
		},
	}
	inTerminal = speech{name: inertLine, word: inertLine, strong: func(text string) string { return text }}
)

func (s speech) sentence(text string) string {
	return strings.Join(each(strings.Fields(text), s.word), " ")
}

// names joins the first few, and counts the rest.
func (s speech) names(names []string, shown int) string {
	joined := strings.Join(each(names[:min(len(names), shown)], s.name), ", ")
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", joined, len(names)-shown)
	}
	return joined
}

// table says what changes for each subject on each cluster, gravest first.
type table struct {
	subject string
	lines   []line
}

// line is one row, in the words of one format.
type line struct {
	cluster, subject, before, after string
	gravity                         gravity
	isBroken                        bool
}

type gravity int

const (
	routine gravity = iota
	widening
	losing
)

// tables returns the tables that have a row. An audit has no "before".
func (r *Report) tables(s speech) []table {
	all := []table{{"Principal", r.accessLines(s)}, {"Service account", r.workloadLines(s)}}
	for i, t := range all {
		if r.isLargeFleet() {
			all[i].lines = filter(t.lines, func(l line) bool { return l.isBroken })
		}
	}
	for _, t := range all {
		slices.SortStableFunc(t.lines, func(a, b line) int { return cmp.Compare(b.gravity, a.gravity) })
	}
	return filter(all, func(t table) bool { return len(t.lines) > 0 })
}

// rows returns the heading of a table, and the cells of some of its lines.
func (r *Report) rows(t table, lines []line) [][]string {
	if r.Audit {
		return append([][]string{{"Cluster", t.subject, "Access"}}, each(lines, func(l line) []string {
			return []string{l.cluster, l.subject, l.after}
		})...)
	}
	return append([][]string{{"Cluster", t.subject, "Before", "After"}}, each(lines, func(l line) []string {
		return []string{l.cluster, l.subject, l.before, l.after}
	})...)
}

// aligned lays out a heading and its rows for a terminal.
func aligned(rows [][]string) string {
	var out strings.Builder
	cells := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for i, row := range rows {
		if i == 0 {
			row = each(row, strings.ToUpper)
		}
		fmt.Fprintln(cells, strings.Join(row, "	"))
	}
	_ = cells.Flush() // a strings.Builder does not fail
	return out.String()
}

// abridged merges the many lines that differ only in their subject. The rest holds what it leaves out.
func (t table) abridged() (shown, rest []line) {
	const named, most = 3, 20
	var order []line
	alike := map[line][]line{}
	for _, l := range t.lines {
		change := l
		change.subject = ""
		if alike[change] == nil {
			order = append(order, change)
		}
		alike[change] = append(alike[change], l)
	}
	for _, change := range order {
		switch lines := alike[change]; {
		case len(shown) >= most:
			rest = append(rest, lines...)
		case len(lines) <= named:
			shown = append(shown, lines...)
		default:
			subjects := each(lines[:named], func(l line) string { return l.subject })
			change.subject = fmt.Sprintf("%s and %d more", strings.Join(subjects, ", "), len(lines)-named)
			shown, rest = append(shown, change), append(rest, lines[named:]...)
		}
	}
	return shown, rest
}

// clusterLabels tells clusters of one name apart, by the account or region in which they differ.
func (r *Report) clusterLabels(s speech) func(name, arn string) string {
	regions, accounts := map[string]map[string]bool{}, map[string]map[string]bool{}
	for _, c := range r.Clusters {
		if regions[c.Name] == nil {
			regions[c.Name], accounts[c.Name] = map[string]bool{}, map[string]bool{}
		}
		region, account := placeOf(c.ARN)
		regions[c.Name][region], accounts[c.Name][account] = true, true
	}
	return func(name, arn string) string {
		region, account := placeOf(arn)
		var marks []string
		if len(accounts[name]) > 1 && account != "" {
			marks = append(marks, s.word(account))
		}
		if len(regions[name]) > 1 && region != "" {
			marks = append(marks, s.word(region))
		}
		return s.word(name) + bracketed(strings.Join(marks, ", "))
	}
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}
