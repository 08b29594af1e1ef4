package inventory

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Principal is an IAM role or user.
type Principal struct {
	ARN       string
	CreatedAt time.Time
	// FixedName is false when a replacement would get a new name from a prefix.
	FixedName bool
	// Trusts lists the services and OIDC providers that may assume the role.
	Trusts []string
	// Policies lists the managed policies that the role was seen to have, or is told to have.
	Policies []string
	// SetsPolicies is true when the plan gives the role exactly those.
	SetsPolicies bool
	// Missing is true when a live read found no such principal.
	Missing bool
}

// Attachment ties a managed policy to a role.
type Attachment struct {
	Role string
	// Policy is UnknownPolicy when nothing reveals it.
	Policy string
}

const (
	// UnknownPolicy stands for a policy that is not known until the apply.
	UnknownPolicy = "unknown"
	// UnlistedPolicies stands for whatever a role has besides those that a new exclusive list names.
	UnlistedPolicies = "unlisted"
)

const exclusiveListType = "aws_iam_role_policy_attachments_exclusive"

var (
	roleTypes      = []string{"aws_iam_role"}
	principalTypes = []string{"aws_iam_role", "aws_iam_user", "aws_iam_roles", "aws_iam_session_context", "aws_caller_identity"}
)

func (rd *reader) readIAM() {
	known := slices.DeleteFunc(rd.all("aws_iam_role", "aws_iam_user"), func(r *planparse.Resource) bool { return r.Action == planparse.Read })
	rd.Principals = changes(rd, known, side.principal)
	for _, lookup := range rd.all("aws_iam_roles") {
		for _, arn := range rd.before(lookup).texts("arns") {
			found := &Principal{ARN: arn, FixedName: true}
			rd.Principals = append(rd.Principals, Change[Principal]{Resource{Action: planparse.None, Origin: FromPlan}, found, found})
		}
	}
	rd.Attachments = changes(rd, rd.managed("aws_iam_role_policy_attachment"), func(s side) *Attachment {
		return &Attachment{Role: s.roleNamed("role"), Policy: s.attachedPolicy()}
	})
	rd.readAttachmentLists("aws_iam_policy_attachment", func(s side) (attachments []Attachment) {
		for _, role := range s.value("roles").Leaves() {
			attachments = append(attachments, Attachment{s.rd.derived(s.principalARN(iam.Role, "", role.Text()), role), s.attachedPolicy()})
		}
		return attachments
	})
	rd.readAttachmentLists(exclusiveListType, func(s side) (attachments []Attachment) {
		policies := s.texts("policy_arns")
		if !s.value("policy_arns").Known() {
			policies = append(policies, UnknownPolicy)
		}
		for _, policy := range policies {
			attachments = append(attachments, Attachment{s.roleNamed("role_name"), policy})
		}
		return attachments
	})
	for _, r := range rd.managed(exclusiveListType) {
		if r.Action.Adds() {
			unlisted := &Attachment{rd.after(r).roleNamed("role_name"), UnlistedPolicies}
			rd.Attachments = append(rd.Attachments, Change[Attachment]{Resource: rd.resource(r), Before: unlisted})
		}
	}
}

func (s side) principal() *Principal {
	p := &Principal{ARN: s.ownARN(), FixedName: s.planned("name_prefix").Text() == "" && s.planned("name").Text() != ""}
	p.CreatedAt, _ = time.Parse(time.RFC3339, s.planned("create_date").Text()) // absent for a user, and for a new role
	p.Trusts = trusted(s.planned("assume_role_policy").Text())
	if policies := s.planned("managed_policy_arns"); policies.Known() {
		p.Policies, p.SetsPolicies = s.rd.texts(policies), s.isAfter && policies.Set()
	}
	return p
}

func (s side) ownARN() string {
	arn := s.value("arn")
	arn.Sensitive = s.planned("arn").Secret() || s.planned("name").Secret() || s.planned("path").Secret()
	return s.rd.text(arn)
}

// statements returns the Allow statements of an IAM policy document.
func statements(document string) []val.Value {
	var policy val.Value
	if json.Unmarshal([]byte(document), &policy.Data) != nil {
		return nil
	}
	list := policy.Get("Statement").Items()
	if len(list) == 0 {
		list = append(list, policy.Get("Statement"))
	}
	return slices.DeleteFunc(list, func(statement val.Value) bool { return statement.Get("Effect").Text() != "Allow" })
}

func trusted(document string) []string {
	var parties []string
	for _, statement := range statements(document) {
		for _, kind := range []string{"Service", "Federated"} {
			for _, party := range statement.Get("Principal", kind).Leaves() {
				parties = append(parties, party.Text())
			}
		}
	}
	return parties
}

// isForService reports whether a role is assumed by one of the services.
func isForService(r *planparse.Resource, services ...string) bool {
	return slices.ContainsFunc(trusted(r.After.Get("assume_role_policy").Text()), func(party string) bool {
		service, _, _ := strings.Cut(party, ".")
		return slices.Contains(services, service)
	})
}

// principalAt resolves an argument that holds a principal's ARN. Failing that, it returns the candidates.
func (s side) principalAt(attribute string, fits func(*planparse.Resource) bool) (string, []resolve.Origin) {
	if value := s.value(attribute); value.Known() {
		return s.rd.text(value), nil
	}
	found := s.candidates([]string{attribute}, principalTypes, fits)
	if len(found) != 1 {
		return "", found
	}
	origin := s.like(found[0].Resource)
	if origin.Type == "aws_iam_session_context" {
		return origin.text("issuer_arn"), found
	}
	return origin.ownARN(), found
}

// role resolves an argument that holds the ARN of a role for a service, or returns "".
func (s side) role(attribute, service string) string {
	arn, _ := s.principalAt(attribute, func(r *planparse.Resource) bool {
		return r.Type == "aws_iam_role" && (isForService(r, service) || r.After.Get("assume_role_policy").Text() == "")
	})
	if arn == "" && s.isAfter && s.readsOnlyData(attribute) {
		return s.rd.before(s.Resource).text(attribute)
	}
	return arn
}

// roleNamed resolves an argument that holds a role's name to an ARN, which lacks the role's path.
func (s side) roleNamed(attribute string) string {
	name := s.value(attribute)
	if name.Known() {
		return s.rd.derived(s.principalARN(iam.Role, "", lastSegment(name.Text())), name)
	}
	if role := s.link(roleTypes, attribute); role != nil {
		return s.like(role).ownARN()
	}
	if s.Existed() {
		return s.rd.before(s.Resource).roleNamed(attribute)
	}
	return ""
}

func (s side) attachedPolicy() string {
	policy := s.value("policy_arn")
	switch {
	case policy.Known():
		return s.rd.text(policy)
	case s.Existed() && s.readsOnlyData("policy_arn"):
		return s.rd.before(s.Resource).text("policy_arn")
	}
	return UnknownPolicy
}

// readAttachmentLists reads resources that each hold several attachments.
func (rd *reader) readAttachmentLists(resourceType string, list func(side) []Attachment) {
	for _, change := range changes(rd, rd.managed(resourceType), func(s side) *[]Attachment { return new(list(s)) }) {
		var before, after []Attachment
		if change.Before != nil {
			before = *change.Before
		}
		if change.After != nil {
			after = *change.After
		} else if resourceType == exclusiveListType {
			continue // destroying it detaches nothing
		}
		for _, attachment := range slices.Concat(before, after) {
			one := Change[Attachment]{Resource: change.Resource}
			if slices.Contains(before, attachment) {
				one.Before = &attachment
			}
			if slices.Contains(after, attachment) {
				one.After = &attachment
			}
			rd.Attachments = append(rd.Attachments, one)
		}
	}
}
