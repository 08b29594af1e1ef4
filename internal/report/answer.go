package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/query"
)

// AnswerStyle is how to write the answers to a question.
type AnswerStyle struct {
	// Format is text, markdown or json.
	Format string
	// Chains shows each answer's chain in full. Otherwise an answer is one row of a table.
	Chains bool
}

// WriteAnswers writes the result of who-can, why or can.
func WriteAnswers(w io.Writer, result *query.Result, style AnswerStyle) error {
	if style.Format == "json" {
		return WriteJSON(w, result)
	}
	a := answerWriter{Result: result, speech: inTerminal, isMarkdown: style.Format == "markdown"}
	if a.isMarkdown {
		a.speech = inMarkdown
		a.WriteString("### " + prose(capital(result.Question)) + "\n\n")
	}
	clusters := Report{}
	for _, answer := range result.Answers {
		clusters.Clusters = append(clusters.Clusters, Cluster{Name: answer.Cluster, ARN: answer.ClusterARN})
	}
	a.label = clusters.clusterLabels(a.speech)
	switch {
	case len(result.Answers) == 0:
		a.WriteString("Nobody in sight can.\n\n")
	case style.Chains:
		for _, answer := range result.Answers {
			a.chain(answer)
		}
	default:
		a.table()
	}
	for _, note := range result.Notes {
		a.WriteString("Note: " + a.sentence(note) + "\n")
		if a.isMarkdown {
			a.WriteString("\n")
		}
	}
	_, err := io.WriteString(w, a.String())
	return err
}

type answerWriter struct {
	strings.Builder
	*query.Result
	speech
	isMarkdown bool
	label      func(name, arn string) string
}

// sides keeps both of two texts, or the last if there is no plan.
func (a *answerWriter) sides(before, after, now string) []string {
	if a.HasPlans {
		return []string{before, after}
	}
	return []string{now}
}

func (a *answerWriter) subject(answer query.Reply) string {
	return a.name(cmp.Or(answer.Workload, shortARN(answer.Principal, answer.ClusterARN)))
}

func (a *answerWriter) table() {
	rows := [][]string{
		slices.Concat([]string{"Cluster", "Principal"}, a.sides("Before", "After", "Can"), []string{"Because"}),
	}
	for _, answer := range a.Answers {
		reasons := each(answer.Chain[:min(len(answer.Chain), 2)], func(l query.Link) string {
			return a.sentence(l.Text) + map[string]string{"before": " (before)", "after": " (after)"}[l.Side]
		})
		rows = append(rows, slices.Concat([]string{a.label(answer.Cluster, answer.ClusterARN), a.subject(answer)},
			a.sides(answer.Before, answer.After, answer.After), []string{strings.Join(reasons, "; ")}))
	}
	table := markdownTable(rows)
	if a.isMarkdown {
		a.WriteString(table.open + strings.Join(table.items, ""))
	} else {
		a.WriteString(aligned(rows))
	}
	a.WriteString("\n")
}

// claim is what an answer says yes or no to.
func (a *answerWriter) claim(answer query.Reply) string {
	cluster := "cluster " + a.label(answer.Cluster, answer.ClusterARN)
	switch {
	case a.Call != "" && answer.Workload != "":
		return "on " + cluster + " can " + a.sentence(a.Call)
	case a.Call != "":
		return "can " + a.sentence(a.Call)
	case answer.Workload != "":
		return "gets a role on " + cluster
	}
	return "has rights on " + cluster
}

func (a *answerWriter) chain(answer query.Reply) {
	verdict := strings.Join(a.sides(answer.Before+" before the apply", answer.After+" after it", answer.After), ", ")
	fmt.Fprintf(a, "%s %s: %s\n\n", a.subject(answer), a.claim(answer), a.strong(verdict))
	for _, l := range answer.Chain {
		text := map[string]string{"before": "before: ", "after": "after: "}[l.Side] + a.sentence(l.Text)
		if l.Broken {
			text = a.strong("BROKEN") + " " + text
		}
		place := l.Address
		if l.Location != nil {
			text += bracketed(a.name(l.Location.String()))
		} else if place != "" {
			text += bracketed(a.name(place))
		}
		a.WriteString("- " + text + "\n")
		if l.Fix != "" {
			a.WriteString("  - fix: " + a.sentence(l.Fix) + "\n")
		}
	}
	a.WriteString("\n")
}
