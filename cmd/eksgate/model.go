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
		Args:  needsPlansOrLive(&options),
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
