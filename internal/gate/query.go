package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/finding/locate"
	"github.com/eksgate/eksgate/internal/query"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// The parts of the account that say what a principal may do, and which role a service account gets.
var (
	principalParts = []eks.LivePart{eks.LiveEntries, eks.LiveAWSAuth, eks.LiveRBAC, eks.LiveIAM}
	workloadParts  = []eks.LivePart{
		eks.LiveServiceAccounts, eks.LivePodIdentities, eks.LiveAddons, eks.LiveNodes, eks.LiveIAM,
	}
)

// WhoCan lists who may make a request. It gives no result if anything kept an input from being read.
func WhoCan(ctx context.Context, options Options, request query.Question) (*query.Result, []string) {
	asks := question{parts: principalParts}
	return ask(ctx, options, asks, func(_ *run, facts views, of query.Subject) (*query.Result, error) {
		of.Model = facts.real
		return facts.hideIn(query.WhoCan(of, request)), of.HasCluster()
	})
}

// Why explains what a principal or a service account gets.
func Why(ctx context.Context, options Options, name string) (*query.Result, []string) {
	asks := question{parts: partsBehind(name)}
	return ask(ctx, options, asks, func(r *run, facts views, of query.Subject) (*query.Result, error) {
		if err := of.HasCluster(); err != nil {
			return nil, err
		}
		return query.Why(of, name, r.evaluateBuiltin(ctx, facts))
	})
}

// Can says whether a service account or a role may call AWS.
func Can(ctx context.Context, options Options, call query.Call) (*query.Result, []string) {
	asks := question{parts: []eks.LivePart{eks.LiveIAM, eks.LivePolicies}, caller: call.Who}
	if !iamarn.IsRole(call.Who) {
		asks.parts = append(asks.parts, workloadParts...)
	}
	return ask(ctx, options, asks, func(r *run, facts views, of query.Subject) (*query.Result, error) {
		of.Model = facts.real
		result, err := query.Can(of, iam.NewDirectory(fact.NewRun(r.inventories)), call, r.secrets.Text)
		if err != nil {
			return nil, errors.New(facts.aliases.Text(err.Error()))
		}
		return facts.hideIn(result), nil
	})
}

// partsBehind tells a principal from a NAMESPACE/SERVICE-ACCOUNT by its name. One such as user/api may be either.
func partsBehind(name string) []eks.LivePart {
	prefix, _, hasPrefix := strings.Cut(strings.ToLower(name), "/")
	switch {
	case !hasPrefix || strings.HasPrefix(prefix, "arn:"):
		return principalParts
	case prefix == string(iamarn.Role) || prefix == string(iamarn.User):
		return slices.Concat(principalParts, workloadParts)
	}
	return workloadParts
}

type answerer func(*run, views, query.Subject) (*query.Result, error)

func ask(ctx context.Context, options Options, asks question, answer answerer) (*query.Result, []string) {
	asks.result = "the answer"
	options.asks = &asks
	picked := options.Clusters
	if !options.Live {
		options.Clusters = nil
	}
	r := gathered(ctx, options)
	facts := r.model(r.inventories)
	subject := query.Subject{Model: facts.shown, Live: options.Live, Picks: func(c eks.Cluster) bool {
		return len(picked) == 0 || slices.ContainsFunc(picked, func(name string) bool {
			return config.MatchesCluster(name, c.Name, c.ARN) || facts.aliases.Name(name) == facts.aliases.Name(c.Name)
		})
	}}
	if len(r.report.Problems) > 0 || !r.ok(isAnswerable(subject)) {
		return nil, r.report.Problems
	}
	result, err := answer(r, facts, subject)
	if !r.ok(err) || len(r.report.Problems) > 0 {
		return nil, slices.Concat(r.report.Notes, r.report.Problems) // what was skipped may be the cause
	}
	place := locate.Steps(r.units, r.secrets)
	for _, one := range result.Answers {
		for i := range one.Chain {
			place(&one.Chain[i].Step)
		}
	}
	for _, unknown := range subject.Unknowns {
		if unknown.Error != "" && unknown.Part == "" {
			result.Notes = append(result.Notes,
				fmt.Sprintf("%s could not be read (%s)", unknown.Attribute, unknown.Error))
		}
	}
	result.Notes = slices.Concat(r.report.Notes, result.Notes)
	return result, nil
}

func isAnswerable(subject query.Subject) error {
	for _, plan := range subject.Plans {
		if plan.Errored {
			return fmt.Errorf("%s is of a run that failed, so it does not show everything. eksgate check explains "+
				"the failure", plan.Path)
		}
	}
	return nil
}
