package report

import (
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/support/inert"
)

// inertLine is inert.Text for text that may begin a line, where the runner obeys "::" too.
func inertLine(text string) string {
	text = inert.Text(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\t", "  "))
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		return strings.Replace(text, "::", ": :", 1)
	}
	return text
}

var (
	plainWord = regexp.MustCompile(`^[("]?(-?[\pL\d]+(['-]\pL+)*|\d+(\.\d+)+)?[")]*[,.:;]?$`)
	backticks = regexp.MustCompile("`+")
)

// prose writes text as Markdown. Every word that is more than letters goes into a code span,
// which sets addresses off and leaves no markup, link or mention alive.
func prose(text string) string {
	var out, span []string
	flush := func() {
		if len(span) > 0 {
			joined := strings.Join(span, " ")
			body := strings.TrimRight(joined, ",.:;")
			if strings.Count(body, ")") > strings.Count(body, "(") {
				body = strings.TrimSuffix(body, ")")
			}
			out, span = append(out, code(body)+joined[len(body):]), nil
		}
	}
	for word := range strings.FieldsSeq(inert.Text(text)) {
		if plainWord.MatchString(word) && !strings.HasPrefix(word, "::") {
			flush()
			out = append(out, word)
			continue
		}
		span = append(span, word)
		if strings.HasSuffix(word, ",") {
			flush()
		}
	}
	flush()
	return strings.Join(out, " ")
}

// code writes text as a code span.
func code(text string) string {
	text = inert.Text(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// cell writes text as a code span in a table, where a pipe splits cells even then.
func cell(text string) string {
	return strings.ReplaceAll(code(strings.ReplaceAll(text, `\|`, `\ |`)), "|", `\|`)
}

func codeBlock(language, text string) string {
	var body strings.Builder
	for line := range strings.Lines(text) {
		body.WriteString(inertLine(line) + "\n")
	}
	fence := fenceFor(text, 3)
	return fence + language + "\n" + body.String() + fence + "\n"
}

func fenceFor(text string, length int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
