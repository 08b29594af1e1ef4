package log

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// maxLines bounds a diagnostic whose end nothing marks.
const maxLines = 40

// draft is a diagnostic that is being read.
type draft struct {
	Diagnostic
	isError, boxed, pastSummary bool
	prefix                      *regexp.Regexp
	unit                        string
	lines                       int
}

var (
	withLine = regexp.MustCompile(`^with (.+),$`)
	onLine   = regexp.MustCompile(`^on (.+?) line (\d+)`)
	// quotedSource is a line of the configuration, or a value in it.
	quotedSource = regexp.MustCompile(`^(\d+: |[├│])`)
)

func (d *draft) add(line string) {
	line = strings.TrimSpace(line)
	if isRefusedRule := strings.HasPrefix(line,
		"{APIGroups:"); isRefusedRule { // Kubernetes lists hundreds, before the address
		return
	}
	d.lines++
	if d.lines > maxLines {
		return
	}
	with, on := withLine.FindStringSubmatch(line), onLine.FindStringSubmatch(line)
	switch {
	case line == "":
		d.pastSummary = true
	case with != nil && d.Address == "":
		d.Address, d.pastSummary = with[1], true
	case on != nil && d.File == "":
		d.File, d.pastSummary = on[1], true
		d.Line, _ = strconv.Atoi(on[2]) // an absurd number is no line
	case !d.pastSummary:
		d.Summary += " " + line
	case !quotedSource.MatchString(line):
		d.Detail += " " + line
	}
}

func (d *draft) finish() Diagnostic {
	fold := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	d.Summary, d.Detail = fold(d.Summary), fold(d.Detail)
	finished := d.Diagnostic
	if d.File != "" && d.unit != "" {
		finished.File = path.Join(d.unit, d.File)
	}
	return finished
}
