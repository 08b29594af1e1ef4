package builtin

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"golang.org/x/sync/errgroup"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/policy"
)

// Warm loads the built-in rules in the background, so that this overlaps with reading the plans.
func Warm() { go builtinCompiler() } //nolint:errcheck // Judge gets the same error

const builtinQuery = `results := [[name, kind, result] |
	some kind in ["deny", "warn", "note"]
	result := data.eksgate.rules[name][kind][_]
]`

// Judge evaluates the built-in rules.
func Judge(ctx context.Context, eks *model.EKS) ([]finding.Finding, error) {
	compiler, err := builtinCompiler()
	if err != nil {
		return nil, err
	}
	failures := []any{}
	if slices.ContainsFunc(eks.Plans, func(plan inventory.Plan) bool { return len(plan.Errors) > 0 }) {
		if failures, err = Failures(); err != nil {
			return nil, err
		}
	}
	query, err := rego.New(rego.Compiler(compiler), rego.Query(builtinQuery), rego.StrictBuiltinErrors(true),
		rego.Store(inmem.NewFromObject(map[string]any{"failures": failures}))).PrepareForEval(ctx)
	if err != nil {
		return nil, err
	}
	parts := shards(eks)
	found := make([][]finding.Finding, len(parts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, part := range parts {
		group.Go(func() (err error) {
			found[i], err = judgeShard(ctx, query, part)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("a built-in rule failed, which is a bug in eksgate: %w", err)
	}
	return slices.Concat(found...), nil
}

func judgeShard(ctx context.Context, query rego.PreparedEvalQuery, eks *model.EKS) ([]finding.Finding, error) {
	input, err := policy.TermOf(map[string]any{"eks": eks})
	if err != nil {
		return nil, err
	}
	results, err := query.Eval(ctx, rego.EvalParsedInput(input.Value))
	if err != nil {
		return nil, err
	}
	var findings []finding.Finding
	rows, _ := results[0].Bindings["results"].([]any)
	for _, row := range rows {
		triple, _ := row.([]any)
		fields, _ := triple[2].(map[string]any)
		explaining, _ := fields["rule"].(string)
		f, err := finding.FromResult(cmp.Or(explaining, strings.ReplaceAll(fmt.Sprint(triple[0]), "_", "-")), fmt.Sprint(triple[1]), fields)
		if err != nil {
			return nil, err
		}
		f.Diagnosis = fields["diagnosis"] == true
		f.Outcome, _ = fields["outcome"].(string)
		findings = append(findings, f)
	}
	return findings, nil
}

// clustersPerShard keeps each evaluation small, so that the cost grows in step with the run and every core is used.
const clustersPerShard = 16

// shards cuts a large model up. No built-in rule compares two clusters, and each part has the providers that
// share a plan with its own. A finding that two parts repeat is dropped later, like any other duplicate.
func shards(eks *model.EKS) []*model.EKS {
	if len(eks.Clusters) <= clustersPerShard {
		return []*model.EKS{eks}
	}
	byPlan, plansOf := map[string][]inventory.Provider{}, map[string][]string{}
	for _, provider := range eks.Providers {
		byPlan[provider.Plan], plansOf[provider.Cluster] = append(byPlan[provider.Plan], provider), append(plansOf[provider.Cluster], provider.Plan)
	}
	rows := map[[2]string][]model.AccessRow{}
	for _, row := range eks.Access {
		key := [2]string{row.Cluster, row.ClusterARN}
		rows[key] = append(rows[key], row)
	}
	unfinished := slices.DeleteFunc(slices.Clone(eks.Plans), func(plan inventory.Plan) bool { return plan.Complete })
	parts := []*model.EKS{{Plans: eks.Plans, Providers: eks.Providers, Unknowns: eks.Unknowns}}
	for clusters := range slices.Chunk(eks.Clusters, clustersPerShard) {
		part, plans := &model.EKS{Plans: unfinished, Clusters: clusters}, []string{}
		for _, cluster := range clusters {
			plans, part.Access = append(plans, plansOf[cluster.ID]...), append(part.Access, rows[[2]string{cluster.Name, cluster.ARN}]...)
		}
		for _, plan := range slices.Compact(slices.Sorted(slices.Values(plans))) {
			part.Providers = append(part.Providers, byPlan[plan]...)
		}
		parts = append(parts, part)
	}
	return parts
}
