package diagnosis

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/log"
)

// Explain returns what an error means. It is empty for one that the table does not know.
func Explain(failure log.Diagnostic) eks.Diagnosis {
	text := textOf(failure)
	e := entryFor(text, failure)
	if e == nil {
		return eks.Diagnosis{}
	}
	parts := particulars(text, failure)
	for _, p := range e.patterns {
		for i, part := range p.compiled().FindStringSubmatch(text) {
			if name := p.compiled().SubexpNames()[i]; name != "" && part != "" {
				parts[name] = part
			}
		}
	}
	fill := func(template string) string {
		return blank.ReplaceAllStringFunc(template, func(name string) string { return parts[name[2:len(name)-1]] })
	}
	filled := eks.Diagnosis{
		Rule: cmp.Or(e.Rule, "plan-failed"), Meaning: fill(e.Meaning), Fix: fill(e.Fix),
		Recovery: fill(cmp.Or(e.Recovery, "the failing step changed nothing. Mend the cause and run again")),
	}
	for _, cause := range e.Causes {
		filled.Causes = append(filled.Causes, fill(cause))
	}
	return filled
}

var blank = regexp.MustCompile(`\$\{\w+\}`)

// textOf returns what the patterns see.
func textOf(failure log.Diagnostic) string {
	const longest = 8 << 10
	text := failure.Summary + " " + failure.Detail
	if len(text) > longest { // an error begins with the operation, and ends with the cause
		text = text[:longest/2] + " " + text[len(text)-longest/2:]
	}
	return "Error: " + text + " [" + failure.Address + failure.During + "]"
}

func entryFor(text string, failure log.Diagnostic) *entry {
	lower := strings.ToLower(text)
	misses := func(p pattern) bool { return !p.fits(text, lower) }
	for _, e := range table() {
		if !slices.ContainsFunc(e.patterns, misses) &&
			(e.Operation == "" || e.Operation == log.OperationOf(failure.Summary)) {
			return e
		}
	}
	return nil
}

// Find returns the lines that tell of a known failure, in text that is not Terraform's: the events or the log of a pod,
// or what kubectl printed. A controller repeats itself, so one line stands for all that mean the same.
func Find(text string) (failures []log.Diagnostic) {
	const searched, most = 256 << 10, 10
	shapes, meanings := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(text[max(0, len(text)-searched):]) {
		shape := varying.ReplaceAllString(line, "")
		if shapes[shape] {
			continue
		}
		shapes[shape] = true
		failure := log.Diagnostic{Summary: strings.Join(strings.Fields(line), " ")}
		if meaning := varying.ReplaceAllString(Explain(failure).Meaning, ""); meaning != "" && !meanings[meaning] {
			failures, meanings[meaning] = append(failures, failure), true
		}
		if len(failures) == most {
			break
		}
	}
	return failures
}

// varying fits the times and IDs by which the repeats of one line differ.
var varying = regexp.MustCompile(`\b[0-9a-f]{4,}\b|\d+`)
