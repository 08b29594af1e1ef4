package builtin

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"golang.org/x/sync/errgroup"

	"github.com/eksgate/eksgate/internal/dated"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/policy"
)

// Warm loads the built-in rules in the background, so that this overlaps with reading the plans.
var Warm = sync.OnceFunc(func() { go builtinCompiler() }) //nolint:errcheck // Judge gets the same error

const builtinQuery = `results := [[name, kind, result] |
	some kind in ["deny", "warn", "note"]
	result := data.eksgate.rules[name][kind][_]
]`

// Judge evaluates the built-in rules and the constraints, side by side.
func Judge(ctx context.Context, facts *eks.Model) ([]finding.Finding, error) {
	var found, refused []finding.Finding
	var group errgroup.Group
	group.Go(func() (err error) {
		refused, err = judgeRequests(ctx, facts)
		return err
	})
	group.Go(func() (err error) {
		if hasSubject(facts) {
			found, err = judge(ctx, facts)
		}
		return err
	})
	err := group.Wait()
	return slices.Concat(found, refused), err
}

// hasSubject reports whether a model holds anything that a rule is about. Most plans of a repository do not,
// and loading the rules would be most of their cost.
func hasSubject(facts *eks.Model) bool {
	return len(facts.Clusters)+len(facts.Providers)+len(facts.Unknowns)+len(facts.UnplacedWorkloads) > 0 ||
		len(facts.Occupied) > 0 ||
		slices.ContainsFunc(facts.Plans, func(plan eks.Plan) bool {
			return !plan.Complete || plan.Errored || len(plan.Unrecognized) > 0
		})
}

func judge(ctx context.Context, facts *eks.Model) ([]finding.Finding, error) {
	compiler, err := builtinCompiler()
	if err != nil {
		return nil, err
	}
	data := map[string]any{"dated": dated.Document()}
	query, err := rego.New(rego.Compiler(compiler), rego.Query(builtinQuery), rego.StrictBuiltinErrors(true),
		rego.Store(inmem.NewFromObject(data))).PrepareForEval(ctx)
	if err != nil {
		return nil, err
	}
	parts := shards(facts)
	if len(parts) > 1 {
		shareSteps(parts, facts.Plans, readsSteps(compiler.Modules))
	}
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

func judgeShard(ctx context.Context, query rego.PreparedEvalQuery, facts *eks.Model) ([]finding.Finding, error) {
	input := ast.ObjectTerm(ast.Item(ast.StringTerm("eks"), policy.ModelTerm(facts)))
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
		f, err := finding.FromResult(cmp.Or(explaining, strings.ReplaceAll(fmt.Sprint(triple[0]), "_", "-")),
			fmt.Sprint(triple[1]), fields)
		if err != nil {
			return nil, err
		}
		f.Diagnosis, f.StandsAlone = fields["diagnosis"] == true, fields["supersedes"] == false
		f.Outcome, _ = fields["outcome"].(string)
		f.Workload, _ = fields["workload"].(string)
		findings = append(findings, f)
	}
	return findings, nil
}

// clustersPerShard keeps each evaluation small, so that the cost grows in step with the run and every core is used.
const clustersPerShard = 16

// shards cuts a large model up. No built-in rule compares two clusters, and each part has the providers that
// share a plan with its own. A finding that two parts repeat is dropped later, like any other duplicate.
func shards(facts *eks.Model) []*eks.Model {
	if len(facts.Clusters) <= clustersPerShard {
		return []*eks.Model{facts}
	}
	byPlan, plansOf := map[string][]eks.Provider{}, map[string][]string{}
	for _, provider := range facts.Providers {
		byPlan[provider.Plan] = append(byPlan[provider.Plan], provider)
		plansOf[provider.Cluster] = append(plansOf[provider.Cluster], provider.Plan)
	}
	rows := map[[2]string][]eks.AccessRow{}
	for _, row := range facts.Access {
		key := [2]string{row.Cluster, row.ClusterARN}
		rows[key] = append(rows[key], row)
	}
	unfinished := slices.DeleteFunc(slices.Clone(facts.Plans), func(plan eks.Plan) bool { return plan.Complete })
	parts := []*eks.Model{{Plans: facts.Plans, Providers: facts.Providers, Unknowns: facts.Unknowns}}
	parts[0].Occupied = facts.Occupied
	parts[0].UnplacedWorkloads = facts.UnplacedWorkloads
	for clusters := range slices.Chunk(facts.Clusters, clustersPerShard) {
		part, plans := &eks.Model{Plans: unfinished, Clusters: clusters}, []string{}
		for _, cluster := range clusters {
			plans = append(plans, plansOf[cluster.ID]...)
			part.Access = append(part.Access, rows[[2]string{cluster.Name, cluster.ARN}]...)
		}
		for _, plan := range slices.Compact(slices.Sorted(slices.Values(plans))) {
			part.Providers = append(part.Providers, byPlan[plan]...)
		}
		parts = append(parts, part)
	}
	return parts
}
