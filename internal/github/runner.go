package github

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// The runner's limits for one step.
const (
	maxSummarySize = 1 << 20 // a larger summary is dropped whole
	maxAnnotations = 10      // of each level
)

// Runner speaks the protocol of GitHub's runner: variables in, workflow commands and files out.
// See https://docs.github.com/actions/reference/workflows-and-actions/workflow-commands.
type Runner struct {
	Getenv func(string) string
	Log    io.Writer
}

// annotation is a message on the run's page, and beside a line of the diff if it has a file.
type annotation struct {
	// level is error, warning or notice.
	level, title, message string
	// file is relative to the repository.
	file string
	line int
}

func (r Runner) input(name string) string {
	return strings.TrimSpace(r.Getenv("INPUT_" + strings.ToUpper(name)))
}

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (r Runner) annotate(a annotation) {
	properties := "title=" + propertyEscapes.Replace(a.title)
	if a.file != "" {
		properties = fmt.Sprintf("file=%s,line=%d,%s", propertyEscapes.Replace(a.file), a.line, properties)
	}
	fmt.Fprintf(r.Log, "::%s %s::%s\n", a.level, properties, messageEscapes.Replace(a.message))
}

func (r Runner) setOutput(name, value string) error {
	if !strings.ContainsAny(value, "\r\n") {
		return r.appendTo("GITHUB_OUTPUT", name+"="+value+"\n")
	}
	delimiter := rand.Text()
	return r.appendTo("GITHUB_OUTPUT", name+"<<"+delimiter+"\n"+value+"\n"+delimiter+"\n")
}

func (r Runner) addSummary(markdown string) error { return r.appendTo("GITHUB_STEP_SUMMARY", markdown) }

// appendTo adds to the file that a variable names. Outside a runner there is none, and nobody to read it.
func (r Runner) appendTo(variable, text string) error {
	path := r.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", variable, err)
	}
	return nil
}
