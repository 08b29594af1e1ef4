package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/approval"
	"github.com/eksgate/eksgate/internal/gate"
)

func newCheck() *cobra.Command {
	var options gate.Options
	var verdict verdictFlags
	var expect int
	var approved []string
	command := &cobra.Command{
		Use:   "check FILE...",
		Short: "Check plans, or explain a run that has failed",
		Long: `Check plans, or explain a run that has failed.

A FILE is plan JSON, a binary plan, the output of a failed plan or apply, a folder, a glob,
or - for standard input. All the plans of one run are judged together. --state adds the roots
that the change does not plan, from terraform state pull or terraform show -json.

It exits with 0 if the check passes, 1 if it blocks, and 2 if something could not be checked.`,
		Example: `  eksgate check --source . plan.json
  terraform show -json tfplan | eksgate check -
  eksgate check --state states/ iam/plan.json
  eksgate check --expect 12 --format sarif plans/`,
		Args: needsPlans,
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("expect") {
				options.Expect = &expect
			}
			if len(approved) > 0 {
				options.Approved = func(context.Context) (*approval.Approval, error) { return approval.Load(approved) }
			}
			return verdict.finish(command, gate.Check(command.Context(), withInputs(command, options, args)))
		},
	}
	addModelFlags(command, &options)
	addLiveFlags(command, &options)
	addPolicyFlag(command, &options)
	verdict.add(command, &options)
	addTrustFlag(command, &options)
	command.Flags().IntVar(&expect, "expect", 0, "exit 2 unless there are exactly `N` plans")
	command.Flags().StringArrayVar(&approved, "approved", nil,
		"block whatever the JSON `report` that the reviewer saw does not show (repeatable)")
	return command
}
