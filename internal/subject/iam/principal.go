package iam

import (
	"cmp"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Principal is an IAM role or user.
type Principal struct {
	ARN       string
	CreatedAt time.Time
	// FixedName is false when a replacement would get a new name from a prefix.
	FixedName bool
	// NameUnknown is true when the plan leaves the name to the apply, even if the source tells it.
	NameUnknown bool
	// StandIn is true when nothing tells the name, so that the ARN has a stand-in for it.
	StandIn bool
	// Trusts lists the OIDC providers that may assume the role, among others.
	Trusts []string
	// TrustPolicy is the text of that policy. It is null when the fact does not show it.
	TrustPolicy val.Value
	// Policies lists the managed policies that the role was seen to have, or is told to have.
	Policies []string
	// SetsPolicies is true when the plan gives the role exactly those.
	SetsPolicies bool
	// Inline lists its inline policies in the same way. ListsPolicies is true when it has no others of either kind,
	// but for those that the run's other resources give it.
	Inline        []InlinePolicy
	ListsPolicies bool
	// Boundary is the ARN of its permissions boundary, UnknownPolicy, or empty.
	Boundary string
	// Missing is true when a live read found no such principal.
	Missing bool
}

func readIAM(rd *reading.Reader) {
	reading.Record(rd, withoutPostponed(rd.All("aws_iam_role", "aws_iam_user")), readPrincipal)
	for _, lookup := range rd.All("aws_iam_roles") {
		for _, arn := range rd.Before(lookup).Texts("arns") {
			found := &Principal{ARN: arn, FixedName: true}
			fact.Add(rd.Found, fact.Change[Principal]{
				Resource: eks.Resource{Action: op.None, Origin: eks.FromPlan}, Before: found, After: found,
			})
		}
	}
	reading.Record(rd, rd.Managed("aws_iam_role_policy_attachment"), func(s reading.Side) *Attachment {
		return &Attachment{Role: RoleNamed(s, "role"), Policy: AttachedPolicy(s)}
	})
	readAttachmentLists(rd, "aws_iam_policy_attachment", func(s reading.Side) (attachments []Attachment) {
		for _, role := range s.Value("roles").Leaves() {
			attachments = append(attachments, Attachment{
				s.Reader.Built(principalARN(s, iamarn.Role, "", role.Text()), role), AttachedPolicy(s),
			})
		}
		if !s.Value("roles").Known() {
			attachments = append(attachments, Attachment{Policy: AttachedPolicy(s)})
		}
		return attachments
	})
	readAttachmentLists(rd, exclusiveListType, func(s reading.Side) (attachments []Attachment) {
		for _, policy := range policyARNsAt(s, "policy_arns") {
			attachments = append(attachments, Attachment{RoleNamed(s, "role_name"), policy})
		}
		return attachments
	})
	for _, r := range rd.Managed(exclusiveListType) {
		if r.Action.Adds() {
			unlisted := &Attachment{RoleNamed(rd.After(r), "role_name"), UnlistedPolicies}
			fact.Add(rd.Found, fact.Change[Attachment]{Resource: rd.Describe(r), Before: unlisted})
		}
	}
}

func readPrincipal(s reading.Side) *Principal {
	p := &Principal{ARN: OwnARN(s), FixedName: s.Raw("name_prefix").Text() == "" && s.Raw("name").Text() != ""}
	p.NameUnknown, p.StandIn = !s.Raw("name").Known(), s.HasStandInName()
	p.CreatedAt, _ = time.Parse(time.RFC3339, s.Raw("create_date").Text()) // absent for a user, and for a new role
	p.SetTrust(PolicyAt(s, "assume_role_policy"))
	p.readOwnPolicies(s)
	return p
}

// SetTrust gives a role the text of its trust policy.
func (p *Principal) SetTrust(policy val.Value) {
	p.TrustPolicy = policy
	if strings.Contains(policy.Outline(), "oidc-provider/") {
		p.Trusts = trusted(policy)
	}
}

// OwnARN returns the ARN of a role, a user or a policy.
func OwnARN(s reading.Side) string {
	arn := s.Value("arn")
	arn.Sensitive = s.Raw("arn").Secret() || s.Raw("name").Secret() || s.Raw("path").Secret()
	return s.Reader.Text(arn)
}

// principalARN builds the ARN of a role or user in the resource's own account.
func principalARN(s reading.Side, kind iamarn.Kind, path, name string) string {
	at := s.Place()
	return iamarn.ARN{
		Partition: at.Partition, Account: cmp.Or(at.Account, iamarn.AnyAccount), Kind: kind, Path: cmp.Or(path, "/"),
		Name: name,
	}.String()
}
