package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
)

func newAudit() *cobra.Command {
	var options gate.Options
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "audit",
		Short: "Check live clusters, with no plan",
		Long: `Check live clusters, with no plan: who gets in, by which route, and who is locked out today.

It reads every cluster in the region, or those named with --cluster, with the default AWS
credentials. The config's "live" section adds accounts and regions. It changes nothing.

It exits with 0 if the check passes, 1 if it blocks, and 2 if something could not be checked.`,
		Example: `  eksgate audit --cluster prod
  AWS_REGION=eu-west-1 eksgate audit --format markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("audit takes no argument, and was given %q. Name a cluster with --cluster, or "+
					"check a plan with check --live", args[0])
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error {
			options.Progress = progressOn(command.ErrOrStderr())
			return verdict.finish(command, gate.Audit(command.Context(), options))
		},
	}
	addAccountFlags(command, &options)
	command.Flags().StringArrayVar(&options.Regions, "region", nil,
		"read this `region`, in place of those of the config or the credentials (repeatable)")
	addConfigFlag(command, &options)
	addPolicyFlag(command, &options)
	verdict.add(command, &options)
	return command
}
