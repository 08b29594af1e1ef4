package input

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

const howToPull = "Get a state with: terraform state pull > state.json"

var errEncryptedState = errors.New("this is a state that OpenTofu has encrypted. " +
	"Where its key is at hand, get it with: tofu show -json > state.json")

// states is how the files of --state are found.
var states = search{
	what: "state", extensions: []string{".json", ".tfstate", ".json.gz", ".tfstate.gz"}, howTo: howToPull,
}

// readStates reads the states, and returns the names of the files that hold them. A folder may hold the
// run's plans as well.
func (r *reader) readStates(holdsPlan map[string]bool) map[string]bool {
	files, byArgument := r.list(states, r.StatePaths, r.fail)
	for i, in := range files {
		if in.path == stdin && slices.Contains(r.Paths, stdin) {
			r.fail(errors.New("standard input can hold the plans or the states, and not both"))
			return nil
		}
		files[i].isPlan, files[i].isState = holdsPlan[in.name], true
	}
	results := r.readAll(files, "reading states", r.readState)
	holdsState := map[string]bool{}
	var passedOver []string
	for i, result := range results {
		r.fail(result.err)
		r.States, r.Notes = append(r.States, result.plans...), append(r.Notes, result.notes...)
		holdsState[files[i].name] = len(result.plans) > 0
		if result.passedOver != "" && !files[i].isPlan {
			passedOver = append(passedOver, fmt.Sprintf("%s (%s)", files[i].name, result.passedOver))
		}
	}
	for _, argument := range barren(r.StatePaths, byArgument, results) {
		r.fail(states.noneIn(argument))
	}
	if len(passedOver) > 0 {
		r.Notes = append(r.Notes, "passed over, and so not taken as a state: "+suggest.Abridged(passedOver))
	}
	return holdsState
}

func (r *reader) readState(in candidate) (result fileResult) {
	switch {
	case in.skipped != "":
		return fileResult{passedOver: in.skipped}
	case in.found && in.isPlan:
		return fileResult{passedOver: "a plan"}
	}
	options := planparse.Options{Keep: r.Parse.Keep, States: true, Identify: true}
	file, err := r.scan(in, options)
	switch {
	case len(file.Plans) > 0 || errors.Is(err, planparse.ErrBinary):
		return fileResult{err: fmt.Errorf("%s: this is a plan, not a state. Give it as a FILE, so that its changes "+
			"are checked. %s", in.name, howToPull)}
	case err == nil && file.HasEncrypted:
		return fileResult{err: fmt.Errorf("%s: %w", in.name, errEncryptedState)}
	case err == nil && file.HasStateFragment:
		err = errors.New("it holds a part of a state, whose start is missing")
	case err == nil && len(file.States) == 0 && in.found && mayBeOtherThanState(in, file):
		return fileResult{passedOver: "JSON that is not a state"}
	case err == nil && len(file.States) == 0:
		err = errors.New("this is not a state")
	}
	for i := 0; err == nil && i < len(file.States); i++ {
		state, u := file.States[i], &Unit{Name: numbered(in.name, i, len(file.States))}
		u.Plan, err = r.Reduce(Plan{Plan: state, Name: u.Name, Folder: filepath.ToSlash(in.unit)})
		result.plans = append(result.plans, u)
		if len(state.Resources) == 0 {
			result.notes = append(result.notes, "the state "+u.Name+" holds no resources")
		}
	}
	if err != nil {
		return fileResult{err: fmt.Errorf("%s: %w. %s", in.name, err, howToPull)}
	}
	return result
}

// mayBeOtherThanState is false for what a failed pull leaves behind, which is the text of an error.
func mayBeOtherThanState(in candidate, file planparse.File) bool {
	isOnlyJSON := file.HasOtherJSON && strings.TrimSpace(file.Text) == "" || strings.HasPrefix(file.Text, "[")
	return isOnlyJSON && !strings.Contains(strings.ToLower(filepath.Base(in.path)), "state")
}

// statesAsFiles refuses the states that were given in place of plans. Taking them as states would let a plan file pass
// that terraform show -json filled with the state, because its argument was forgotten.
func (r *reader) statesAsFiles(names []string) error {
	if len(names) == 0 {
		return nil
	}
	wayOut := "To show a root that is not planned, give its state with --state"
	if len(r.StatePaths) > 0 {
		wayOut = "--state takes one path, so repeat it, give a folder, or quote the pattern: --state 'states/*.json'"
	}
	return fmt.Errorf("%s: this is a state, not a plan. %s. %s", suggest.Abridged(names), wayOut, HowToPlan)
}
