package iam

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

var (
	// RoleTypes lists the resource types that stand for a role.
	RoleTypes      = []string{"aws_iam_role"}
	principalTypes = []string{"aws_iam_role", "aws_iam_user", "aws_iam_roles", "aws_iam_session_context", "aws_caller_identity"}
)

// PrincipalAt resolves an argument that holds a principal's ARN. Failing that, it returns the candidates.
func PrincipalAt(s domain.Side, attribute string, fits func(*planparse.Resource) bool) (string, []resolve.Origin) {
	if value := s.Value(attribute); value.Known() {
		return s.Reader.Text(value), nil
	}
	found := s.Candidates([]string{attribute}, principalTypes, fits)
	if len(found) != 1 {
		return "", found
	}
	origin := s.Like(found[0].Resource)
	if origin.Type == "aws_iam_session_context" {
		return origin.Text("issuer_arn"), found
	}
	return OwnARN(origin), found
}

// RoleAt resolves an argument that holds the ARN of a role for a service, or returns "".
func RoleAt(s domain.Side, attribute, service string) string {
	arn, _ := PrincipalAt(s, attribute, func(r *planparse.Resource) bool {
		return r.Type == "aws_iam_role" && (IsForService(r, service) || r.After.Get("assume_role_policy").Text() == "")
	})
	if arn == "" && s.IsAfter && s.ReadsOnlyData(attribute) {
		return s.Reader.Before(s.Resource).Text(attribute)
	}
	return arn
}

// RoleNamed resolves an argument that holds a role's name to an ARN, which lacks the role's path.
func RoleNamed(s domain.Side, attribute string) string {
	name := s.Value(attribute)
	if name.Known() {
		return s.Reader.Built(s.PrincipalARN(iamarn.Role, "", domain.LastSegment(name.Text())), name)
	}
	if role := s.Link(RoleTypes, attribute); role != nil {
		return OwnARN(s.Like(role))
	}
	if s.Existed() {
		return RoleNamed(s.Reader.Before(s.Resource), attribute)
	}
	return ""
}
