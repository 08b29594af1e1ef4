package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/migrate"
)

func newMigrate() *cobra.Command {
	var options gate.Options
	var forModule bool
	command := &cobra.Command{
		Use:   "migrate [FILE...]",
		Short: "Write the Terraform that moves clusters from aws-auth to access entries",
		Long: `Write the Terraform that moves clusters from aws-auth to access entries.

The code goes to standard output, and the steps to standard error. Nothing is changed.

It exits with 0 if everyone is covered, 1 if a row cannot become an access entry, and 2 if an
input could not be read.`,
		Example: `  eksgate migrate --source . plan.json > migration.tf
  eksgate migrate --live --cluster prod --module plan.json`,
		Args: needsPlansOrLive(&options),
		RunE: func(command *cobra.Command, args []string) error {
			migrations, roots, remarks := gate.Migrate(command.Context(), withInputs(command, options, args))
			printNotes(command.ErrOrStderr(), remarks.Notes)
			if err := failed(command, remarks.Problems); err != nil {
				return err
			}
			code, err := migrate.Write(migrations, roots, forModule)
			if err != nil {
				return err
			}
			if _, err := command.OutOrStdout().Write(code); err != nil {
				return err
			}
			if len(migrations) == 0 {
				fmt.Fprintln(command.ErrOrStderr(), "There is no EKS cluster in sight, and so nothing to migrate.")
			}
			status := 0
			for _, m := range migrations {
				fmt.Fprintln(command.ErrOrStderr(), strings.Join(m.Guide(), "\n"))
				status = max(status, min(1, len(m.Obstacles)))
			}
			return exitStatus(status)
		},
	}
	addModelFlags(command, &options)
	addLiveFlags(command, &options)
	command.Flags().Lookup("cluster").Usage = "migrate only the cluster with this `name` or ARN (repeatable)"
	command.Flags().BoolVar(&forModule, "module", false,
		"write the access_entries argument of terraform-aws-modules/eks")
	return command
}
