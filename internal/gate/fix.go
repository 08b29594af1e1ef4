package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/fix/place"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

// maxFixed bounds the findings that get edits in one run, since each edit costs a pass over its file.
const maxFixed = 100

// plannedSource is what is kept of a plan for its edits.
type plannedSource struct {
	place.Planned
	// files lists the user's own files that went into it.
	files []string
}

func plannedSourceOf(read input.Plan) plannedSource {
	source := plannedSource{Planned: place.PlannedOf(read.Plan, model.Reads, read.Tree != nil)}
	if read.Tree != nil {
		source.files = read.Tree.OwnFiles()
	}
	return source
}

// Fix is Check for a run that is to edit the source, and so cannot do without it. Rules, if given, picks the findings.
func Fix(ctx context.Context, options Options, rules []string) *report.Report {
	return pipeline(ctx, options, func(r *run) {
		r.fixedRules = rules
		for _, u := range r.units {
			if u.Root == nil {
				r.ok(fmt.Errorf("%s has no source that matches it. "+
					"Give the folder that was planned with --source, or plan again", u.Name))
			}
		}
	})
}

func (r *run) checkFixedRules(known []string) {
	for _, rule := range r.fixedRules {
		if !slices.Contains(known, rule) {
			r.ok(fmt.Errorf("unknown rule %q. Did you mean %q?", rule, suggest.Nearest(rule, known)))
		}
	}
}

// placeEdits gives the findings that stand their edits.
func (r *run) placeEdits() {
	r.report.Hides = r.secrets.HidesLine
	sources, placed := r.sourcesOf(r.report.Findings), 0
	for i := range r.report.Findings {
		f := &r.report.Findings[i]
		var err error
		switch {
		case len(r.fixedRules) > 0 && !slices.Contains(r.fixedRules, f.Rule):
			err = errors.New("--rule leaves it out")
		case len(f.Changes) == 0:
			err = errors.New("it has no mechanical fix")
		case f.Certainty == finding.Assumed:
			err = errors.New("it rests on an assumption")
		case !r.report.Prominent(*f) && len(r.fixedRules) == 0:
			err = errors.New("it is a note, or was there before the plan. Name its rule with --rule")
		case placed >= maxFixed:
			err = fmt.Errorf("one run edits for %d findings at most. Plan again, and run it once more", maxFixed)
		case sources[editedPlan(f)].Tree == nil:
			err = errors.New("its source is not in sight")
		default:
			err = r.placeOne(f, sources[editedPlan(f)])
			placed++
		}
		if err != nil {
			f.NoEdit = r.secrets.Text(err.Error())
		}
	}
	dropOverlapping(r.report.Findings)
	r.dropContested()
}

func editedPlan(f *finding.Finding) string { return cmp.Or(f.Changes[0].Plan, f.Plan) }

func (r *run) placeOne(f *finding.Finding, source *place.Source) error {
	if slices.ContainsFunc(f.Changes, func(e fix.Edit) bool { return e.Plan != f.Changes[0].Plan }) {
		return errors.New("it spans several states")
	}
	splices, err := source.Place(f.Changes, f.Address)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(splices, func(s fix.Splice) bool {
		return redact.HoldsAlias(s.Text) || strings.Contains(s.Text, ":"+iamarn.AnyAccount+":")
	}) {
		return errors.New("it needs a value that is sensitive or not known")
	}
	revisions, err := fix.Apply(splices)
	if err != nil {
		return err
	}
	for _, revision := range revisions {
		f.Edits = append(f.Edits, revision.Lines(input.DisplayPath(revision.Path))...)
	}
	isWithheld := func(lines fix.Lines) bool { return r.report.Withholds(lines.Old + "\n" + lines.Text) }
	if slices.ContainsFunc(f.Edits, isWithheld) {
		f.Edits = nil // only --write makes it, which prints no line
	}
	f.Splices = splices
	for _, e := range f.Changes {
		f.Then = cmp.Or(f.Then, e.Then)
	}
	return nil
}
