package input

import (
	"path"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/tf/code"
	tflog "github.com/eksgate/eksgate/internal/tf/log"
)

func logUnit(name string, log tflog.Log, source code.Root) *Unit {
	u := &Unit{Name: name, Errors: log.Errors}
	if source.Dir != "" {
		u.Root = &code.Roots(source)[0]
	}
	return u
}

// pair gives each log to the partial plan that its run left, so that the two are reported as one.
func (r *reader) pair(logs []*Unit) {
	unfinished := slices.DeleteFunc(slices.Clone(r.Units), func(u *Unit) bool { return !u.Plan.MayHaveFailed() })
	for _, log := range logs {
		sharesFolder := func(u *Unit) bool { return path.Dir(u.Name) == path.Dir(log.Name) }
		candidates := unfinished
		for _, fits := range []func(*Unit) bool{
			sharesFolder,
			func(u *Unit) bool { return stem(u.Name) == stem(log.Name) },
			func(u *Unit) bool { return u.Plan.Omits(log.Errors[0].Address) },
		} {
			if narrowed := slices.DeleteFunc(slices.Clone(candidates),
				func(u *Unit) bool { return !fits(u) }); len(narrowed) > 0 {
				candidates = narrowed
			}
		}
		if len(candidates) != 1 {
			r.Units = append(r.Units, log)
		} else if plan := candidates[0]; len(logs) == 1 || sharesFolder(plan) {
			plan.Errors = append(plan.Errors, log.Errors...)
		} else {
			r.Units = append(r.Units, log)
		}
	}
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
