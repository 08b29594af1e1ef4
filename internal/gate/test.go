package gate

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/policy/custom"
)

// Test validates the config, and runs the Rego tests under the options' policies, or else under the config's.
// The problems are what a check would exit 2 for.
func Test(ctx context.Context, options Options) (results []custom.TestResult, problems []string) {
	r := newRun(options)
	if _, err := os.Stat("policy"); err == nil && len(r.Policies) == 0 {
		if loaded, err := r.loadConfig(); err == nil && len(loaded.Policy.Paths) == 0 {
			r.Policies = []string{"policy"} // conftest's default
		}
	}
	r.settings.allowNoRules = true // a library of helpers has tests too
	r.loadSettings(ctx)
	r.listRules()
	if sources := r.policySources(); len(r.report.Problems) == 0 && len(sources.Paths) > 0 {
		if len(r.Policies) > 0 {
			sources.Paths = r.Policies
		}
		var err error
		results, err = custom.Test(ctx, sources, func(path string) (*eks.Model, error) {
			facts, problems := Model(ctx, Options{Inputs: []string{path}, Files: noFiles{}})
			if len(problems) > 0 {
				return nil, errors.New(strings.Join(problems, "; "))
			}
			return facts, nil
		})
		r.ok(err)
	}
	return results, r.report.Problems
}

// noFiles keeps the workspace's config out of a test's model.
type noFiles struct{}

func (noFiles) Read(string, int64) ([]byte, error) { return nil, os.ErrNotExist }

func (noFiles) List(string) ([]string, error) { return nil, os.ErrNotExist }
