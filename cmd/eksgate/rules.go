package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/report"
)

func newRules() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "rules",
		Short: "List the built-in rules",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			rules, err := builtin.Catalogue()
			if err != nil {
				return err
			}
			if format == "json" {
				return report.WriteJSON(command.OutOrStdout(), rules)
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "RULE\tLEVEL\tFIRES WHEN")
			for _, rule := range rules {
				fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Level, rule.Title)
			}
			return table.Flush()
		},
	}
	addChoice(command, &format, "format", "how to write the list", "text", "json")
	return command
}
