package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/eksgate/eksgate/internal/coverage"
	"github.com/eksgate/eksgate/internal/diagnosis"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/migrate"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/support/suggest"
	tflog "github.com/eksgate/eksgate/internal/tf/log"
)

// plan is what is kept of a plan once it is read.
type plan struct {
	*fact.Inventory
	// raw holds the sections that the user's own policies read.
	raw map[string]jsontext.Value
	// source is what edits need to know of it, if it has any.
	source plannedSource
	// rootModule is set for a migration only.
	rootModule migrate.Root
	// held is set if the run has states.
	held fact.Held
}

func (p *plan) MayHaveFailed() bool {
	looksTargeted := !p.Plan.ReportsErrors && !p.Plan.Complete
	return p.Plan.Errored || looksTargeted
}

func (p *plan) Omits(address string) bool { return slices.Contains(p.Plan.Unplanned, address) }

func (r *run) reducePlan(read input.Plan) (input.Reduced, error) {
	inventory, err := model.Read(reading.Input(read))
	if err != nil {
		return nil, err
	}
	kept := &plan{Inventory: inventory, raw: read.Raw, source: plannedSourceOf(read)}
	if len(r.States) > 0 {
		kept.held = heldBy(read.Plan)
	}
	if r.surveyRoots {
		kept.rootModule = migrate.ReadRoot(read.Plan, read.Tree)
	}
	return kept, nil
}

// keeps reports whether the values of a resource type are needed. The first sign of EKS starts loading the rules.
func keeps(resourceType string) bool {
	if strings.HasPrefix(resourceType, "aws_eks_") {
		builtin.Warm()
	}
	return model.Reads(resourceType)
}

// readInputs takes the inventory of every plan, log and state.
func (r *run) readInputs(ctx context.Context) {
	read := input.Read(ctx, input.Options{
		Paths: r.Inputs, StatePaths: r.States, Stdin: r.Stdin, Expect: r.Expect,
		Source: r.Source, SourceBesidePlans: r.SourceBesidePlans,
		Parse:  planparse.Options{Keep: keeps, KeepChanged: model.ReadsChanged, Raw: r.settings.custom.ReadsSection},
		Reduce: r.reducePlan, FindFailure: diagnosis.Find, Progress: r.Progress,
	})
	r.units, r.report.Notes = read.Units, append(r.report.Notes, read.Notes...)
	for _, problem := range read.Problems {
		r.ok(problem)
	}
	if len(read.UnseenUnits) > 0 {
		r.sight.Gaps = append(r.sight.Gaps, coverage.Gap{What: "these Terragrunt units have neither a plan " +
			"nor a state: " +
			suggest.Abridged(read.UnseenUnits) + ". Give their states with --state"})
	}
	var marks []*redact.Marks
	for _, u := range r.units {
		inventory := &fact.Inventory{Origin: eks.FromPlan, Plan: eks.Plan{Path: u.Name, ReportsErrors: true}}
		if kept, ok := u.Plan.(*plan); ok {
			inventory = kept.Inventory
		}
		r.inventories, marks = append(r.inventories, inventory), append(marks, &inventory.Secrets)
	}
	for _, state := range r.currentStates(read.States) {
		r.inventories, marks = append(r.inventories, state), append(marks, &state.Secrets)
	}
	r.secrets = redact.New(marks...)
	for i, u := range r.units {
		addErrors(&r.inventories[i].Plan, u.Errors, r.secrets)
	}
}

// addErrors takes secrets out of a log's errors, which can quote any value, explains them, and shortens them.
func addErrors(to *eks.Plan, errs []tflog.Diagnostic, secrets *redact.Redactor) {
	for _, e := range errs {
		e.Summary, e.Detail, e.During = secrets.Text(e.Summary), secrets.Text(e.Detail), secrets.Text(e.During)
		to.Errored, to.Errors = true, append(to.Errors, eks.Error{
			Summary: shorten(e.Summary, 600), Detail: shorten(e.Detail, 4000), Address: e.Address, File: e.File,
			Line: e.Line, During: e.During, Diagnosis: diagnosis.Explain(e),
		})
	}
}

// shorten keeps both ends: an AWS error begins with the operation and ends with the cause.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+" … "+text[len(text)-limit/2:], "")
}
