package iam

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// ManagedPolicy is a policy that can be attached to roles.
type ManagedPolicy struct {
	ARN  string
	Text val.Value
}

// InlinePolicy is a policy that lives in a role, and goes with it.
type InlinePolicy struct {
	// Role is empty if nothing reveals it.
	Role, Name string
	Text       val.Value
}

// inlineList is the only inline policies that a role may keep.
type inlineList struct {
	Role  string
	Names []string
}

const (
	policyType     = "aws_iam_policy"
	documentType   = "aws_iam_policy_document"
	inlineListType = "aws_iam_role_policies_exclusive"
)

func readPolicies(rd *reading.Reader) {
	reading.Record(rd, withoutPostponed(rd.All(policyType)), func(s reading.Side) *ManagedPolicy {
		return &ManagedPolicy{ARN: OwnARN(s), Text: PolicyAt(s, "policy")}
	})
	reading.Record(rd, rd.Managed("aws_iam_role_policy"), func(s reading.Side) *InlinePolicy {
		return &InlinePolicy{RoleNamed(s, "role"), inlineName(s), PolicyAt(s, "policy")}
	})
	reading.Record(rd, rd.Managed(inlineListType), func(s reading.Side) *inlineList {
		if !s.Value("policy_names").Known() {
			return nil // it most often names the policies that are made with it
		}
		return &inlineList{RoleNamed(s, "role_name"), s.Texts("policy_names")}
	})
}

func withoutPostponed(resources []*planparse.Resource) []*planparse.Resource {
	return slices.DeleteFunc(resources, func(r *planparse.Resource) bool { return r.Action == op.Read })
}

func inlineName(s reading.Side) string {
	if name := s.Text("name"); name != "" || !s.IsAfter {
		return name
	}
	if s.Existed() && s.Before.Get("name_prefix").Text() == "" && s.Argument("name").Written && s.ReadLate("name") {
		return s.Reader.Before(s.Resource).Text("name")
	}
	return s.Text("name_prefix") + "(new, as " + s.Address + ")"
}

// readOwnPolicies reads what a role's own resource says of its policies. A refresh puts all of them there, whatever
// made them.
func (p *Principal) readOwnPolicies(s reading.Side) {
	if s.Type != "aws_iam_role" {
		return
	}
	p.Boundary = policyARNAt(s, "permissions_boundary")
	if s.IsData() {
		return
	}
	p.ListsPolicies = !s.IsAfter || s.Reader.Found.Plan.Complete || !s.Action.Adds()
	if s.Raw("managed_policy_arns").Known() || !s.IsUnset("managed_policy_arns") {
		p.Policies = policyARNsAt(s, "managed_policy_arns")
		p.SetsPolicies = s.IsAfter && s.Raw("managed_policy_arns").Set()
	}
	blocks := s.Raw("inline_policy")
	if blocks.Unknown == true && !s.IsUnset("inline_policy") {
		p.Inline = []InlinePolicy{{Name: UnknownPolicy, Text: blocks}}
	}
	for i := range blocks.Items() {
		if text := s.Value("inline_policy", strconv.Itoa(i), "policy"); text.Outline() != "" {
			name := cmp.Or(s.Text("inline_policy", strconv.Itoa(i), "name"), UnknownPolicy+strconv.Itoa(i))
			p.Inline = append(p.Inline, InlinePolicy{Name: name, Text: text})
		}
	}
}

var policyInSight = reading.Wanted{Types: []string{policyType}, InSight: true}

// policyARNAt resolves an argument that holds the ARN of a policy. It gives UnknownPolicy if nothing reveals that.
func policyARNAt(s reading.Side, attribute string) string {
	if policy := s.Value(attribute); policy.Known() {
		return s.Reader.Text(policy)
	}
	if link := s.Trace(policyInSight, attribute); link.Resource != nil && readsOnly(s.Argument(attribute), policyType) {
		if arn := OwnARN(s.Like(link.Resource)); arn != "" {
			return arn
		}
	}
	if s.Existed() && s.ReadLate(attribute) {
		return s.Reader.Before(s.Resource).Text(attribute)
	}
	return UnknownPolicy
}

// readsOnly reports whether nothing but resources of some types can make an argument unknown.
func readsOnly(lineage resolve.Lineage, types ...string) bool {
	return !lineage.Opaque() && !slices.ContainsFunc(lineage.Origins, func(origin resolve.Origin) bool {
		return origin.Unknown && !reading.TypeAmong(origin.Resource, types)
	})
}

func policyARNsAt(s reading.Side, attribute string) []string {
	if s.Value(attribute).Known() {
		return s.Texts(attribute)
	}
	return append(s.Texts(attribute), UnknownPolicy)
}

func predictPolicyARN(s reading.Side) string {
	at := s.Place()
	return "arn:" + at.Partition + ":iam::" + cmp.Or(at.Account, iamarn.AnyAccount) + ":policy" +
		cmp.Or(s.Text("path"), "/") + s.OwnName()
}

// policyKey tells policies apart. A name is unique in its account, whatever the path or letter case.
type policyKey struct{ account, name string }

func keyOfPolicy(arn string) policyKey {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 {
		return policyKey{name: arn}
	}
	return policyKey{parts[4], strings.ToLower(reading.LastSegment(arn))}
}

// managedPolicy returns the history of a policy, or nil.
func (d *Directory) managedPolicy(arn string) *fact.History[ManagedPolicy] {
	key := keyOfPolicy(arn)
	if key.account == "aws" {
		return d.policies[key]
	}
	return cmp.Or(d.policies[key], d.policies[policyKey{iamarn.AnyAccount, key.name}])
}

// RewrittenPolicies lists the managed policies that are there today, and to which the run gives another text.
func (d *Directory) RewrittenPolicies() (arns []string) {
	for _, h := range d.policies {
		if before, after := h.Before(), h.After(); before != nil && after != nil &&
			before.Text.Outline() != after.Text.Outline() {
			arns = append(arns, before.ARN)
		}
	}
	slices.Sort(arns)
	return arns
}

// Foreign lists the managed policies of a role, on either side, whose text is in no plan or state.
func (d *Directory) Foreign(role string) (arns []string) {
	_, after := d.ownPolicies(role)
	arns = append(arns, after.Boundary)
	for _, policy := range d.Policies(role) {
		arns = append(arns, policy.ARN)
	}
	return slices.DeleteFunc(arns, func(arn string) bool {
		return arn == "" || arn == UnknownPolicy || d.managedPolicy(arn) != nil
	})
}
