package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/query"
	"github.com/eksgate/eksgate/internal/report"
)

func newWhoCan() *cobra.Command {
	var flags queryFlags
	var namespace string
	command := &cobra.Command{
		Use:   "who-can VERB RESOURCE[.GROUP][/SUBRESOURCE] [FILE...]",
		Short: "List who may do something in a cluster, before and after the apply",
		Long: `List who may do something in a cluster, before and after the apply.

Write the verb and the resource as for kubectl auth can-i. Without -n, the question is about the whole cluster.
With --state or --live, no FILE is needed.

It exits with 0 if it has an answer, and with 2 if it has none.`,
		Example: `  eksgate who-can get secrets -n payments plan.json
  eksgate who-can create pods/exec -n kube-system --live --cluster prod`,
		Args: flags.needs(2, "a verb and a resource"),
		RunE: func(command *cobra.Command, args []string) error {
			question, err := query.ParseQuestion(args[0], args[1], namespace)
			if err != nil {
				return err
			}
			result, problems := gate.WhoCan(command.Context(), withInputs(command, flags.options, args[2:]), question)
			return flags.finish(command, result, problems)
		},
	}
	flags.add(command)
	command.Flags().StringVarP(&namespace, "namespace", "n", "", "ask about this `namespace`")
	return command
}

func newWhy() *cobra.Command {
	flags := queryFlags{style: report.AnswerStyle{Chains: true}}
	command := &cobra.Command{
		Use:   "why PRINCIPAL|NAMESPACE/SERVICE-ACCOUNT [FILE...]",
		Short: "Show how a principal gets its rights, or a service account its IAM role",
		Long: `Show how a principal gets its rights, or a service account its IAM role.

It prints each link of the chain, marks the one that is broken, and gives the fix.
PRINCIPAL is an ARN, a session's ARN or a name. With --state or --live, no FILE is needed.

It exits with 0 if it has an answer, and with 2 if it has none.`,
		Example: `  eksgate why dns/external-dns --source . plan.json
  eksgate why --live --cluster prod "$(aws sts get-caller-identity --query Arn --output text)"`,
		Args: flags.needs(1, "a principal or a service account"),
		RunE: func(command *cobra.Command, args []string) error {
			result, problems := gate.Why(command.Context(), withInputs(command, flags.options, args[1:]), args[0])
			return flags.finish(command, result, problems)
		},
	}
	flags.add(command)
	return command
}

func newCan() *cobra.Command {
	flags := queryFlags{style: report.AnswerStyle{Chains: true}}
	var resource string
	command := &cobra.Command{
		Use:   "can NAMESPACE/SERVICE-ACCOUNT|ROLE ACTION [FILE...]",
		Short: "Say whether a service account or an IAM role may call AWS, before and after the apply",
		Long: `Say whether a service account or an IAM role may call AWS, before and after the apply.

It answers yes, no or unknown, and prints the chain that leads to the deciding statement.
ROLE is an ARN or a name. Without --resource, the question is whether the action is allowed on anything.
With --state or --live, no FILE is needed.

It exits with 0 if it has an answer, and with 2 if it has none.`,
		Example: `  eksgate can payments/api s3:PutObject --resource arn:aws:s3:::orders/1.csv --source . plan.json
  eksgate can role/prod-node ecr:BatchGetImage --live --cluster prod`,
		Args: flags.needs(2, "a service account or a role, and an action"),
		RunE: func(command *cobra.Command, args []string) error {
			call, err := query.ParseCall(args[0], args[1], resource)
			if err != nil {
				return err
			}
			result, problems := gate.Can(command.Context(), withInputs(command, flags.options, args[2:]), call)
			return flags.finish(command, result, problems)
		},
	}
	flags.add(command)
	command.Flags().StringVar(&resource, "resource", "", "ask about the resource with this `ARN`")
	return command
}

// queryFlags are shared by the commands that answer a question.
type queryFlags struct {
	options gate.Options
	style   report.AnswerStyle
}

func (q *queryFlags) add(command *cobra.Command) {
	addModelFlags(command, &q.options)
	addLiveFlags(command, &q.options)
	command.Flags().Lookup("cluster").Usage = "ask only about the cluster with this `name` or ARN (repeatable)"
	addChoice(command, &q.style.Format, "format", "how to write the answer", "text", "markdown", "json")
}

// needs checks for the question's words, and for plans after them unless the account is read.
func (q *queryFlags) needs(words int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < words {
			return fmt.Errorf("name %s. See %s --help", what, command.CommandPath())
		}
		return needsPlansOrLive(&q.options)(command, args[words:])
	}
}

func (q *queryFlags) finish(command *cobra.Command, result *query.Result, problems []string) error {
	if err := failed(command, problems); err != nil {
		return err
	}
	return report.WriteAnswers(command.OutOrStdout(), result, q.style)
}
