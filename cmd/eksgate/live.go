package main

import (
	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live"
)

// addLiveFlags lets a command that takes plans read the account too.
func addLiveFlags(command *cobra.Command, options *gate.Options) {
	command.Flags().BoolVar(&options.Live, "live", false,
		"also read the clusters, what is in them, and IAM, with the default AWS credentials")
	addAccountFlags(command, options)
}

// addAccountFlags adds the flags that shape a live read.
func addAccountFlags(command *cobra.Command, options *gate.Options) {
	flags := command.Flags()
	flags.StringArrayVar(&options.Clusters, "cluster", nil,
		"read the live cluster with this `name` or ARN (repeatable)")
	addCABundleFlag(command, options)
	flags.DurationVar(&options.Timeout, "timeout", live.DefaultTimeout, "how long the whole live read may take")
}

func addCABundleFlag(command *cobra.Command, options *gate.Options) {
	command.Flags().StringVar(&options.CABundle, "ca-bundle", "",
		"a PEM `file` to trust for the clusters' endpoints, behind a proxy")
}

// needsPlansOrLive asks for a plan, unless the account or a state shows what there is.
func needsPlansOrLive(options *gate.Options) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if options.Live || len(options.States) > 0 {
			return nil
		}
		return needsPlans(command, args)
	}
}
