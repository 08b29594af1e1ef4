package input

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	tflog "github.com/eksgate/eksgate/internal/tf/log"
)

// MaxFileSize bounds one input.
const MaxFileSize = 1 << 30

// HowToPlan is the way out of most errors about an input.
const HowToPlan = "Make a plan with: terraform plan -out=tfplan && terraform show -json tfplan > plan.json"

const howToSimplify = "Simplify that expression, or check the plan without its source"

var errEncrypted = errors.New("this is a saved plan that OpenTofu has encrypted. " +
	"Where its key is at hand, make its JSON with: tofu show -json tfplan > plan.json")

var errTooLarge = errors.New("the file is larger than the limit of 1 GiB")

type fileResult struct {
	plans []*Unit
	log   *Unit
	notes []string
	// passedOver says what a file is that was found in a folder, and is no plan.
	passedOver string
	// isState is true for a state that was given in place of a plan.
	isState bool
	err     error
	// overBudget holds an error for each plan whose source was not evaluated to the end.
	overBudget []error
}

func (r *reader) readFile(ctx context.Context, in candidate) (result fileResult) {
	if in.skipped != "" {
		return fileResult{passedOver: in.skipped}
	}
	source := r.sourceOf(in)
	file, err := r.scan(in, r.parseOptions(source))
	if errors.Is(err, planparse.ErrBinary) {
		file, source, err = r.readBinaryPlan(ctx, in, source)
	}
	for i, plan := range file.Plans {
		read := Plan{Plan: plan, Name: numbered(in.name, i, len(file.Plans)), Folder: filepath.ToSlash(in.unit)}
		err = errors.Join(err, r.addPlan(&result, read, source))
	}
	if err == nil && file.HasEncrypted {
		result.err = fmt.Errorf("%s: %w", in.name, errEncrypted)
		return result
	}
	if err == nil {
		err = r.addText(&result, in, file, source)
	}
	if err != nil {
		result.err = fmt.Errorf("%s: %w. %s", in.name, err, HowToPlan)
	}
	return result
}

// numbered names one of the documents in a file.
func numbered(name string, i, count int) string {
	if count == 1 {
		return name
	}
	return fmt.Sprintf("%s#%d", name, i+1)
}

func (r *reader) scan(in candidate, options planparse.Options) (planparse.File, error) {
	if in.path == stdin {
		return scanStream(r.Stdin, options)
	}
	file, err := os.Open(in.path)
	if err != nil {
		return planparse.File{}, errors.Unwrap(err) // without the path, which the caller gives
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxFileSize {
		return planparse.File{}, errTooLarge
	}
	return scanStream(file, options)
}

// scanStream unpacks gzip, as which some backends store a state. The size limit holds for what comes out.
func scanStream(stream io.Reader, options planparse.Options) (planparse.File, error) {
	buffered := bufio.NewReader(stream)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return planparse.Scan(&guardedReader{reader: buffered}, options)
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return planparse.File{}, fmt.Errorf("its gzip is damaged: %w", err)
	}
	return planparse.Scan(&guardedReader{reader: unpacked}, options)
}

// guardedReader stops at the size limit.
type guardedReader struct {
	reader io.Reader
	read   int64
}

func (g *guardedReader) Read(p []byte) (int, error) {
	if g.read > MaxFileSize {
		return 0, errTooLarge
	}
	n, err := g.reader.Read(p)
	g.read += int64(n)
	return n, err
}

func (r *reader) addPlan(f *fileResult, read Plan, source code.Root) (err error) {
	name := read.Name
	read.SourceGiven = source.Dir != ""
	if read.SourceGiven {
		if read.Tree, err = code.Open(source, &read.Config); err != nil {
			read.Tree, f.notes = nil, append(f.notes, fmt.Sprintf("%s is judged without its source: %v", name, err))
		}
	}
	u := &Unit{Name: name}
	if u.Plan, err = r.Reduce(read); err != nil {
		return err
	}
	if read.Tree != nil {
		u.Root, f.notes = new(read.Tree.Root), append(f.notes, read.Tree.Notes...)
		if err := read.Tree.Budget.Err(); err != nil {
			f.overBudget = append(f.overBudget,
				fmt.Errorf("%s is not wholly checked: %w. %s", name, err, howToSimplify))
		}
	}
	f.plans = append(f.plans, u)
	return nil
}

// addText looks for a failed run in the text around the plans. With neither, it says what the file is instead.
func (r *reader) addText(f *fileResult, in candidate, file planparse.File, source code.Root) error {
	log := tflog.Parse(file.Text)
	if mayBeOtherOutput := len(file.Plans) == 0 && !in.found &&
		!strings.HasPrefix(filepath.Ext(in.path), ".t"); mayBeOtherOutput {
		r.addOtherFailure(&log, file.Text)
	}
	if len(file.Plans) > 0 && file.HasState {
		f.notes = append(f.notes, in.name+" also holds a state, which was passed over. Was it meant to be a plan?")
	}
	mustBePlan := len(file.Plans) > 0 || !in.found
	isOnlyOtherJSON := file.HasOtherJSON && file.Text == ""
	mayBeOther := isOnlyOtherJSON || !strings.Contains(strings.ToLower(filepath.Base(in.path)), "plan")
	switch {
	case file.HasFragment && mustBePlan:
		return errors.New("it holds a part of a plan, whose start is missing")
	case len(log.Errors) > 0:
		f.log = logUnit(in.name, log, source)
	case len(file.Plans) > 0:
	case log.Finished:
		return errors.New("this is the log of a run that succeeded, and its text is not the plan JSON")
	case in.found && mayBeOther:
		f.passedOver = kindOf(file)
	case file.HasState && !file.HasFragment:
		f.isState = true
	default:
		return fmt.Errorf("this is %s", kindOf(file))
	}
	return nil
}

// addOtherFailure looks for a known error that kubectl or a pod printed. Beside Terraform's own errors, only the
// records of a pod's log count, as the rest of the text is Terraform's.
func (r *reader) addOtherFailure(log *tflog.Log, text string) {
	if len(log.Errors) > 0 {
		text = strings.Join(podRecord.FindAllString(text, 1000), "\n")
	} else if log.Finished {
		return
	}
	log.Errors = append(log.Errors, r.FindFailure(text)...)
}

var podRecord = regexp.MustCompile(`(?m)^\{"level":"\w+",.*"(logger|controller)":.*$|^time="[^"]+" level=error .*$`)

// kindOf says what a file without a plan is.
func kindOf(file planparse.File) string {
	switch {
	case file.HasFragment:
		return "a part of a plan, whose start is missing"
	case file.HasState:
		return "a state, not a plan"
	case file.HasOtherJSON:
		return "JSON that is not a plan: it has no planned_values or resource_changes"
	}
	return "not a plan, or the output of a failed run"
}
