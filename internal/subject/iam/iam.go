// Package iam knows the roles and users of an account, the policies on them and on its keys, and who runs
// Terraform.
package iam

import (
	"github.com/eksgate/eksgate/internal/reading"
)

// Reading says what a plan tells of IAM.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{
		"aws_iam_role":                   "name:string arn!:string path:string",
		"aws_iam_user":                   "name!:string arn!:string path:string",
		"aws_iam_role_policy_attachment": "role!:string policy_arn!:string",

		"aws_iam_roles": "", "aws_iam_role_policy": "", "aws_iam_policy_document": "", "aws_iam_policy_attachment": "",
		exclusiveListType: "", "aws_iam_session_context": "", "aws_caller_identity": "",
		policyType: "", inlineListType: "",
		keyType: "", "aws_kms_key_policy": "", aliasType: "", "aws_kms_grant": "",
	},
	NamedAtApply: []string{"aws_iam_role", "aws_iam_user", "aws_iam_instance_profile", policyType},
	Predictions:  predictions,
	ReadBacks:    readBacks,
	Read: func(rd *reading.Reader) {
		readCallers(rd)
		readIAM(rd)
		readPolicies(rd)
		readWritten(rd)
		readKeys(rd)
	},
}
