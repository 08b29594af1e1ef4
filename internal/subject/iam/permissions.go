package iam

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/subject/iam/managed"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Document is a policy that bears on what a role may do, on one side of the apply.
type Document struct {
	Kind eks.PolicyKind
	// IAMPolicy is held by what ties the policy to the role, and Source by what holds its text.
	eks.IAMPolicy
	Source    eks.Resource
	Attribute string
	// Text is null for one that is out of sight.
	Text   val.Value
	Policy authz.Policy
}

// InSight reports whether anything shows the text, or will at the apply.
func (doc Document) InSight() bool { return doc.Text.Set() }

// Permissions is the policies of a role on one side of the apply.
type Permissions struct {
	Role        string
	Own, Limits []Document
}

// Policies returns them as the evaluator takes them.
func (p Permissions) Policies() authz.Permissions {
	policies := func(documents []Document) (list []authz.Policy) {
		for _, document := range documents {
			list = append(list, document.Policy)
		}
		return list
	}
	return authz.Permissions{Role: p.Role, Own: policies(p.Own), Limits: policies(p.Limits)}
}

// Permissions gathers the policies of a role. One that does not exist has none.
func (d *Directory) Permissions(arn string, isAfter bool) Permissions {
	p := Permissions{Role: arn}
	if !isOn(d.Exists(arn), isAfter) {
		return p
	}
	role, roleAfter := d.ownPolicies(arn)
	if isAfter {
		role = roleAfter
	}
	for _, tie := range d.Policies(arn) {
		if document, exists := d.attached(eks.ManagedPolicy, tie, isAfter); exists && isOn(tie.Presence, isAfter) {
			p.Own = append(p.Own, document)
		}
	}
	p.Own = append(p.Own, d.inlineOf(arn, isAfter)...)
	holding := d.Principals[arn].Holding()
	if !role.ListsPolicies || isAfter && d.hasStray() {
		p.Own = append(p.Own, d.Document(eks.UnlistedPolicy, eks.IAMPolicy{Holding: holding}, "", val.Value{}))
	}
	if role.Boundary != "" {
		tie := eks.IAMPolicy{
			ARN: role.Boundary, Name: reading.LastSegment(role.Boundary), Unknown: role.Boundary == UnknownPolicy,
			AWSManaged: managed.IsAWS(role.Boundary), Holding: holding,
		}
		boundary, _ := d.attached(eks.BoundaryPolicy, tie, isAfter) // IAM deletes no policy that is a boundary
		p.Limits = append(p.Limits, boundary)
	}
	return p
}

func isOn(presence eks.Presence, isAfter bool) bool {
	return isAfter && presence.After || !isAfter && presence.Before
}

// hasStray reports whether the run gives a policy to a role that nothing reveals, and so perhaps to any.
func (d *Directory) hasStray() bool {
	unknown := iamarn.Identity("")
	return slices.ContainsFunc(d.attachments[unknown],
		func(c fact.Change[Attachment]) bool { return c.After != nil }) ||
		slices.ContainsFunc(d.inline[unknown], func(c fact.Change[InlinePolicy]) bool { return c.After != nil })
}

// Document describes a policy whose text is in the resource that ties it. A null text is out of sight.
func (d *Directory) Document(kind eks.PolicyKind, tie eks.IAMPolicy, attribute string, text val.Value) Document {
	return Document{
		Kind: kind, IAMPolicy: tie, Source: tie.Resource, Attribute: attribute, Text: text, Policy: d.parse(text),
	}
}

func (d *Directory) parse(text val.Value) authz.Policy {
	if !text.Set() {
		return authz.Unseen
	}
	policy, isParsed := d.parsed[text.Outline()]
	if !isParsed {
		policy = authz.Parse(text.Document())
		d.parsed[text.Outline()] = policy
	}
	return policy
}

// attached finds the text of a managed policy: in a plan, a state or the account, and else in the built-in table.
func (d *Directory) attached(kind eks.PolicyKind, tie eks.IAMPolicy, isAfter bool) (document Document, exists bool) {
	var text val.Value
	h := d.managedPolicy(tie.ARN)
	if policy := h.On(isAfter); policy != nil {
		text = policy.Text
	} else if builtIn, ok := managed.Text(tie.ARN); ok {
		text = val.Value{Data: builtIn}
	}
	document = d.Document(kind, tie, "policy", text)
	document.Source = h.Holder()
	return document, text.Set() || !isAfter || h.Removal() == nil
}

// inlineOf lists the inline policies of a role. One that is recreated starts with none.
func (d *Directory) inlineOf(arn string, isAfter bool) (documents []Document) {
	role := d.Principals[arn]
	all := fact.HistoriesOf(ofRole(d, d.inline, arn), func(p *InlinePolicy) string { return p.Name })
	before, after := d.ownPolicies(arn)
	had, has := textsByName(before.Inline), textsByName(after.Inline)
	names := slices.Concat(slices.Collect(maps.Keys(all)), slices.Collect(maps.Keys(had)),
		slices.Collect(maps.Keys(has)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		h := all[name]
		tie := eks.IAMPolicy{Name: name, Holding: h.Holding()}
		was, is, attribute := had[name], has[name], "policy"
		if h.Before() != nil {
			was = h.Before().Text
		}
		isWritten := h.Addition() != nil || h.IsChanged()
		switch isRewritten := had[name].Outline() != has[name].Outline(); {
		case h == nil || isRewritten && !isWritten && !role.Renewed():
			tie.Holding, attribute = role.Holding(), "inline_policy"
		case h.After() == nil || h.Undone() || role.Renewed() && !isWritten:
			is = val.Value{}
		default:
			is = h.After().Text
		}
		if list := d.listWithout(arn, name); list != nil && is.Set() && h.Addition() == nil {
			is, tie.Holding = val.Value{}, fact.HeldBy(fact.Doing(list.Resource, op.Delete))
		}
		tie.Presence = eks.Presence{Before: was.Set(), After: is.Set()}
		if !isAfter {
			is = was
		}
		if is.Set() {
			documents = append(documents, d.Document(eks.InlinePolicy, tie, attribute, is))
		}
	}
	return documents
}

func textsByName(policies []InlinePolicy) map[string]val.Value {
	texts := map[string]val.Value{}
	for _, policy := range policies {
		texts[policy.Name] = policy.Text
	}
	return texts
}

// listWithout returns the exclusive list that the apply writes, and that leaves out an inline policy.
func (d *Directory) listWithout(arn, name string) *fact.Change[inlineList] {
	for _, list := range ofRole(d, d.inlineLists, arn) {
		if list.After != nil && list.Action != op.None && !slices.Contains(list.After.Names, name) {
			return &list
		}
	}
	return nil
}

// Alters reports whether the run changes a role, or any of its policies. It parses none of them.
func (d *Directory) Alters(arn string) bool {
	if !d.altersAny {
		return false
	}
	if isAltered(fact.ValueOr(d.Principals[arn]).Changes) || isAltered(ofRole(d, d.inline, arn)) ||
		isAltered(ofRole(d, d.inlineLists, arn)) || isAltered(ofRole(d, d.attachments, arn)) {
		return true
	}
	role, _ := d.ownPolicies(arn)
	policies := append(slices.Clone(role.Policies), role.Boundary)
	for _, attachment := range ofRole(d, d.attachments, arn) {
		policies = append(policies, cmp.Or(attachment.Before, attachment.After).Policy)
	}
	return slices.ContainsFunc(policies, func(policy string) bool {
		return policy != "" && isAltered(fact.ValueOr(d.managedPolicy(policy)).Changes)
	})
}

// AltersAny reports whether the run changes any role, policy or key.
func (d *Directory) AltersAny() bool { return d.altersAny }

// AltersTrust reports whether the run saves any trust policy.
func (d *Directory) AltersTrust() bool { return d.altersTrust }

func alters[T any](run fact.Run) bool {
	return slices.ContainsFunc(run, func(inv *fact.Inventory) bool { return isAltered(fact.Objects[T](inv)) })
}

func isAltered[T any](changes []fact.Change[T]) bool {
	return slices.ContainsFunc(changes, func(c fact.Change[T]) bool { return c.Action != op.None })
}

// TrustDocument returns the trust policy of a role.
func (d *Directory) TrustDocument(arn string, isAfter bool) Document {
	tie := eks.IAMPolicy{ARN: arn, Name: iamarn.Short(arn), Holding: d.Principals[arn].Holding()}
	document := d.Document(eks.TrustPolicy, tie, "assume_role_policy", val.Value{})
	if text, inSight := d.TrustPolicy(arn, isAfter); inSight {
		document.Text, document.Policy = text, authz.Parse(text)
	}
	return document
}

// Title is how a sentence names the document.
func (doc Document) Title() string {
	switch {
	case doc.Kind == eks.UnlistedPolicy:
		return "the role's list of policies"
	case doc.Kind == eks.SessionPolicy:
		return "the association's session policy"
	case doc.Kind == eks.KeyPolicy:
		return "the policy of " + doc.Name
	case doc.Kind == eks.TrustPolicy:
		return "the trust policy of " + doc.Name
	case doc.Unknown:
		return "a policy that is unknown until the apply"
	case doc.Kind == eks.BoundaryPolicy:
		return "permissions boundary " + doc.Name
	case doc.Kind == eks.InlinePolicy:
		return "inline policy " + doc.Name
	}
	return "policy " + doc.Name
}

// Roles lists those that the run describes, or gives a policy.
func (d *Directory) Roles() []string {
	var roles []string
	for _, changes := range d.attachments {
		roles = append(roles, cmp.Or(changes[0].Before, changes[0].After).Role)
	}
	for _, changes := range d.inline {
		roles = append(roles, cmp.Or(changes[0].Before, changes[0].After).Role)
	}
	roles = slices.AppendSeq(roles, maps.Keys(d.Principals))
	slices.Sort(roles)
	return slices.DeleteFunc(slices.Compact(roles), func(arn string) bool { return !iamarn.IsRole(arn) })
}
