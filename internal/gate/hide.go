package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/query"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/subject/access"
)

// views is the model of a run as it is, which is judged, and as it may be shown.
type views struct {
	real, shown *eks.Model
	aliases     *redact.Aliases
}

// model joins the inventories.
func (r *run) model(inventories []*fact.Inventory) views {
	facts := model.Build(inventories, model.Options{
		Settings:          access.Settings{Runners: r.Runners, Protected: r.settings.config.Protects},
		ProtectedWorkload: r.settings.config.ProtectsWorkload,
		Mask:              r.secrets.Text,
		Sight:             r.sight,
	})
	aliases := r.secrets.Aliases(facts)
	return views{real: facts, shown: aliases.Model(facts), aliases: aliases}
}

// rules finds what is wrong in a model.
type rules func(context.Context, *eks.Model) ([]finding.Finding, error)

// judge returns what the rules find in the real model, worded so that it holds no secret.
//
// A finding that the rules also make of the shown model is taken from there, because rules that never saw a secret
// cannot have spelt it in a way that a search would miss. The others have the aliases put into their text.
func (v views) judge(ctx context.Context, find rules) ([]finding.Finding, error) {
	findings, err := find(ctx, v.real)
	if err != nil {
		err = errors.New(v.aliases.Text(err.Error()))
	}
	findings = withClusters(findings, v.real)
	if !v.aliases.Any() || len(findings) == 0 {
		return findings, err
	}
	blind, _ := find(ctx, v.shown) // a rule may fail on an alias, and then has no wording to offer
	twins := map[likeness][]finding.Finding{}
	for _, f := range withClusters(blind, v.shown) {
		twins[v.likenessOf(f)] = append(twins[v.likenessOf(f)], f)
	}
	for i, f := range findings {
		key := v.likenessOf(f)
		if len(twins[key]) > 0 {
			findings[i], twins[key] = twins[key][0], twins[key][1:]
		} else {
			findings[i] = v.withAliases(f)
		}
		findings[i].Real = finding.Names{Cluster: f.Cluster, ClusterARN: f.ClusterARN, Principal: f.Principal}
	}
	return findings, err
}

// likeness is what a finding has in common with its twin in the other view.
type likeness struct {
	rule, plan, address, cluster, principal, message string
	severity                                         finding.Severity
	existing                                         bool
}

func (v views) likenessOf(f finding.Finding) likeness {
	return likeness{
		rule: f.Rule, plan: f.Plan, address: f.Address, severity: f.Severity, existing: f.Existing,
		cluster: v.aliases.Name(f.ClusterARN), principal: v.aliases.Name(f.Principal),
		message: v.aliases.Text(f.Message),
	}
}

// withAliases hides the secrets in a finding. It loses its edits, which were worked out from them.
func (v views) withAliases(f finding.Finding) finding.Finding {
	if len(f.Changes) > 0 {
		f.Changes, f.HCL = nil, ""
	}
	for _, name := range []*string{&f.Cluster, &f.ClusterARN, &f.Principal} {
		*name = v.aliases.Name(*name)
	}
	for _, text := range append(f.Prose(), &f.Workload, &f.Outcome) {
		*text = v.aliases.Text(*text)
	}
	return f
}

// hideIn puts the aliases into the answer to a question about the real model.
func (v views) hideIn(result *query.Result) *query.Result {
	for i := range result.Answers {
		reply := &result.Answers[i]
		for _, name := range []*string{&reply.Cluster, &reply.ClusterARN, &reply.Principal} {
			*name = v.aliases.Name(*name)
		}
		reply.Workload = v.aliases.Text(reply.Workload)
		for j, link := range reply.Chain {
			reply.Chain[j].Text, reply.Chain[j].Fix = v.aliases.Text(link.Text), v.aliases.Text(link.Fix)
		}
	}
	for i, note := range result.Notes {
		result.Notes[i] = v.aliases.Text(note)
	}
	return result
}

// maskAll takes every secret of the plans out of a finding by a user's policy, which can put one in any field.
func (r *run) maskAll(f *finding.Finding, shown *eks.Model) {
	texts := append(f.Prose(), &f.Address, &f.Cluster, &f.Principal, &f.Plan)
	for i := range f.Chain {
		texts = append(texts, &f.Chain[i].Address, &f.Chain[i].Plan)
	}
	if f.Location != nil {
		texts = append(texts, &f.Location.File)
	}
	for _, text := range texts {
		if !r.isPublic(*text, shown) {
			*text = r.secrets.Text(*text)
		}
	}
}

// isPublic reports whether a text is the name of a plan or cluster, which a secret may happen to be part of.
func (r *run) isPublic(text string, shown *eks.Model) bool {
	return text == "" || r.isState(text) ||
		slices.ContainsFunc(r.units, func(u *input.Unit) bool { return u.Name == text }) ||
		slices.ContainsFunc(shown.Clusters, func(c eks.Cluster) bool { return c.Name == text || c.ID == text })
}
