package input

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// checkSource sorts the source that was given into a folder or a binary plan, and drops one that is neither.
func (r *reader) checkSource() {
	if r.Source == "" || isFolder(r.Source) {
		return
	}
	switch err := code.CheckArchive(r.Source); {
	case errors.Is(err, fs.ErrNotExist):
		r.fail(fmt.Errorf("the source folder %s does not exist. Give the folder that was planned", r.Source))
	case err != nil:
		r.fail(fmt.Errorf("the source %w. Give the folder that was planned, or the file that terraform plan -out wrote",
			err))
	default:
		r.archive = r.Source
	}
	r.Source = ""
}

// sourceOf says where an input's code is. The folder is empty if it has none.
func (r *reader) sourceOf(in candidate) code.Root {
	beside := filepath.Dir(in.path)
	switch mapped := filepath.Join(r.Source, in.unit); {
	case r.archive != "":
		return code.Root{Archive: r.archive, Dir: code.PlannedIn(r.archive, filepath.Dir(r.archive), beside, ".")}
	case r.Source != "" && code.Present(mapped):
		return code.Root{Dir: mapped}
	case r.Source == "" && r.SourceBesidePlans && code.Present(beside):
		return code.Root{Dir: beside}
	}
	return code.Root{Dir: r.Source}
}

func (r *reader) parseOptions(source code.Root) planparse.Options {
	options := r.Parse
	if source.Dir != "" {
		options.Keep = func(string) bool { return true } // an expression may read any resource
	}
	return options
}
