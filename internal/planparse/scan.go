package planparse

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxText bounds what a file may hold besides plans, which for a log is all of it.
	MaxText = 32 << 20
	// maxLine is how much of one line of that text is kept.
	maxLine = 64 << 10
	// maxOthers bounds the documents that are no plan. Each one costs a fresh look ahead.
	maxOthers = 10_000
)

// The reasons why a file holds no usable plan.
var (
	ErrEmpty     = errors.New("the file is empty")
	ErrBinary    = errors.New("this is a binary saved plan")
	ErrTruncated = errors.New("the JSON is cut short")
	ErrTooDeep   = errors.New("the JSON nests deeper than the limit of 10,000 levels")
	ErrTooLong   = fmt.Errorf("the text that is no plan JSON is larger than the limit of %d MiB", MaxText>>20)
)

// Options says what to keep of each plan.
type Options struct {
	// Keep selects the resource types whose values are decoded.
	Keep func(resourceType string) bool
	// KeepChanged, if set, selects more types, whose values are decoded only where they change.
	KeepChanged func(resourceType string) bool
	// Raw, if set, selects the top-level sections that are also kept as JSON.
	Raw func(section string) bool
	// States has states read, which are otherwise only noticed. Identify gives each resource its Identity.
	States, Identify bool
}

// File is what one input holds.
type File struct {
	Plans, States []*Plan
	// Text is everything around the plans: wrapper lines, logs, or the whole of a file that is no plan.
	Text string
	// HasState and HasOtherJSON report documents that are no plan.
	HasState, HasOtherJSON bool
	// HasEncrypted reports a saved plan or a state that OpenTofu has encrypted.
	HasEncrypted bool
	// HasFragment reports text that ends a plan whose start is missing, and HasStateFragment the same of a state.
	HasFragment, HasStateFragment bool
}

// Scan reads every plan in a stream. On an error it also returns the plans that came before it.
func Scan(input io.Reader, options Options) (File, error) {
	s := &scanner{
		Options: options,
		source:  transform.NewReader(bufio.NewReaderSize(input, maxLine), unicode.BOMOverride(transform.Nop)),
	}
	s.lines = bufio.NewReaderSize(s, maxLine)
	if magic, _ := s.lines.Peek(4); string(magic) == "PK\x03\x04" {
		return File{}, ErrBinary
	}
	var err error
	for err == nil {
		err = s.next()
	}
	s.file.Text = s.text.String()
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is a damaged document, not the end of the input
		return s.file, err
	}
	if len(s.file.Plans) == 0 && !s.file.HasState && !s.file.HasOtherJSON && strings.TrimSpace(s.file.Text) == "" {
		return s.file, ErrEmpty
	}
	return s.file, nil
}

type scanner struct {
	Options
	source io.Reader
	unread []byte // read ahead by a JSON decoder, and still to be scanned
	lines  *bufio.Reader
	text   strings.Builder
	others int
	file   File
}

func (s *scanner) Read(p []byte) (int, error) {
	if len(s.unread) == 0 {
		return s.source.Read(p)
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// next consumes one document or one line of text.
func (s *scanner) next() error {
	line, err := s.peekLine()
	if len(line) == 0 {
		return err
	}
	if start := documentStart(line); start == 0 && isOtherJSON(line) {
		s.file.HasOtherJSON = true
		_, err = s.lines.Discard(len(line))
		return err
	} else if start >= 0 {
		_, _ = s.lines.Discard(start) // cannot fail: these bytes are buffered
		return s.readDocument()
	}
	return s.readText(line)
}

// planSection fits the start of a section that only a plan has.
var planSection = regexp.MustCompile(`"(resource_changes": ?\[|(prior_state|provider_config|planned_values)": ?\{)`)

// stateSection fits the start of a section that each state with resources has.
var stateSection = regexp.MustCompile(`"(instances": ?\[|sensitive_values": ?\{)`)

// readText consumes a line of text, and keeps its start.
func (s *scanner) readText(start []byte) error {
	s.text.Write(start)
	if start[len(start)-1] != '\n' {
		s.text.WriteByte('\n')
	}
	if s.text.Len() > MaxText {
		return ErrTooLong
	}
	isEcho := isWorkflowCommand(start)
	for {
		part, err := s.lines.ReadSlice('\n')
		s.file.HasFragment = s.file.HasFragment || !isEcho && planSection.Match(part)
		s.file.HasStateFragment = s.file.HasStateFragment || s.States && !isEcho && stateSection.Match(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// isWorkflowCommand fits the lines in which setup-terraform's wrapper repeats the plan.
func isWorkflowCommand(line []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(line), []byte("::")) }

func (s *scanner) peekLine() ([]byte, error) {
	for size := s.lines.Buffered(); ; size = maxLine {
		ahead, err := s.lines.Peek(size)
		if end := bytes.IndexByte(ahead, '\n'); end >= 0 {
			return ahead[:end+1], nil
		}
		if size == maxLine {
			return ahead, err
		}
	}
}

var objectStart = regexp.MustCompile(`^\s*\{\s*("|$)`)

// documentStart finds where JSON that could be a plan begins on a line, or returns -1.
func documentStart(line []byte) int {
	trimmed := bytes.TrimSpace(line)
	switch {
	case isWorkflowCommand(trimmed):
		return -1
	case !bytes.HasPrefix(trimmed, []byte("{")) || !objectStart.Match(trimmed[:min(len(trimmed), 64)]):
		return bytes.Index(line, []byte(`{"format_version"`)) // behind a log prefix
	case isLogRecord(trimmed):
		return -1
	}
	return 0
}

// isOtherJSON settles a whole document on one line, such as a record of a log, without a decoder.
func isOtherJSON(line []byte) bool {
	return !slices.ContainsFunc(telltales, func(key string) bool { return bytes.Contains(line, []byte(key)) }) &&
		jsontext.Value(line).IsValid()
}

// telltales are the keys of which a plan or a state has at least one.
var telltales = []string{
	`"format_version"`, `"planned_values"`, `"resource_changes"`, `"prior_state"`, `"lineage"`,
	`"encryption_version"`,
}

func isLogRecord(line []byte) bool {
	hasMessage := slices.ContainsFunc([]string{`"@message"`, `"msg"`, `{"level":`}, func(key string) bool {
		return bytes.Contains(line, []byte(key))
	})
	return hasMessage && !bytes.Contains(line, []byte(`"format_version"`)) && !bytes.Contains(line, []byte(`"lineage"`))
}

func (s *scanner) readDocument() error {
	dec, doc := jsontext.NewDecoder(s.lines, lenient), newDocument(s.Options)
	err := doc.read(dec)
	beganAsPlan := doc.isPlan() || doc.sections["format_version"]
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return ErrTruncated
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
		return ErrTooDeep
	case err != nil && s.States && (beganAsPlan || doc.isPulled()):
		return cmp.Or(doc.checkStateVersion(),
			fmt.Errorf("the state is damaged or cut short: %w", withoutValues(err)))
	case err != nil && beganAsPlan:
		return fmt.Errorf("the plan is damaged or cut short: %w", withoutValues(err))
	case err != nil && dec.InputOffset() == 0:
		return err
	case doc.isPlan():
		plan, err := doc.finish()
		if err != nil {
			return err
		}
		s.file.Plans = append(s.file.Plans, plan)
	case doc.isState() && !s.States:
		s.file.HasState = true
	case doc.sections["encrypted_data"] && doc.sections["encryption_version"]:
		s.file.HasEncrypted, s.file.HasOtherJSON = true, true
	case doc.isState():
		state, err := doc.finishState()
		if err != nil {
			return err
		}
		s.file.States, s.file.HasState = append(s.file.States, state), true
	case err == nil:
		s.file.HasOtherJSON = true
	}
	if !doc.isPlan() {
		s.others++
		if s.others > maxOthers {
			return fmt.Errorf("it holds more than the limit of %d JSON documents that are not a plan", maxOthers)
		}
	}
	buffered, _ := s.lines.Peek(s.lines.Buffered())
	if ahead := len(dec.UnreadBuffer()) + len(buffered); ahead > 0 {
		s.unread = append(append(bytes.Clone(dec.UnreadBuffer()), buffered...), s.unread...)
	}
	s.lines.Reset(s)
	return nil
}

// withoutValues rewords the decoder's errors, which quote the input, and so maybe a secret.
func withoutValues(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON at byte %d", syntax.ByteOffset)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%s has the wrong type", semantic.JSONPointer)
	}
	return err
}
