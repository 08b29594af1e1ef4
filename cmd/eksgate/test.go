package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/support/inert"
)

func newTest() *cobra.Command {
	var options gate.Options
	command := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run Rego tests, and validate the config",
		Long: `Run the test_ rules under each PATH, and validate the config.
Without a PATH, the config's policies are tested, or else the folder "policy".

It exits with 0 if all tests pass, and 1 if one fails. It exits with 2 if the config or a policy
is broken, or if a PATH holds no test.`,
		RunE: func(command *cobra.Command, args []string) error {
			options.Policies = args
			results, problems := gate.Test(command.Context(), options)
			if err := failed(command, problems); err != nil {
				return err
			}
			if len(results) == 0 && len(args) > 0 {
				return errors.New(strings.Join(args, ", ") + " holds no test. Name a rule test_SOMETHING")
			}
			var out strings.Builder
			counts := map[string]int{}
			for _, result := range results {
				outcome := "PASS"
				if result.Skipped {
					outcome = "SKIP"
				} else if result.Failure != "" {
					outcome = "FAIL"
				}
				counts[outcome]++
				if outcome != "PASS" || result.Output != "" {
					fmt.Fprintf(&out, "%s %s\n", outcome, inert.Text(result.Name))
				}
				if result.Failure != "" {
					fmt.Fprintf(&out, "  at %s\n", inert.Text(result.Where+result.Failure))
				}
				for line := range strings.Lines(result.Output) {
					fmt.Fprintf(&out, "  print: %s\n", inert.Text(strings.TrimSuffix(line, "\n")))
				}
			}
			if _, err := fmt.Fprintf(command.OutOrStdout(), "%s%d passed, %d failed, %d skipped\n", &out,
				counts["PASS"], counts["FAIL"], counts["SKIP"]); err != nil {
				return err
			}
			return exitStatus(min(1, counts["FAIL"]))
		},
	}
	addConfigFlag(command, &options)
	return command
}
