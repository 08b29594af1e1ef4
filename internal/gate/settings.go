package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/bundle"
	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/policy"
	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/policy/custom"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/trust"
)

// settings is what the team has set up: its config and its own rules.
type settings struct {
	config *config.Config
	custom *custom.Policies
	// rules describes every rule that runs, by ID.
	rules        map[string]policy.Rule
	allowNoRules bool
	bundles      []*bundle.Bundle
	lacksBundle  bool
}

// loadSettings carries on past a fault, so that the built-in rules still report.
func (r *run) loadSettings(ctx context.Context) {
	r.settings.config = config.Default()
	if loaded, err := r.loadConfig(); r.ok(err) {
		r.settings.config = loaded
	}
	for _, reference := range slices.Compact(slices.Sorted(slices.Values(r.settings.config.Policy.Bundles))) {
		if opened, err := bundle.Open(ctx, reference); r.ok(err) {
			r.settings.bundles = append(r.settings.bundles, opened)
			r.report.Notes = append(r.report.Notes, opened.Notes...)
		} else {
			r.settings.lacksBundle = true
		}
	}
	if sources := r.policySources(); len(sources.Paths) > 0 {
		loaded, err := custom.Load(sources)
		_, none := errors.AsType[*custom.NoRulesError](err)
		if isLibrary := none && r.settings.allowNoRules; isLibrary || r.ok(err) {
			r.settings.custom, r.report.Notes = loaded, append(r.report.Notes, loaded.Notes...)
		}
	}
	for _, runner := range r.settings.config.Runners {
		r.Runners = append(slices.Clip(r.Runners), runner.Principal)
	}
	for _, runner := range r.Runners {
		if iamarn.Parse(runner).Kind == iamarn.Other && !strings.Contains(runner, "*") {
			r.ok(fmt.Errorf("the runner %q is not the ARN of a role or user. Write it as arn:aws:iam::*:role/NAME",
				runner))
		}
	}
}

func (r *run) loadConfig() (*config.Config, error) {
	path := cmp.Or(r.Config, config.DefaultPath)
	text, err := r.Files.Read(path, config.MaxSize)
	switch {
	case errors.Is(err, trust.ErrUnmerged):
		return config.Default(), nil
	case errors.Is(err, fs.ErrNotExist) && r.Config == "":
		if _, err := r.Files.Read(".eksgate.yml", config.MaxSize); err == nil {
			return nil, errors.New(".eksgate.yml would be ignored. Rename it to .eksgate.yaml")
		}
		return config.Default(), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the config file %s does not exist", path)
	case err != nil:
		return nil, err
	}
	return config.Parse(path, text)
}

func (r *run) policySources() custom.Sources {
	configured := r.settings.config.Policy
	sources := custom.Sources{
		Files: r.Files, Paths: r.merged(slices.Concat(configured.Paths, r.Policies)), Data: r.merged(configured.Data),
		Namespaces: configured.Namespaces,
	}
	for _, one := range r.settings.bundles {
		sources.Files = bundle.Mounted{Files: sources.Files, Bundle: one}
		sources.Paths = append(sources.Paths, one.Root)
		sources.Data = append(sources.Data, one.Root)
	}
	return sources
}

// merged drops the paths that only a pull request has.
func (r *run) merged(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := r.Files.List(path)
		return errors.Is(err, trust.ErrUnmerged)
	})
}

// noteUnmerged lists the edits to the config and the policies that do not count yet.
func (r *run) noteUnmerged(ctx context.Context) {
	if revision, ok := r.Files.(*trust.Revision); ok {
		changes, err := revision.Changes(ctx)
		r.ok(err)
		r.report.Notes = append(r.report.Notes, changes...)
	}
}

// listRules lays the custom rules over the built-in ones, and holds the config's rule IDs against them.
func (r *run) listRules() {
	catalogue, err := builtin.Catalogue()
	r.ok(err)
	rules := map[string]policy.Rule{}
	for _, rule := range catalogue {
		rules[rule.ID] = rule
	}
	if r.settings.custom != nil {
		for id, rule := range r.settings.custom.Rules {
			if _, replaces := rules[id]; replaces {
				r.report.Notes = append(r.report.Notes, "a custom policy replaces the built-in rule "+id)
			}
			rules[id] = rule
		}
	}
	r.settings.rules, r.report.Rules = rules, map[string]report.Rule{}
	for id, rule := range rules {
		r.report.Rules[id] = report.Rule{Title: rule.Title, Description: rule.Description}
	}
	if policiesFailed := r.settings.custom == nil && len(r.policySources().Paths) > 0; !policiesFailed &&
		!r.settings.lacksBundle {
		known := slices.Sorted(maps.Keys(rules))
		r.ok(r.settings.config.CheckRules(known))
		r.checkFixedRules(known)
	}
}
