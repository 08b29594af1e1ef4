package workload

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/suggest"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

const tagSession = "sts:TagSession"

func failedCondition(decision authz.Decision) wording.Condition {
	failed := decision.Failed
	var values []string
	for _, value := range failed.Values {
		values = append(values, value.Outline())
	}
	return wording.Condition{Key: failed.Key, Operator: failed.Operator, Values: suggest.Abridged(values)}
}

// refusal says why a trust policy refuses a pod. Of a sensitive policy, it gives no cause that quotes the condition.
func refusal(decision authz.Decision, via eks.Via, isSecret bool) wording.Cause {
	failed := decision.Failed
	switch {
	case decision.Stage == authz.Denied:
		return wording.Denied
	case failed.Key == tagSession:
		return wording.NoTagSession
	case decision.Stage == authz.OtherPrincipal && via == eks.IRSA:
		return wording.UntrustedProvider
	case decision.Stage == authz.OtherPrincipal:
		return wording.UntrustedService
	case decision.Stage == authz.OtherAction && via == eks.IRSA:
		return wording.NoWebIdentity
	case decision.Stage == authz.OtherAction:
		return wording.NoAssumeRole
	case isSecret:
		return wording.SecretCondition
	case decision.LacksKey:
		return wording.NoSessionTags
	case hasLiteralWildcard(decision):
		return wording.LiteralWildcard
	case via == eks.IRSA && !decision.HasKey:
		return wording.OtherIssuer
	case strings.HasSuffix(failed.Key, ":sub") && !strings.Contains(failed.Operator, "Not"):
		return wording.OtherSubject
	}
	return wording.FailedCondition
}

func hasLiteralWildcard(decision authz.Decision) bool {
	return strings.Contains(decision.Failed.Operator, "StringEquals") &&
		slices.ContainsFunc(decision.Failed.Values, func(value val.Value) bool {
			return strings.Contains(value.Outline(), "*")
		})
}

// subjectKey fits the keys that say which pod it is: IRSA's subject, and the two tags of Pod Identity.
var subjectKey = regexp.MustCompile(`:sub$|/kubernetes-(namespace|service-account)$`)

// wrongSubject returns the one subject that a condition allows in place of the pod's, or "".
func wrongSubject(decision authz.Decision) string {
	if failed := decision.Failed; decision.HasKey && subjectKey.MatchString(failed.Key) && len(failed.Values) == 1 &&
		!strings.Contains(failed.Operator, "Not") {
		return failed.Values[0].Text()
	}
	return ""
}
