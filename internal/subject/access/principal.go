package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
)

const unknownPrincipal = "(principal of "

// IsUnknownPrincipal reports whether an ARN is a stand-in for one that is not known until the apply.
func IsUnknownPrincipal(arn string) bool { return strings.HasPrefix(arn, unknownPrincipal) }

// principals holds whom each entry of a plan names after the apply.
type principals struct {
	of map[*planparse.Resource]string
	// unsettled lists the entries whose principal_arn the plan leaves unknown, under three kinds of key.
	unsettled map[entryKey][]*planparse.Resource
}

// entryKey is a module and, at most, either the principal that an entry had or its instance key.
type entryKey struct{ module, former, instance string }

func entryPrincipals(rd *reading.Reader) principals {
	found := principals{map[*planparse.Resource]string{}, map[entryKey][]*planparse.Resource{}}
	candidates, claims := map[*planparse.Resource][]*planparse.Resource{}, map[[3]string]int{}
	claim := func(r *planparse.Resource) [3]string {
		return [3]string{r.Module, r.After.Get("cluster_name").Text(), found.of[r]}
	}
	entries := slices.DeleteFunc(rd.Managed(entryTypes...), func(r *planparse.Resource) bool { return !r.Remains() })
	for _, r := range entries {
		found.of[r], candidates[r] = iam.PrincipalAt(rd.After(r), wantedFor(rd.After(r)), "principal_arn")
		if len(candidates[r]) > 0 && rd.After(r).Argument("principal_arn").Opaque() {
			claims[claim(r)]++
		}
	}
	for _, r := range entries {
		// One candidate is no answer when it would be that of two entries.
		s := rd.After(r)
		if found.of[r] == "" || claims[claim(r)] > 1 {
			found.of[r] = unknownPrincipal + r.Address + ")"
			s.NoteUnknown(cluster.RefAt(s, "cluster_name"), candidates[r], "principal_arn")
		}
		if !r.After.Get("principal_arn").Known() {
			for _, key := range slices.Compact([]entryKey{
				{r.Module, r.Before.Get("principal_arn").Text(), ""}, {module: r.Module}, {r.Module, "", r.Key},
			}) {
				found.unsettled[key] = append(found.unsettled[key], r)
			}
		}
	}
	return found
}

func wantedFor(entry reading.Side) reading.Wanted {
	if cmp.Or(entry.Text("type"), eks.StandardEntry) != eks.StandardEntry {
		return reading.Wanted{
			Can: func(r *planparse.Resource) bool { return iam.IsForService(r, "ec2", "eks-fargate-pods", "ssm") },
		}
	}
	return reading.Wanted{
		Can: func(r *planparse.Resource) bool { return !iam.IsForService(r, "eks", "eks-fargate-pods") },
		Likely: func(r *planparse.Resource) bool {
			return !iam.IsForService(r, "ec2")
		}, // a bastion's role is the exception
	}
}

// associated finds the principal of an association whose own argument is unknown. That is the principal of its entry,
// which it names, or else has beside it: the community module's associations never refer to theirs.
func (p principals) associated(s reading.Side, cluster fact.ClusterRef) string {
	if entry := s.Trace(reading.Wanted{Types: entryTypes, InSight: true}, "principal_arn").Resource; entry != nil {
		return p.of[entry]
	}
	if arn, _ := iam.PrincipalAt(s, reading.Wanted{InSight: true}, "principal_arn"); arn != "" {
		return arn
	}
	for _, key := range []entryKey{
		{s.Module, s.Before.Get("principal_arn").Text(), ""}, {s.Module, "", s.Key}, {module: s.Module},
	} {
		if beside := p.unsettled[key]; len(beside) == 1 {
			return p.of[beside[0]]
		}
	}
	arn, candidates := iam.PrincipalAt(s, reading.Wanted{}, "principal_arn")
	if arn == "" {
		arn = unknownPrincipal + s.Address + ")"
		s.NoteUnknown(cluster, candidates, "principal_arn")
	}
	return arn
}
