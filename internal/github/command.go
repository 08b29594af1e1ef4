package github

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// acceptCommand is one line "/eksgate accept FINGERPRINT... REASON".
type acceptCommand struct {
	fingerprints []string
	reason       string
}

var (
	commandLine = regexp.MustCompile(`(?i)^/eksgate[ \t]+accept(\s|$)`)
	fingerprint = regexp.MustCompile("^`?([0-9a-fA-F]{12})`?[,:]?$")
	// aside starts text that is shown as an example, or not shown at all.
	aside = regexp.MustCompile("(?mi)^[ \t]*(```|~~~|<)|<!--")
)

// parseCommands finds the commands that begin a line of a comment, before any code block or HTML.
func parseCommands(body string) (commands []acceptCommand) {
	if at := aside.FindStringIndex(body); at != nil {
		body = body[:at[0]]
	}
	for _, line := range ownLines(body) {
		start := commandLine.FindString(line)
		if start == "" {
			continue
		}
		var command acceptCommand
		words := strings.Fields(line[len(start):])
		for ; len(words) > 0 && fingerprint.MatchString(words[0]); words = words[1:] {
			command.fingerprints = append(command.fingerprints,
				strings.ToLower(fingerprint.FindStringSubmatch(words[0])[1]))
		}
		command.reason = strings.Join(words, " ")
		commands = append(commands, command)
	}
	return commands
}

// isComplete reports whether the command names a finding and gives a reason, other than the hint's placeholder.
func (c acceptCommand) isComplete() bool {
	return len(c.fingerprints) > 0 && !slices.Contains([]string{"", "REASON"}, c.reason)
}

// ownLines returns the lines that a comment says in its own voice: not those in a quotation, a list or a code block.
func ownLines(body string) (lines []string) {
	source := []byte(body)
	for block := goldmark.DefaultParser().Parse(
		text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		if block.Kind() == ast.KindParagraph {
			lines = slices.AppendSeq(lines, strings.Lines(string(block.Lines().Value(source))))
		}
	}
	return lines
}
