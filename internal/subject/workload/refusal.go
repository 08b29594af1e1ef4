package workload

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/suggest"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const tagSession = "sts:TagSession"

// refusal words why a trust policy refuses a pod. It quotes nothing of a sensitive policy.
func refusal(decision authz.Decision, via eks.Via, isSecret bool) string {
	failed := decision.Failed
	var values []string
	for _, value := range failed.Values {
		values = append(values, value.Outline())
	}
	wanted := suggest.Abridged(values)
	switch {
	case decision.Stage == authz.Denied:
		return "a Deny statement in the role's trust policy refuses it"
	case failed.Key == tagSession:
		return "the role does not allow sts:TagSession, which Pod Identity needs"
	case decision.Stage == authz.OtherPrincipal && via == eks.IRSA:
		return "the role does not trust this cluster's OIDC provider"
	case decision.Stage == authz.OtherPrincipal:
		return "the role does not trust pods.eks.amazonaws.com, or for a target role, the first role"
	case decision.Stage == authz.OtherAction && via == eks.IRSA:
		return "the role does not allow sts:AssumeRoleWithWebIdentity"
	case decision.Stage == authz.OtherAction:
		return "the role does not allow sts:AssumeRole"
	case isSecret:
		return "a condition of the role's trust policy does not hold"
	case decision.LacksKey:
		return "the role asks for " + failed.Key + ", and the association disables session tags"
	case hasLiteralWildcard(decision):
		return "the role has " + wanted + " under StringEquals, where * is no wildcard"
	case via == eks.IRSA && !decision.HasKey:
		return "the role's condition key " + failed.Key + " is not one of this cluster's issuer"
	case strings.HasSuffix(failed.Key, ":sub") && !strings.Contains(failed.Operator, "Not"):
		return "the role trusts " + wanted
	}
	return "the role asks for " + failed.Key + " " + failed.Operator + " " + wanted
}

func hasLiteralWildcard(decision authz.Decision) bool {
	return strings.Contains(decision.Failed.Operator, "StringEquals") &&
		slices.ContainsFunc(decision.Failed.Values, func(value val.Value) bool { return strings.Contains(value.Outline(), "*") })
}

// subjectKey fits the keys that say which pod it is: IRSA's subject, and the two tags of Pod Identity.
var subjectKey = regexp.MustCompile(`:sub$|/kubernetes-(namespace|service-account)$`)

// wrongSubject returns the one subject that a condition allows in place of the pod's, or "".
func wrongSubject(decision authz.Decision) string {
	if failed := decision.Failed; decision.HasKey && subjectKey.MatchString(failed.Key) && len(failed.Values) == 1 && !strings.Contains(failed.Operator, "Not") {
		return failed.Values[0].Text()
	}
	return ""
}
