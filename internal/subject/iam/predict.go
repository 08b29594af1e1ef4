package iam

import (
	"cmp"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

var predictions = map[string]reading.Prediction{
	"aws_iam_role.id":                     reading.PredictText(reading.Side.OwnName),
	"aws_iam_user.id":                     reading.PredictText(reading.Side.OwnName),
	"aws_iam_instance_profile.id":         reading.PredictText(reading.Side.OwnName),
	"aws_iam_role.name":                   reading.PredictText(reading.Side.MadeUpName),
	"aws_iam_instance_profile.name":       reading.PredictText(reading.Side.MadeUpName),
	"aws_iam_role.arn":                    predictARN(iamarn.Role),
	"aws_iam_user.arn":                    predictARN(iamarn.User),
	"aws_iam_policy.arn":                  reading.PredictText(predictPolicyARN),
	"aws_iam_policy.id":                   reading.PredictText(predictPolicyARN),
	"aws_iam_openid_connect_provider.arn": reading.PredictText(issuerARN),
	"aws_iam_openid_connect_provider.id":  reading.PredictText(issuerARN),

	"data.aws_partition.partition":        reading.PredictText(partition),
	"data.aws_partition.id":               reading.PredictText(partition),
	"data.aws_partition.dns_suffix":       reading.PredictText(dnsSuffix),
	"data.aws_caller_identity.account_id": reading.PredictText(account),
	"data.aws_caller_identity.id":         reading.PredictText(account),
	"data.aws_region.name":                reading.PredictText(region),
	"data.aws_region.region":              reading.PredictText(region),
	"data.aws_region.id":                  reading.PredictText(region),
	"data.aws_iam_role.arn":               reading.PredictText(lookedUpRole),
	"data.aws_iam_session_context.issuer_arn": reading.PredictText(func(s reading.Side) string {
		return CallerOf(s.Reader, s.Reader.ProviderKey(s.Resource)).ARN
	}),
	"data.aws_iam_policy_document.json":          renderDocument,
	"data.aws_iam_policy_document.minified_json": renderDocument,
}

func predictARN(kind iamarn.Kind) reading.Prediction {
	return reading.PredictText(func(s reading.Side) string {
		return principalARN(s, kind, s.Text("path"), s.OwnName())
	})
}

func partition(s reading.Side) string { return s.Place().Partition }
func account(s reading.Side) string   { return s.Place().Account }

func region(s reading.Side) string { return s.Place().Region }

func dnsSuffix(s reading.Side) string {
	return map[string]string{
		"aws": "amazonaws.com", "aws-us-gov": "amazonaws.com", "aws-cn": "amazonaws.com.cn",
	}[partition(s)]
}

func issuerARN(s reading.Side) string {
	if s.Text("url") == "" {
		return ""
	}
	owner := cmp.Or(account(s), iamarn.AnyAccount)
	return "arn:" + partition(s) + ":iam::" + owner + ":oidc-provider/" + withoutScheme(s.Text("url"))
}

// lookedUpRole finds a role of this plan by its name. Any other has a path that is anyone's guess.
func lookedUpRole(s reading.Side) string {
	for _, role := range s.Reader.Managed(RoleTypes...) {
		if name := s.Text("name"); role.Remains() && name != "" && strings.EqualFold(s.Like(role).OwnName(), name) {
			return s.Like(role).Value("arn").Text()
		}
	}
	return ""
}
