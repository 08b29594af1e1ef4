package input

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	tflog "github.com/eksgate/eksgate/internal/tf/log"
)

// readBinaryPlan reads a saved plan, which is its own source.
func (r *reader) readBinaryPlan(ctx context.Context, in candidate, given code.Root) (planparse.File, code.Root, error) {
	if in.path == stdin {
		return planparse.File{}, given, errors.New("a binary saved plan cannot be read from standard input")
	}
	source := given
	if source.Dir == "" {
		source.Dir = code.PlannedIn(in.path, filepath.Dir(in.path), ".")
	}
	source.Archive = in.path
	err := code.CheckArchive(in.path)
	if errors.Is(err, code.ErrArchiveTooLarge) || errors.Is(err, code.ErrArchiveDamaged) {
		return planparse.File{}, source, err
	}
	file, err := showBinaryPlan(ctx, in, cmp.Or(code.Roots(source)[0].Cache, source.Dir), r.parseOptions(source))
	return file, source, err
}

// showBinaryPlan has terraform or tofu turn a saved plan into JSON. Only the engine that wrote it can,
// and only in the folder that it was initialised in.
func showBinaryPlan(
	ctx context.Context, in candidate, sourceDir string, options planparse.Options,
) (planparse.File, error) {
	failure := errors.New("this is a binary saved plan, and neither terraform nor tofu is on the PATH")
	path, err := filepath.Abs(in.path)
	if err != nil {
		return planparse.File{}, err
	}
	tried := false
	for _, engine := range []string{"terraform", "tofu"} {
		if _, err := exec.LookPath(engine); err != nil {
			continue
		}
		for _, dir := range []string{sourceDir, "."} {
			file, err := show(ctx, engine, dir, path, options)
			if err == nil {
				return file, nil
			}
			if !tried {
				tried = true
				failure = fmt.Errorf("this is a binary saved plan, and %s could not show it in %s: %w", engine,
					DisplayPath(dir), err)
			}
		}
	}
	return planparse.File{}, failure
}

func show(ctx context.Context, engine, dir, path string, options planparse.Options) (planparse.File, error) {
	command := exec.CommandContext(ctx, engine, "show", "-json", path)
	var stderr bytes.Buffer
	command.Dir, command.Stderr = dir, &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return planparse.File{}, err
	}
	file, scanErr := planparse.Scan(&guardedReader{reader: stdout}, options)
	_ = stdout.Close() // unblocks the engine if the scan stopped early
	err = cmp.Or(command.Wait(), scanErr)
	if log := tflog.Parse(stderr.String()); err != nil && len(log.Errors) > 0 {
		err = errors.New(log.Errors[0].Summary)
	}
	return file, err
}
