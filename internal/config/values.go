package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/support/suggest"
)

// Level is error, warning, note or off.
type Level string

// Off silences a rule.
const Off Level = "off"

// Role is a role on a GitHub repository: write, maintain or admin. With nobody, no finding can be accepted.
type Role string

var (
	levels = []string{"error", "warning", "note", string(Off)}
	roles  = []string{"write", "maintain", "admin", "nobody"}
)

// UnmarshalYAML reads a level in any letter case.
func (l *Level) UnmarshalYAML(node *yaml.Node) error {
	return choose(node, "level", levels, (*string)(l))
}

// UnmarshalYAML reads a role in any letter case.
func (r *Role) UnmarshalYAML(node *yaml.Node) error { return choose(node, "role", roles, (*string)(r)) }

func choose(node *yaml.Node, noun string, choices []string, into *string) error {
	*into = strings.ToLower(strings.TrimSpace(node.Value))
	if slices.Contains(choices, *into) {
		return nil
	}
	return fmt.Errorf("line %d: unknown %s %q. Did you mean %q? The choices are %s",
		node.Line, noun, node.Value, suggest.Nearest(node.Value, choices), strings.Join(choices, ", "))
}

// Date is a day, best written as YYYY-MM-DD.
type Date struct{ day time.Time }

func (d Date) String() string { return d.day.Format(time.DateOnly) }

// Passed reports whether the whole day is over, in UTC.
func (d Date) Passed(now time.Time) bool { return !now.Before(d.day.AddDate(0, 0, 1)) }

var (
	timeOfDay  = regexp.MustCompile(`[T ]\d\d?:\d\d.*$`)
	ordinal    = regexp.MustCompile(`(\d)(st|nd|rd|th)\b`)
	separators = regexp.MustCompile(`[\s,./-]+`)
	// dateLayouts apply once the separators are single spaces.
	dateLayouts = []string{
		"2006 1 2", "20060102", "2 1 2006", "1 2 2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
		"2006 Jan 2",
	}
)

// UnmarshalYAML reads any spelling of a date that can mean only one day.
func (d *Date) UnmarshalYAML(node *yaml.Node) error {
	text := ordinal.ReplaceAllString(timeOfDay.ReplaceAllString(strings.TrimSpace(node.Value), ""), "$1")
	text = separators.ReplaceAllString(text, " ")
	var days []time.Time
	for _, layout := range dateLayouts {
		if day, err := time.Parse(layout, text); err == nil && !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	switch len(days) {
	case 0:
		return fmt.Errorf("line %d: %q is not a date. Write it as YYYY-MM-DD", node.Line, node.Value)
	case 1:
		d.day = days[0]
		return nil
	}
	return fmt.Errorf("line %d: %q could be %s or %s. Write it as YYYY-MM-DD", node.Line, node.Value, Date{days[0]},
		Date{days[1]})
}
