package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/inert"
)

func newFix() *cobra.Command {
	var options gate.Options
	var rules []string
	var write bool
	command := &cobra.Command{
		Use:   "fix FILE...",
		Short: "Edit the Terraform code so that the findings of a plan go away",
		Long: `Edit the Terraform code so that the findings of a plan go away.

It prints a diff that git apply takes, or edits the files with --write. What it did, and what
needs a person, goes to standard error. Plan and check again afterwards.

It exits with 0 if every blocking finding has an edit, 1 if some need a person, and 2 if the
plan could not be checked.`,
		Example: `  eksgate fix --source . plan.json | git apply
  eksgate fix --source . --write --rule stale-access-entry plan.json`,
		Args: needsPlans,
		RunE: func(command *cobra.Command, args []string) error {
			options.Source = cmp.Or(options.Source, ".")
			result := gate.Fix(command.Context(), withInputs(command, options, args), rules)
			printNotes(command.ErrOrStderr(), result.Notes)
			if len(result.Problems) > 0 {
				return failed(command, result.Problems)
			}
			if err := makeEdits(command.OutOrStdout(), result, write); err != nil {
				return err
			}
			return exitStatus(account(command.ErrOrStderr(), result, write))
		},
	}
	addModelFlags(command, &options)
	addLiveFlags(command, &options)
	flags := command.Flags()
	flags.Lookup(
		"source").Usage = "the `path` of the Terraform code, or the binary plan (default: the working directory)"
	flags.BoolVar(&write, "write", false, "edit the files, in place of printing a diff")
	flags.StringArrayVar(&rules, "rule", nil, "fix only the findings of the rule with this `ID` (repeatable)")
	addPolicyFlag(command, &options)
	return command
}

func makeEdits(stdout io.Writer, result *report.Report, write bool) error {
	if write {
		revisions, err := report.Edited(result.Findings)
		if err != nil {
			return err
		}
		return fix.Write(revisions)
	}
	patch, withheld := result.Patch(result.Findings, input.DisplayPath)
	for i, f := range result.Findings {
		if slices.ContainsFunc(withheld, func(other finding.Finding) bool { return finding.Compare(f, other) == 0 }) {
			result.Findings[i].NoEdit = "its diff would print a possible secret or a control character. Use --write"
		}
	}
	_, err := io.WriteString(stdout, patch)
	return err
}

// account says what became of each finding, and returns the exit status. It passes over a note with no edit.
func account(stderr io.Writer, result *report.Report, written bool) (status int) {
	say := func(label, text string) {
		if text != "" {
			fmt.Fprintln(stderr, label+inert.Text(text))
		}
	}
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool {
		return f.Severity == finding.Note && len(f.Changes) == 0 && !result.Blocks(f)
	})
	if len(findings) == 0 {
		say("eksgate: ", "there is nothing to fix")
	}
	for _, f := range findings {
		label := "would fix"
		switch {
		case f.NoEdit != "" && result.Blocks(f):
			label, status = "needs a person", 1
		case f.NoEdit != "":
			label = "left alone"
		case written:
			label = "fixed"
		}
		say(label, "["+f.Rule+"]: "+f.Message)
		if f.NoEdit == "" {
			say("  then: ", f.Then)
		} else {
			say("  no edit: ", f.NoEdit)
			say("  fix: ", f.Fix)
		}
	}
	return status
}
