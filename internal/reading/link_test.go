package reading_test

import (
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var behindLocals = planOf("ok-principals-behind-locals")

// principal asks which role an entry is for. The answer is its name, or the names of the candidates.
func principal(wanted reading.Wanted) func(reading.Side) string {
	wanted.Types = roles
	return func(s reading.Side) string {
		link := s.Trace(wanted, "principal_arn")
		if link.Resource != nil {
			return link.Resource.Name + link.Resource.Key
		}
		var names []string
		for _, r := range link.Candidates {
			names = append(names, r.Name+r.Key)
		}
		return strings.Join(names, " or ")
	}
}

func TestAReferenceInSightIsFollowed(t *testing.T) {
	const (
		direct = "module.sole.aws_eks_access_entry.this"
		pooled = `module.former.aws_eks_access_entry.pooled["y"]`
	)
	check(t, principal(reading.Wanted{InSight: true}), map[string]row[string]{
		"to the one role":          {behindLocals, direct, surely("a")},
		"not to another type":      {behindLocals.with(withType("module.sole.aws_iam_role.a", "aws_iam_user")), direct, surely("")},
		"not to a known value":     {behindLocals.with(withAfter("module.sole.aws_iam_role.a", "arn", val.String("known"))), direct, surely("")},
		"not through a local":      {behindLocals, "module.twice.aws_eks_access_entry.this", surely("")},
		"to the role it had":       {behindLocals, pooled, surely("d")},
		"to the role with its key": {behindLocals, `module.keyed.aws_eks_access_entry.pooled["d"]`, surely(`team["d"]`)},
		"to all, if it had none": {
			behindLocals.with(withBefore(pooled, "principal_arn", val.Value{})), pooled, surely("c or d"),
		},
		"to the role it had, though that is renamed": {
			behindLocals.with(withAfter("module.former.aws_iam_role.d", "name", val.String("renamed"))),
			pooled, surely("d"),
		},
		"to the role that takes its name over": {
			behindLocals.with(
				withBefore(pooled, "principal_arn", val.String("Heir")),
				withAfter("module.former.aws_iam_role.c", "name", val.String("heir")),
			),
			pooled, surely("c"),
		},
	})
}

func TestEvidenceSeesThroughALocal(t *testing.T) {
	const (
		replaced = `module.former.aws_eks_access_entry.this["y"]`
		twice    = "module.twice.aws_eks_access_entry.this"
		policy   = "module.twice.aws_iam_policy.note"
	)
	check(t, principal(reading.Wanted{}), map[string]row[string]{
		"the value it had":   {behindLocals, replaced, surely("b")},
		"its key":            {behindLocals, `module.keyed.aws_eks_access_entry.this["b"]`, surely(`team["b"]`)},
		"the only candidate": {behindLocals, twice, surely("a")},
		"none among several": {behindLocals, "module.sole.aws_eks_access_policy_association.this", surely("a or b")},
		"the role that takes over the name of a deleted one": {
			behindLocals.with(
				withBefore(replaced, "principal_arn", val.String("former-b")),
				withAction("module.former.aws_iam_role.b", op.Delete),
				withAfter("module.former.aws_iam_role.c", "name", val.String("former-b")),
			),
			replaced, surely("c"),
		},
		"the role it had is no candidate if it stays": {
			behindLocals.with(withAction("module.former.aws_iam_role.b", op.Update)), replaced, surely("a or c or d"),
		},
		"a value from outside may be meant": {behindLocals.with(withType(policy, "terraform_data")), twice, guessed("a", "")},
		"so may a random one":               {behindLocals.with(withType(policy, "random_id")), twice, guessed("a", "")},
		"but not one that stays": {
			behindLocals.with(withType(policy, "terraform_data"), withAction(policy, op.Update)), twice, surely("a"),
		},
		"nor one in another module": {
			behindLocals.with(withType("module.sole.aws_iam_role.b", "terraform_data")), twice, surely("a"),
		},
		"a late lookup may be meant":   {behindLocals.with(asLookup(policy, "aws_iam_policy")), twice, guessed("a", "")},
		"but not a document":           {behindLocals.with(asLookup(policy, "aws_iam_policy_document")), twice, surely("a")},
		"a role is not its own source": {behindLocals.with(withType(twice, "aws_iam_role")), twice, surely("a")},
		"a late lookup of a role is no rival to itself": {
			behindLocals.with(asLookup("module.twice.aws_iam_role.a", "aws_iam_role")), twice, surely("a"),
		},
	})
}

func asLookup(address, dataType string) edit {
	return change(address, func(r *planparse.Resource) { r.Mode, r.Type, r.Action = "data", dataType, op.Read })
}

func TestRulingOutIsSureAndPickingIsAGuess(t *testing.T) {
	const entry = "module.fitting.aws_eks_access_entry.this"
	isPerson := func(r *planparse.Resource) bool { return r.Name == "person" }
	check(t, principal(reading.Wanted{Can: isPerson}), map[string]row[string]{
		"the others cannot be meant": {behindLocals, entry, surely("person")},
	})
	check(t, principal(reading.Wanted{Likely: isPerson}), map[string]row[string]{
		"the others are unlikely":  {behindLocals, entry, guessed("person", "")},
		"the only one is unlikely": {behindLocals, "module.twice.aws_eks_access_entry.this", guessed("a", "")},
		"the one with its key is unlikely": {
			behindLocals, `module.keyed.aws_eks_access_entry.this["b"]`,
			surely(`team["a"] or team["b"] or team["c"] or team["d"]`),
		},
	})
}

func TestCandidatesAreLimited(t *testing.T) {
	crowded := behindLocals.with(func(t *testing.T, p *planparse.Plan) {
		for i := range 30 {
			role := *find(t, p, "module.sole.aws_iam_role.b")
			role.Key = fmt.Sprintf("[%d]", i)
			role.Address += role.Key
			p.Resources = append(p.Resources, &role)
		}
	})
	got := ask(t, crowded, "module.sole.aws_eks_access_policy_association.this", func(s reading.Side) int {
		return len(s.Trace(reading.Wanted{Types: roles}, "principal_arn").Candidates)
	})
	subjecttest.Equal(t, "the number of candidates", got, surely(20))
}

func TestAKnownValueLinksByName(t *testing.T) {
	const entry, role = "aws_eks_access_entry.ops", "aws_iam_role.ops"
	literal := planOf("ok-entry-through-local-beside-new-role")
	linked := func(s reading.Side) string {
		if r := s.FirstLinked(roles, "user_name", "principal_arn"); r != nil {
			return r.Address
		}
		return ""
	}
	check(t, linked, map[string]row[string]{
		"an ARN":                              {literal, entry, surely(role)},
		"a name in any case":                  {literal.with(withAfter(entry, "principal_arn", val.String("OPS"))), entry, surely(role)},
		"no empty name":                       {literal.with(withAfter(entry, "principal_arn", val.String(""))), entry, surely("")},
		"no deleted role":                     {literal.with(withAction(role, op.Delete)), entry, surely("")},
		"no role elsewhere":                   {literal, "aws_eks_access_entry.platform", surely("")},
		"an unknown value links by reference": {literal, "aws_eks_access_entry.reporting", surely("aws_iam_role.reporting")},
	})
}

func TestWhichReferencesCount(t *testing.T) {
	const entry = "module.sole.aws_eks_access_entry.this"
	from := func(references ...string) plan {
		return behindLocals.with(changeBlock(entry, func(b *tfjson.ConfigResource) {
			b.Expressions["principal_arn"] = referring(references...)
		}))
	}
	check(t, principal(reading.Wanted{}), map[string]row[string]{
		"two to one role are one":    {from("aws_iam_role.a.arn", "aws_iam_role.a.id"), entry, surely("a")},
		"one in sight beats a local": {from("aws_iam_role.b.arn", "local.a"), entry, surely("b")},
		"none to another type":       {from("aws_eks_access_policy_association.this.id"), entry, surely("")},
		"none to a role that is known throughout": {
			from("local.a").with(change("module.sole.aws_iam_role.b", func(r *planparse.Resource) {
				r.After.Unknown = nil
			})),
			entry, surely("a"),
		},
	})
}
