package log

import (
	"regexp"
	"slices"
	"strings"
)

// terragruntErrors fit an error in Terragrunt's log formats: pretty, bare, key-value and JSON.
var terragruntErrors = []*regexp.Regexp{
	regexp.MustCompile(`(?:^|\s)(?:\d\d:\d\d:\d\d\.\d{3} ERROR|ERRO\[\d+\]) +(?:\[(?P<unit>[^\]]+)\] )?(?P<text>.+)`),
	regexp.MustCompile(`(?:^|\s)time=\S+ level=error (?:prefix=\[?(?P<unit>[^\s\]]+)\]? )?.*?msg=(?P<text>.+)`),
	regexp.MustCompile(
		`^\{"time":"[^"]+", ?"level":"error", ?(?:"working-dir":"(?P<unit>[^"]+)")?.*?"msg":"(?P<text>.+)"`),
}

func (p *parser) readTerragruntError(line string) {
	mayBeError := strings.Contains(line, "ERRO") || strings.Contains(line, "error")
	if !mayBeError || len(p.terragrunt) >= maxErrors {
		return
	}
	for _, pattern := range terragruntErrors {
		match := pattern.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		unit, text := match[pattern.SubexpIndex("unit")], strings.TrimSpace(match[pattern.SubexpIndex("text")])
		if unit != "" {
			unit = "unit " + unit + ": "
		}
		if !slices.ContainsFunc(p.terragrunt, func(d Diagnostic) bool { return strings.HasPrefix(d.Summary, unit) }) {
			p.terragrunt = append(p.terragrunt, Diagnostic{Summary: unit + text})
		}
	}
}
