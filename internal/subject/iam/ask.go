package iam

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Reason is a policy's share in an answer. It has no document where none of a role's own names the action.
type Reason struct {
	authz.Ground
	Document *Document
}

// Answer is a verdict, with the documents behind it. The last reason decides.
type Answer struct {
	authz.Verdict
	Role    string
	Reasons []Reason
}

// Deciding returns the reason that decides.
func (a Answer) Deciding() Reason { return a.Reasons[len(a.Reasons)-1] }

// GuardOf returns the policy that must admit a caller to a resource, or nil. Keys and roles have one.
func (d *Directory) GuardOf(action, resource string, isAfter bool) *Document {
	service, _, _ := strings.Cut(strings.ToLower(action), ":")
	parsed, err := arn.Parse(resource)
	switch {
	case err != nil:
	case service == "sts" && iamarn.IsRole(resource):
		return new(d.TrustDocument(resource, isAfter))
	case service == "kms" && parsed.Service == "kms" && strings.HasPrefix(parsed.Resource, "key/"):
		return new(d.Key(KeyRef(resource), isAfter).Document)
	}
	return nil
}

// Ask says whether the role may make a request. The guard may be nil.
func (p Permissions) Ask(request authz.Request, guard *Document) Answer {
	var guarding *authz.Guard
	if guard != nil {
		guarding = &authz.Guard{Policy: guard.Policy, Account: AccountOf(guard.ARN)}
		if request.Expected && !guard.InSight() && guard.Kind == eks.KeyPolicy {
			guarding.Policy = slices.Concat(authz.Parse(DefaultKeyPolicy(guard.ARN).Document()), guard.Policy)
		}
	}
	if request.Expected { // whoever wrote a limit that is out of sight meant the role to work within it
		p.Limits = slices.DeleteFunc(slices.Clone(p.Limits), func(limit Document) bool { return !limit.InSight() })
	}
	answer := Answer{Role: p.Role, Verdict: p.Policies().Decide(p.asRole(request), guarding)}
	for _, ground := range answer.Grounds {
		reason := Reason{Ground: ground}
		switch {
		case ground.Part == authz.Guarding:
			reason.Document = guard
		case ground.Part == authz.Limit:
			reason.Document = &p.Limits[ground.Position]
		case ground.Position >= 0:
			reason.Document = &p.Own[ground.Position]
		}
		answer.Reasons = append(answer.Reasons, reason)
	}
	return answer
}

// asRole adds the keys that every request of a role's session has, or lacks.
func (p Permissions) asRole(request authz.Request) authz.Request {
	context := map[string]string{
		"aws:PrincipalType": "AssumedRole", "aws:PrincipalIsAWSService": "false", "aws:SecureTransport": "true",
	}
	if account := iamarn.Parse(p.Role).Account; account != iamarn.AnyAccount && account != "" {
		context["aws:PrincipalArn"], context["aws:PrincipalAccount"] = p.Role, account
		if strings.HasPrefix(strings.ToLower(request.Action), "kms:") {
			context["kms:CallerAccount"] = account
		}
	}
	if parsed, err := arn.Parse(request.Resource); err == nil {
		for key, value := range map[string]string{
			"aws:ResourceAccount": parsed.AccountID, "aws:RequestedRegion": parsed.Region,
		} {
			if value != "" && value != val.Hole && value != iamarn.AnyAccount {
				context[key] = value
			}
		}
	}
	maps.Copy(context, request.Context)
	request.Context, request.IsOpen = context, true
	request.Lacks = append(slices.Clip(request.Lacks), "aws:username", "aws:PrincipalServiceName")
	return request
}
