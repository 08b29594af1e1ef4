package main

import (
	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

func newModel() *cobra.Command {
	var options gate.Options
	command := &cobra.Command{
		Use:   "model [FILE...]",
		Short: "Print what policies see as input.eks",
		Long: `Print the model of the plans as JSON. This is what your own Rego rules see as input.eks.

The model says how each cluster stands before and after the apply, and holds no sensitive value.
With --state or --live, no FILE is needed.`,
		Example: "  eksgate model --source . plan.json | jq .access",
		Args:    needsPlansOrLive(&options),
		RunE: func(command *cobra.Command, args []string) error {
			facts, problems := gate.Model(command.Context(), withInputs(command, options, args))
			if err := failed(command, problems); err != nil {
				return err
			}
			return report.WriteJSON(command.OutOrStdout(), facts)
		},
	}
	addModelFlags(command, &options)
	addLiveFlags(command, &options)
	return command
}
