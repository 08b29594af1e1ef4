package main

import (
	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/trust"
)

// addTrustFlag adds --trust, and opens its revision before the command runs.
func addTrustFlag(command *cobra.Command, options *gate.Options) {
	revision := command.Flags().String("trust", "", "read the config, policies and data from this Git `revision`")
	command.PreRunE = func(command *cobra.Command, _ []string) (err error) {
		// An empty value, as from an unset variable, is an error and not the workspace.
		if command.Flags().Changed("trust") && *revision != "workspace" {
			options.Files, err = trust.Repository{}.Open(command.Context(), *revision, *revision)
		}
		return err
	}
}
