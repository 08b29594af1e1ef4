package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
)

func newVerify() *cobra.Command {
	var options gate.Options
	var verdict verdictFlags
	command := &cobra.Command{
		Use:   "verify REPORT",
		Short: "Say whether the clusters are as a report foretold, after the apply",
		Long: `Say whether the clusters are as a report foretold, after the apply: who gets in, which role
each service account gets, and whether each cluster, node group and add-on is healthy.

REPORT is the JSON of eksgate check. It reads the account with the default AWS credentials, and
waits for updates in progress. It changes nothing.

It exits with 0 if all agree, 1 with the differences and the way back, and 2 if it could not look.`,
		Example: `  eksgate check --format json plan.json > report.json
  terraform apply tfplan
  eksgate verify report.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one report, as eksgate check --format json writes it")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			options.Progress = progressOn(command.ErrOrStderr())
			return verdict.finish(command, gate.Verify(command.Context(), options, args[0]))
		},
	}
	addCABundleFlag(command, &options)
	command.Flags().DurationVar(&options.Timeout, "timeout", gate.DefaultPatience,
		"how long to wait for updates in progress")
	addConfigFlag(command, &options)
	verdict.add(command, &options)
	return command
}
