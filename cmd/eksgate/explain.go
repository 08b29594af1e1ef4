package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Show the page of a rule or a constraint: what happens, the fix, and how to recover",
		Example: "  eksgate explain stale-access-entry",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			ids, _ := pageIDs() // a completion has nowhere to report to
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			ids, err := pageIDs()
			if err != nil {
				return err
			}
			id := strings.ReplaceAll(strings.ToLower(args[0]), "_", "-")
			if !slices.Contains(ids, id) {
				return fmt.Errorf("unknown rule %q. Did you mean %q? eksgate rules lists them all", args[0],
					suggest.Nearest(id, ids))
			}
			page, err := builtin.Page(id)
			if err == nil {
				_, err = command.OutOrStdout().Write(page)
			}
			return err
		},
	}
}

func pageIDs() ([]string, error) {
	ids, err := ruleIDs()
	for _, entry := range constraint.Entries() {
		ids = append(ids, entry.ID)
	}
	return ids, err
}

func ruleIDs() ([]string, error) {
	rules, err := builtin.Catalogue()
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids, err
}
