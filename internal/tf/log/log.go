// Package log finds the errors in the output of a Terraform or OpenTofu run: plain, coloured, box-drawn,
// -json, or behind the line prefixes of Terragrunt or a CI system. It knows nothing of EKS.
package log

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// maxErrors bounds the errors taken from one log. A failed provider repeats itself for every object.
const maxErrors = 200

// Diagnostic is one error, with its white space folded.
type Diagnostic struct {
	Summary, Detail, Address, File string
	Line                           int
	// During names what was left unfinished, such as "destroying helm_release.x", for an error that has no address.
	During string
}

// Log is what the output of a run says.
type Log struct {
	Errors []Diagnostic
	// Finished is true when the output shows a plan or an apply that came to its end.
	Finished bool
}

var (
	// spacing undoes what a terminal, or a copy from a web page, does to line ends and spaces.
	spacing  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")
	colour   = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	finished = regexp.MustCompile(`Plan: \d+ to |No changes\.|(Apply|Destroy) complete!|Changes to Outputs:`)
	// wrapperError is what a CI system or a wrapper adds after the real error.
	wrapperError = regexp.MustCompile(
		`^(Process completed with exit code|(Terraform|OpenTofu) exited with code|exit status \d+$)`)
)

// Parse reads a run's output.
func Parse(text string) Log {
	p := &parser{open: map[string]*draft{}, prefixes: map[string]*regexp.Regexp{}, progress: progress{}}
	for line := range strings.Lines(spacing.Replace(text)) {
		p.read(line, true)
		if p.errors > maxErrors {
			break
		}
	}
	var log Log
	var seen []Diagnostic
	log.Finished = p.finished
	for _, d := range p.drafts {
		// Terragrunt repeats each error at the end, without its unit.
		diagnostic, bare := d.finish(), d.Diagnostic
		if diagnostic.Address == "" {
			diagnostic.During = p.progress.unfinished()
		}
		isNoEcho := d.unit != "" || !slices.Contains(seen, bare)
		if !slices.Contains(log.Errors, diagnostic) && isNoEcho {
			log.Errors, seen = append(log.Errors, diagnostic), append(seen, bare)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(log.Errors),
		func(d Diagnostic) bool { return wrapperError.MatchString(d.Summary) }); len(own) > 0 {
		log.Errors = own
	} else if len(p.terragrunt) > 0 {
		log.Errors = p.terragrunt
	}
	return log
}

type parser struct {
	drafts []*draft
	errors int
	// open holds the diagnostics still being read, by the shape of their prefix: parallel units interleave.
	open     map[string]*draft
	prefixes map[string]*regexp.Regexp
	finished bool
	progress progress
	// terragrunt holds the first of Terragrunt's own errors for each unit. A unit can fail before Terraform starts.
	terragrunt []Diagnostic
}

func (p *parser) read(line string, mayBeRecord bool) {
	if strings.Contains(line, "\x1b") {
		line = colour.ReplaceAllString(line, "")
	}
	line = strings.TrimRight(line, "\r\n")
	p.readTerragruntError(line)
	p.progress.read(line)
	if mayBeRecord && p.readRecord(line) {
		return
	}
	if mayEnd := strings.Contains(line, "Plan: ") || strings.Contains(line, "hanges") ||
		strings.Contains(line, "complete!"); mayEnd && !p.finished {
		p.finished = finished.MatchString(line)
	}
	if prefix, _, ok := strings.Cut(line, "╵"); ok {
		delete(p.open, shape(prefix))
	} else if prefix, body, ok := strings.Cut(line, "│"); ok && !p.continuesPlain(line) {
		p.readBoxed(prefix, strings.TrimPrefix(body, " "))
	} else {
		p.readPlain(line)
	}
}

// readRecord reads a line of `terraform plan -json`, or of Terragrunt's JSON log.
func (p *parser) readRecord(line string) bool {
	start := strings.Index(line, `{"`)
	if start < 0 || !strings.HasSuffix(line, "}") {
		return false
	}
	var record struct {
		Message    string `json:"@message"`
		Wrapped    string `json:"msg"`
		Diagnostic *struct {
			tfjson.Diagnostic
			Address string `json:"address"`
		} `json:"diagnostic"`
	}
	if json.Unmarshal([]byte(line[start:]), &record) != nil || record.Message+record.Wrapped == "" {
		return false
	}
	p.finished = p.finished || finished.MatchString(record.Message)
	for inner := range strings.Lines(record.Wrapped) {
		p.read(inner, strings.Contains(inner, `"@message"`))
	}
	if d := record.Diagnostic; d != nil && d.Severity == tfjson.DiagnosticSeverityError {
		added := p.begin("Error: " + d.Summary)
		added.Detail, added.Address = d.Detail, d.Address
		if d.Range != nil {
			added.File, added.Line = d.Range.Filename, d.Range.Start.Line
		}
	}
	return true
}

func (p *parser) begin(heading string) *draft {
	summary, isError := strings.CutPrefix(heading, "Error: ")
	d := &draft{Diagnostic: Diagnostic{Summary: summary}, isError: isError}
	if isError {
		p.drafts, p.errors = append(p.drafts, d), p.errors+1
	}
	return d
}

func (p *parser) readBoxed(prefix, body string) {
	key := shape(prefix)
	if d := p.open[key]; d != nil && d.boxed {
		d.add(body)
	} else if isHeading(body) && len(p.open) < maxErrors {
		p.open[key] = p.begin(body)
		p.open[key].boxed, p.open[key].unit = true, unitOf(prefix)
	}
}

func isHeading(text string) bool {
	return strings.HasPrefix(text, "Error: ") || strings.HasPrefix(text, "Warning: ")
}

var (
	heading = regexp.MustCompile(`(Error|Warning): `)
	// logPrefix fits what a log puts before a line, and not the indented text of a readable plan.
	logPrefix = regexp.MustCompile(`^ {0,2}$|^[^\s"+~#-][^"]*?([\]|>:=\t]|\dZ?) {0,2}$|^(##\[error\]|#\d+ [\d.]+ )$`)
	digits    = regexp.MustCompile(`\d+`)
)

var terragruntPrefix = regexp.MustCompile(`\[([^\]]+)\] (terraform|tofu): `)

// unitOf returns the folder that Terragrunt names in a prefix, which the files of a diagnostic are relative to.
func unitOf(prefix string) string {
	if match := terragruntPrefix.FindStringSubmatch(prefix); match != nil {
		return match[1]
	}
	return ""
}

// shape makes the prefixes of one stream alike, whatever their times.
func shape(prefix string) string { return digits.ReplaceAllString(strings.TrimSpace(prefix), "0") }

// continuesPlain reports whether a line with a bar in it is a value that an unboxed diagnostic shows.
func (p *parser) continuesPlain(line string) bool {
	d := p.open[""]
	return d != nil && !d.boxed && strings.HasPrefix(line, "    ")
}

func (p *parser) readPlain(line string) {
	if strings.Contains(line, "Error: ") || strings.Contains(line, "Warning: ") {
		if at := heading.FindStringIndex(line)[0]; logPrefix.MatchString(line[:at]) &&
			!strings.HasPrefix(line, "::debug") && !p.quotes(line, at) {
			d := p.begin(line[at:])
			d.unit = unitOf(line[:at])
			if key := shape(line[:at]); len(p.open) < maxErrors || p.open[key] != nil {
				p.open[key], d.prefix = d, p.prefixLike(line[:at])
			}
			return
		}
	}
	// The longest prefix that fits is the line's own.
	var owner *draft
	end := -1
	for _, d := range p.open {
		if d.boxed {
			continue
		}
		if match := d.prefix.FindStringIndex(line); match != nil && match[1] > end {
			owner, end = d, match[1]
		}
	}
	if owner != nil {
		owner.add(line[end:])
	}
	for key, d := range p.open {
		if !d.boxed && d.lines > maxLines {
			delete(p.open, key)
		}
	}
}

// prefixLike returns a pattern for the prefixes that differ from this one only in their numbers.
func (p *parser) prefixLike(prefix string) *regexp.Regexp {
	prefix = strings.ToValidUTF8(strings.TrimRight(prefix[:min(len(prefix), 500)], " "), "")
	pattern := "^" + digits.ReplaceAllLiteralString(regexp.QuoteMeta(prefix), `\d+`) + " ?"
	if p.prefixes[pattern] == nil {
		p.prefixes[pattern] = regexp.MustCompile(pattern)
	}
	return p.prefixes[pattern]
}

// quotes reports whether a heading in the middle of a line is just part of an open diagnostic's own text.
func (p *parser) quotes(line string, at int) bool {
	d := p.open[""]
	return at > 2 && d != nil && !d.boxed && !strings.ContainsAny(line[:at], "[\t")
}
