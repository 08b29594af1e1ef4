package permission

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/tf/op"
)

var blameless = eks.Blame{Obstacle: eks.NoHindrance, PolicyKind: eks.NoPolicy, Culprit: nobody}

// blame says why a call is not allowed, or not surely. The answer for the side before the apply may be empty.
func blame(before, after iam.Answer, session Session) eks.Blame {
	deciding := after.Deciding()
	var former *iam.Document
	for _, reason := range before.Reasons {
		if reason.Part == authz.Own && before.Answer != fact.No {
			former = reason.Document
		}
	}
	switch {
	case deciding.Stage == authz.Denied:
		return blaming(eks.Denied, *deciding.Document)
	case deciding.Part == authz.Limit:
		return blaming(eks.OutOfBounds, *deciding.Document)
	case deciding.Part == authz.Guarding && (deciding.Document.InSight() || former == nil):
		return blaming(eks.NotAdmitted, *deciding.Document)
	case former != nil && session.counterpart(*former) != nil:
		return blaming(eks.PolicyEdited, *session.counterpart(*former))
	case former != nil && session.Role == before.Role:
		return blaming(eks.PolicyRemoved, *former)
	case deciding.Document != nil && deciding.Answer == fact.No:
		return blaming(eks.OutOfScope, *deciding.Document)
	}
	found := blameless
	if i := slices.IndexFunc(session.Own, func(d iam.Document) bool { return !d.AWSManaged && d.InSight() }); i >= 0 {
		found = blaming(eks.NotAllowed, session.Own[i]) // where the action would best be added
	}
	found.Obstacle = eks.NotAllowed
	return found
}

// blaming points at the resource that brings a policy to bear, if the apply changes that, and else at its text.
func blaming(obstacle eks.Hindrance, policy iam.Document) eks.Blame {
	found := eks.Blame{
		Obstacle: obstacle, Policy: policy.Title(), PolicyKind: policy.Kind, Culprit: policy.Source,
		Attribute: policy.Attribute,
	}
	isTieAtFault := policy.Action != op.None && (policy.Source.Action == op.None || obstacle == eks.PolicyRemoved)
	if policy.Source.Address == "" || isTieAtFault && policy.Address != policy.Source.Address {
		found.Culprit, found.Attribute = policy.Resource, ""
		if policy.Kind == eks.BoundaryPolicy {
			found.Attribute = "permissions_boundary"
		}
	} else if policy.Source.Action == op.Delete {
		found.Attribute = ""
	}
	return found
}

// counterpart returns the session's policy of the same kind and name, or nil.
func (s Session) counterpart(policy iam.Document) *iam.Document {
	return s.byName()[nameOf(policy)]
}

type policyName struct {
	kind      eks.PolicyKind
	arn, name string
}

func nameOf(policy iam.Document) policyName { return policyName{policy.Kind, policy.ARN, policy.Name} }

func (s Session) byName() map[policyName]*iam.Document {
	all := map[policyName]*iam.Document{}
	for _, policy := range slices.Concat(s.Own, s.Limits) {
		all[nameOf(policy)] = &policy
	}
	return all
}

func isAlike(a, b *iam.Document) bool {
	return a != nil && b != nil && a.ARN == b.ARN && a.Text.Outline() == b.Text.Outline()
}

// changed lists the policies of a session that another lacks, or has with another text.
func (s Session) changed(other Session) []iam.Document {
	others := other.byName()
	return slices.DeleteFunc(slices.Concat(s.Own, s.Limits), func(policy iam.Document) bool {
		return isAlike(&policy, others[nameOf(policy)]) && (policy.Kind != eks.UnlistedPolicy || s.Role == other.Role)
	})
}

// blindChange returns a policy that the apply brings, and of which it is not known what it allows, or nil.
func blindChange(before, after Session) *iam.Document {
	for _, policy := range after.changed(before) {
		if policy.Policy.IsBlind() {
			return &policy
		}
	}
	return nil
}

// holderOf returns the resource by whose change a policy comes to bear.
func holderOf(policy iam.Document) eks.Resource { return blaming(eks.NoHindrance, policy).Culprit }

// Unsettled lists the changes that may take something from a role, and whose outcome is not known.
func Unsettled(clusters []eks.Cluster) (unsettled []eks.NotJudged) {
	const blind = "what the policy allows is not known until the apply, or is out of sight. Add --source, or the " +
		"--state that has it"
	add := func(resource eks.Resource, reason string) {
		unsettled = append(unsettled, eks.NotJudged{Plan: resource.Plan, Address: resource.Address, Reason: reason})
	}
	for _, c := range clusters {
		for _, need := range c.Needs {
			if need.Successor && need.Before != eks.UnknownNeed {
				add(need.Unseen, blind)
			} else if need.After == eks.UnknownNeed && need.Doubt == policiesElsewhere {
				add(need.User, "its role has no policy in sight. Give the state that attaches them with --state")
			}
		}
		for _, change := range c.PermissionChanges {
			if change.Unknown {
				add(change.Culprit, blind)
			}
		}
	}
	return unsettled
}
