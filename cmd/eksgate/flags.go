package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

// choice is a flag that takes one of a few words, in any letter case.
type choice struct {
	value   *string
	choices []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.choices, "|") }

func (c choice) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.choices, word) {
		return fmt.Errorf("the choices are %s", strings.Join(c.choices, ", "))
	}
	*c.value = word
	return nil
}

// addChoice adds a flag whose first choice is its default.
func addChoice(command *cobra.Command, value *string, name, usage string, choices ...string) {
	*value = choices[0]
	command.Flags().Var(choice{value, choices}, name, usage)
	_ = command.RegisterFlagCompletionFunc(name,
		cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag is new
}

// addModelFlags adds the flags that shape the model of plans.
func addModelFlags(command *cobra.Command, options *gate.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Source, "source", "",
		"the `path` of the Terraform code or the binary plan, which lets eksgate follow locals and point at lines")
	flags.StringArrayVar(&options.States, "state", nil,
		"also read the states of roots that are not planned, from this file, folder or quoted `glob` (repeatable)")
	flags.StringArrayVar(&options.Runners, "runner", nil, "the `ARN` of an identity that runs Terraform (repeatable)")
	addConfigFlag(command, options)
}

func addConfigFlag(command *cobra.Command, options *gate.Options) {
	command.Flags().StringVar(&options.Config, "config", "",
		"the config `file` (default "+config.DefaultPath+", if present)")
}

func addPolicyFlag(command *cobra.Command, options *gate.Options) {
	command.Flags().StringArrayVar(&options.Policies, "policy", nil,
		"also run the Rego rules in the file or folder at this `path` (repeatable)")
}

// withInputs completes the options of a command that takes plans as its arguments.
func withInputs(command *cobra.Command, options gate.Options, args []string) gate.Options {
	options.Inputs, options.Stdin, options.Progress = args, command.InOrStdin(), progressOn(command.ErrOrStderr())
	return options
}

func needsPlans(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("name a plan, a folder, a glob, or - for standard input. See %s --help",
			command.CommandPath())
	}
	return nil
}

// verdictFlags are shared by the commands that end in a report.
type verdictFlags struct {
	format, reportDir string
	accepted          []string
}

func (v *verdictFlags) add(command *cobra.Command, options *gate.Options) {
	var formats []string
	for _, format := range report.Formats {
		formats = append(formats, format.Name)
	}
	addChoice(command, &v.format, "format", "how to write the report", formats...)
	addChoice(command, (*string)(&options.FailOn), "fail-on", "block on findings of this level or worse",
		string(finding.Error), string(finding.Warning), string(finding.Never))
	flags := command.Flags()
	flags.StringVar(&v.reportDir, "report-dir", "", "also write every format into this `folder`")
	flags.StringArrayVar(&v.accepted, "accept", nil, "accept the finding with this `fingerprint` (repeatable)")
	flags.BoolVar(&options.NoWaivers, "no-waivers", false, "ignore waivers and acceptances")
	options.Accept = func(context.Context, config.Accept) (acceptances []finding.Acceptance) {
		for _, fingerprint := range strings.Fields(strings.ReplaceAll(strings.Join(v.accepted, " "), ",", " ")) {
			acceptances = append(acceptances, finding.Acceptance{
				Fingerprint: fingerprint, Reason: "accepted with --accept",
			})
		}
		return acceptances
	}
}

// finish writes the report, and ends the command with its status.
func (v *verdictFlags) finish(command *cobra.Command, result *report.Report) error {
	if v.reportDir != "" {
		if err := report.WriteDir(v.reportDir, result); err != nil {
			result.Problems = append(result.Problems, err.Error())
			result.Conclude()
		}
	}
	stdout := command.OutOrStdout()
	var err error
	if v.format == "text" {
		err = report.WriteText(stdout, result, wantsColour(stdout))
	} else {
		err = report.Formats[slices.IndexFunc(report.Formats,
			func(f report.Format) bool { return f.Name == v.format })].Write(stdout, result)
	}
	printProblems(command.ErrOrStderr(), result.Problems...)
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return exitStatus(result.ExitCode())
}
