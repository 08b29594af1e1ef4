package log

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// progress holds the slow operations that have not ended, by address. An error during a destroy names no resource,
// and these are the only sign of where it hung.
type progress map[string]string

var progressLine = regexp.MustCompile(
	`([a-z][\w.-]*(?:\[[^\]]*\][\w.-]*)*): (?:Still (creating|modifying|destroying)\.\.\.|\w+ complete after)`)

func (p progress) read(line string) {
	if !strings.Contains(line, ": Still ") && !strings.Contains(line, " complete after") {
		return
	}
	switch match := progressLine.FindStringSubmatch(line); {
	case match == nil:
	case match[2] == "":
		delete(p, match[1])
	case len(p) < maxErrors:
		p[match[1]] = match[2]
	}
}

func (p progress) unfinished() string {
	const shown = 5
	var operations []string
	for _, address := range slices.Sorted(maps.Keys(p))[:min(len(p), shown)] {
		operations = append(operations, p[address]+" "+address)
	}
	return strings.Join(operations, ", ")
}
