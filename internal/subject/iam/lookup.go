package iam

import (
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

var (
	// RoleTypes lists the resource types that stand for a role.
	RoleTypes      = []string{"aws_iam_role"}
	principalTypes = []string{
		"aws_iam_role", "aws_iam_user", "aws_iam_roles", "aws_iam_session_context", "aws_caller_identity",
	}
)

// PrincipalAt resolves an argument that holds a principal's ARN. Failing that, it returns the candidates.
func PrincipalAt(s reading.Side, wanted reading.Wanted, path ...string) (string, []*planparse.Resource) {
	if value := s.Value(path...); value.Known() {
		return s.Reader.Text(value), nil
	}
	if wanted.Types == nil {
		wanted.Types = principalTypes
	}
	switch link := s.Trace(wanted, path...); {
	case link.Resource == nil:
		return "", link.Candidates
	case link.Resource.Type == "aws_iam_session_context":
		return s.Like(link.Resource).Text("issuer_arn"), []*planparse.Resource{link.Resource}
	default:
		return OwnARN(s.Like(link.Resource)), []*planparse.Resource{link.Resource}
	}
}

// RoleAt resolves an argument that holds the ARN of a role for a service, or returns "".
func RoleAt(s reading.Side, attribute, service string) string {
	arn, _ := PrincipalAt(s, reading.Wanted{Can: func(r *planparse.Resource) bool {
		mayTrust := IsForService(r, service) || r.After.Get("assume_role_policy").Text() == ""
		return r.Type == "aws_iam_role" && mayTrust
	}}, attribute)
	if arn == "" && s.IsAfter && s.Existed() && s.ReadLate(attribute) {
		return s.Reader.Before(s.Resource).Text(attribute)
	}
	return arn
}

// RoleNamed resolves an argument that holds a role's name to an ARN, which lacks the role's path.
func RoleNamed(s reading.Side, attribute string) string {
	name := s.Value(attribute)
	if name.Known() {
		return s.Reader.Built(principalARN(s, iamarn.Role, "", reading.LastSegment(name.Text())), name)
	}
	if role := s.Linked(RoleTypes, attribute); role != nil && OwnARN(s.Like(role)) != "" {
		return OwnARN(s.Like(role))
	}
	if s.Existed() {
		return RoleNamed(s.Reader.Before(s.Resource), attribute)
	}
	return ""
}
