package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/tf/config"
	tflog "github.com/eksgate/eksgate/internal/tf/log"
)

func logUnit(name string, log tflog.Log, sourceDir string) *unit {
	plan := inventory.Plan{Path: name, Errored: true, ReportsErrors: true}
	for _, d := range log.Errors {
		plan.Errors = append(plan.Errors, inventory.Error(d))
	}
	u := &unit{inventory: &inventory.Inventory{Plan: plan}, isLog: true}
	if sourceDir != "" {
		u.root = &config.Root{Dir: sourceDir}
	}
	return u
}

// attachLogs gives each log to the partial plan that its run left, so that the two are reported as one.
func (r *run) attachLogs(logs []*unit) {
	unfinished := slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool {
		plan := u.inventory.Plan
		return !plan.Errored && (plan.ReportsErrors || plan.Complete)
	})
	for _, log := range logs {
		errs := log.inventory.Plan.Errors
		candidates := unfinished
		for _, fits := range []func(*unit) bool{
			func(u *unit) bool { return path.Dir(u.path()) == path.Dir(log.path()) },
			func(u *unit) bool { return stem(u.path()) == stem(log.path()) },
			func(u *unit) bool { return slices.Contains(u.inventory.Plan.Unplanned, errs[0].Address) },
		} {
			if narrowed := slices.DeleteFunc(slices.Clone(candidates), func(u *unit) bool { return !fits(u) }); len(narrowed) > 0 {
				candidates = narrowed
			}
		}
		if len(candidates) != 1 || len(logs) > 1 && path.Dir(candidates[0].path()) != path.Dir(log.path()) {
			r.units = append(r.units, log)
			continue
		}
		plan := &candidates[0].inventory.Plan
		plan.Errored, plan.Errors = true, append(plan.Errors, errs...)
	}
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// maskLogs takes secrets out of the errors, which can quote any value, and cuts them to a readable length.
func (r *run) maskLogs() {
	mask := r.masker()
	for _, u := range r.units {
		for i, e := range u.inventory.Plan.Errors {
			e.Summary, e.Detail = shorten(mask(e.Summary), 600), shorten(mask(e.Detail), 4000)
			u.inventory.Plan.Errors[i] = e
		}
	}
}

// shorten keeps both ends: an AWS error begins with the operation and ends with the cause.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+" … "+text[len(text)-limit/2:], "")
}
