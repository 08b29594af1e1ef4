# METADATA
# description: The benchmark's default conftest policy, of the kind that guards EKS by type and action.
package main

deny contains $"{change.address} would be destroyed" if {
	some change in input.resource_changes
	regex.match(`^aws_(eks|iam|kms)_`, change.type)
	"delete" in change.change.actions
}

deny contains "the plan did not finish" if input.errored
