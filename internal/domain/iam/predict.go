package iam

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/iamarn"
)

var predictions = map[string]domain.Prediction{
	"aws_iam_role.id":             domain.Side.OwnName,
	"aws_iam_user.id":             domain.Side.OwnName,
	"aws_iam_instance_profile.id": domain.Side.OwnName,
	"aws_iam_role.arn":            predictARN(iamarn.Role),
	"aws_iam_user.arn":            predictARN(iamarn.User),

	"data.aws_partition.partition":            partition,
	"data.aws_partition.id":                   partition,
	"data.aws_caller_identity.account_id":     account,
	"data.aws_caller_identity.id":             account,
	"data.aws_iam_role.arn":                   lookedUpRole,
	"data.aws_iam_session_context.issuer_arn": func(s domain.Side) string { return CallerOf(s.Reader, s.Reader.ProviderKey(s.Resource)).ARN },
}

func predictARN(kind iamarn.Kind) domain.Prediction {
	return func(s domain.Side) string { return s.PrincipalARN(kind, s.Text("path"), s.OwnName()) }
}

func partition(s domain.Side) string { return s.Place().Partition }
func account(s domain.Side) string   { return s.Place().Account }

// lookedUpRole finds a role of this plan by its name. Any other has a path that is anyone's guess.
func lookedUpRole(s domain.Side) string {
	name := s.Text("name")
	for _, role := range s.Reader.Managed("aws_iam_role") {
		if role.Remains() && name != "" && s.Like(role).OwnName() == name {
			return s.Like(role).Value("arn").Text()
		}
	}
	return ""
}
