package iam

import (
	"cmp"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/iamarn"
)

var predictions = map[string]domain.Prediction{
	"aws_iam_role.id":                     domain.PredictText(domain.Side.OwnName),
	"aws_iam_user.id":                     domain.PredictText(domain.Side.OwnName),
	"aws_iam_instance_profile.id":         domain.PredictText(domain.Side.OwnName),
	"aws_iam_role.name":                   domain.PredictText(domain.Side.MadeUpName),
	"aws_iam_instance_profile.name":       domain.PredictText(domain.Side.MadeUpName),
	"aws_iam_role.arn":                    predictARN(iamarn.Role),
	"aws_iam_user.arn":                    predictARN(iamarn.User),
	"aws_iam_openid_connect_provider.arn": domain.PredictText(issuerARN),
	"aws_iam_openid_connect_provider.id":  domain.PredictText(issuerARN),

	"data.aws_partition.partition":               domain.PredictText(partition),
	"data.aws_partition.id":                      domain.PredictText(partition),
	"data.aws_partition.dns_suffix":              domain.PredictText(dnsSuffix),
	"data.aws_caller_identity.account_id":        domain.PredictText(account),
	"data.aws_caller_identity.id":                domain.PredictText(account),
	"data.aws_region.name":                       domain.PredictText(region),
	"data.aws_region.region":                     domain.PredictText(region),
	"data.aws_region.id":                         domain.PredictText(region),
	"data.aws_iam_role.arn":                      domain.PredictText(lookedUpRole),
	"data.aws_iam_session_context.issuer_arn":    domain.PredictText(func(s domain.Side) string { return CallerOf(s.Reader, s.Reader.ProviderKey(s.Resource)).ARN }),
	"data.aws_iam_policy_document.json":          renderDocument,
	"data.aws_iam_policy_document.minified_json": renderDocument,
}

func predictARN(kind iamarn.Kind) domain.Prediction {
	return domain.PredictText(func(s domain.Side) string { return s.PrincipalARN(kind, s.Text("path"), s.OwnName()) })
}

func partition(s domain.Side) string { return s.Place().Partition }
func account(s domain.Side) string   { return s.Place().Account }

func region(s domain.Side) string { return s.Place().Region }

func dnsSuffix(s domain.Side) string {
	return map[string]string{"aws": "amazonaws.com", "aws-us-gov": "amazonaws.com", "aws-cn": "amazonaws.com.cn"}[partition(s)]
}

func issuerARN(s domain.Side) string {
	if s.Text("url") == "" {
		return ""
	}
	owner := cmp.Or(account(s), iamarn.AnyAccount)
	return "arn:" + partition(s) + ":iam::" + owner + ":oidc-provider/" + withoutScheme(s.Text("url"))
}

// lookedUpRole finds a role of this plan by its name. Any other has a path that is anyone's guess.
func lookedUpRole(s domain.Side) string {
	for _, role := range s.Reader.Managed(RoleTypes...) {
		if name := s.Text("name"); role.Remains() && name != "" && strings.EqualFold(s.Like(role).OwnName(), name) {
			return s.Like(role).Value("arn").Text()
		}
	}
	return ""
}
