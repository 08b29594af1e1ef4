// Package iam knows the roles and users of an account, the policies on them, and who runs Terraform.
package iam

import "github.com/eksgate/eksgate/internal/domain"

// Domain is the subject of IAM. It describes nothing by itself: the others look principals up in its Directory.
var Domain = domain.Domain{
	Types: map[string]domain.Shape{
		"aws_iam_role":                   "name:string arn!:string path:string",
		"aws_iam_user":                   "name!:string arn!:string path:string",
		"aws_iam_role_policy_attachment": "role!:string policy_arn!:string",

		"aws_iam_roles": "", "aws_iam_role_policy": "", "aws_iam_policy_document": "", "aws_iam_policy_attachment": "", exclusiveListType: "", "aws_iam_session_context": "", "aws_caller_identity": "",
	},
	Predictions: predictions,
	ReadBacks:   readBacks,
	Read: func(rd *domain.Reader) {
		readCallers(rd)
		readIAM(rd)
	},
}
