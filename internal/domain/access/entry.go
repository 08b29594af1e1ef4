package access

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// Entry is an access entry.
type Entry struct {
	domain.ClusterRef
	Principal      string
	Type, Username string
	Groups         []string
	// GroupsUnknown and PoliciesUnknown are true when the plan hides the one, or a live read of the other failed.
	GroupsUnknown, PoliciesUnknown bool
	CreatedAt                      time.Time
	// FromCaller is true when the principal may be taken from whoever runs Terraform.
	FromCaller bool
	// Unordered is true for a new entry that does not wait for the update of its cluster in the same plan.
	Unordered bool
	// Order is set for a new entry for nodes.
	Order eks.Order
}

// Association ties an access policy to an access entry.
type Association struct {
	domain.ClusterRef
	Principal string
	Policy    eks.AccessPolicy
}

// NewAccessPolicy names the policy after its ARN.
func NewAccessPolicy(arn, scope string, namespaces []string) eks.AccessPolicy {
	return eks.AccessPolicy{ARN: arn, Name: domain.LastSegment(arn), Scope: scope, Namespaces: namespaces}
}

const unknownPrincipal = "(principal of "

// IsUnknownPrincipal reports whether an ARN is a stand-in for one that is not known until the apply.
func IsUnknownPrincipal(arn string) bool { return strings.HasPrefix(arn, unknownPrincipal) }

var entryTypes = []string{"aws_eks_access_entry"}

func readEntries(rd *domain.Reader) {
	principals, guessed := map[*planparse.Resource]string{}, map[[2]string]int{}
	for _, r := range rd.Managed(entryTypes...) {
		if s := rd.After(r); r.Action.Adds() {
			if arn, candidates := entryPrincipal(s); arn != "" && len(candidates) == 1 && candidates[0].Candidate {
				guessed[[2]string{r.Module + s.Raw("cluster_name").Text(), arn}]++
			}
		}
	}
	domain.Record(rd, rd.Managed(entryTypes...), func(s domain.Side) *Entry {
		// One candidate is no answer when it would be that of two entries.
		entry := readEntry(s, func(arn string) bool { return guessed[[2]string{s.Module + s.Raw("cluster_name").Text(), arn}] > 1 })
		principals[s.Resource] = entry.Principal
		return entry
	})
	domain.Record(rd, rd.Managed("aws_eks_access_policy_association"), func(s domain.Side) *Association {
		association := &Association{ClusterRef: cluster.RefAt(s, "cluster_name"), Principal: s.Text("principal_arn")}
		if association.Principal == "" {
			association.Principal = associatedPrincipal(s, association.ClusterRef, principals)
		}
		association.Policy = NewAccessPolicy(iam.AttachedPolicy(s), s.Text("access_scope", "type"), s.Texts("access_scope", "namespaces"))
		if s.Value("policy_arn").Secret() {
			rd.Found.Secrets.Note(association.Policy.Name, true)
		}
		if association.Policy.Scope == "namespace" && !s.Value("access_scope", "namespaces").Known() {
			association.Policy.Namespaces = append(association.Policy.Namespaces, "(unknown)")
		}
		if association.Policy.ARN == iam.UnknownPolicy {
			s.NoteUnknown(association.ClusterRef, nil, "policy_arn")
		}
		return association
	})
}

func entryPrincipal(s domain.Side) (string, []resolve.Origin) {
	forNodes := cmp.Or(s.Text("type"), eks.StandardEntry) != eks.StandardEntry
	return iam.PrincipalAt(s, "principal_arn", func(r *planparse.Resource) bool {
		if forNodes {
			return iam.IsForService(r, "ec2", "eks-fargate-pods", "ssm")
		}
		return !iam.IsForService(r, "eks", "eks-fargate-pods", "ec2")
	})
}

func readEntry(s domain.Side, ambiguous func(arn string) bool) *Entry {
	entry := &Entry{
		ClusterRef: cluster.RefAt(s, "cluster_name"), Type: cmp.Or(s.Text("type"), eks.StandardEntry),
		Username: s.Text("user_name"), Groups: s.Texts("kubernetes_groups"),
	}
	entry.CreatedAt, _ = time.Parse(time.RFC3339, s.Raw("created_at").Text()) // absent for a new entry
	var candidates []resolve.Origin
	if entry.Principal, candidates = entryPrincipal(s); !s.IsAfter {
		return entry
	}
	entry.Unordered = s.Action.Adds() && racesWithCluster(s, entry.Name)
	if s.Action.Adds() && entry.Type != eks.StandardEntry {
		entry.Order = orderOf(s.Reader, s.Resource)
	}
	if entry.Principal == "" || len(candidates) > 0 && ambiguous(entry.Principal) {
		entry.Principal = unknownPrincipal + s.Address + ")"
		s.NoteUnknown(entry.ClusterRef, candidates, "principal_arn")
	}
	origins := s.Reader.Resolver.Argument(s.Resource, "principal_arn").Origins
	if addr.Unkey(s.Key) == entry.Principal {
		origins = s.Reader.Resolver.Argument(s.Resource, "for_each").Origins
	}
	entry.FromCaller = slices.ContainsFunc(origins, func(o resolve.Origin) bool {
		return o.Resource.Type == "aws_iam_session_context" || o.Resource.Type == "aws_caller_identity" && o.Attribute != "account_id"
	})
	// Groups that are left out are unknown too, and come out as none.
	if !s.Value("kubernetes_groups").Known() && slices.ContainsFunc(s.Reader.Resolver.Argument(s.Resource, "kubernetes_groups").Origins, isDirectUnknown) {
		entry.GroupsUnknown = true
		s.NoteUnknown(entry.ClusterRef, nil, "kubernetes_groups")
	}
	return entry
}

func racesWithCluster(s domain.Side, name string) bool {
	for _, cluster := range s.Reader.Managed(cluster.Types...) {
		if cluster.Action == planparse.Update && cluster.Before.Get("name").Text() == name && slices.Contains(cluster.Changed(), "access_config") {
			before, exact := s.Reader.Resolver.Prerequisites(s.Resource)
			return exact && !slices.Contains(before, cluster)
		}
	}
	return false
}

func isDirectUnknown(origin resolve.Origin) bool { return origin.Unknown && len(origin.Trace) == 1 }

// associatedPrincipal finds the principal of an association whose own argument is unknown. That is the principal
// of its entry, which it names, or else has beside it: the community module's associations never refer to theirs.
func associatedPrincipal(s domain.Side, cluster domain.ClusterRef, principals map[*planparse.Resource]string) string {
	direct := func(*planparse.Resource) bool { return false }
	if named := s.Candidates([]string{"principal_arn"}, entryTypes, direct); len(named) == 1 {
		return principals[named[0].Resource]
	}
	if arn, _ := iam.PrincipalAt(s, "principal_arn", direct); arn != "" {
		return arn
	}
	beside := slices.DeleteFunc(s.Reader.Managed(entryTypes...), func(r *planparse.Resource) bool {
		return r.Module != s.Module || !r.Remains() || r.After.Get("principal_arn").Known()
	})
	was := s.Before.Get("principal_arn").Text()
	beside = domain.Prefer(beside, func(r *planparse.Resource) bool { return was != "" && r.Before.Get("principal_arn").Text() == was })
	beside = domain.Prefer(beside, func(r *planparse.Resource) bool { return r.Key == s.Key })
	beside = domain.Prefer(beside, func(r *planparse.Resource) bool {
		return strings.HasPrefix(addr.Unkey(s.Key), addr.Unkey(r.Key))
	})
	if len(beside) == 1 {
		return principals[beside[0]]
	}
	arn, candidates := iam.PrincipalAt(s, "principal_arn", domain.AnyResource)
	if arn == "" {
		arn = unknownPrincipal + s.Address + ")"
		s.NoteUnknown(cluster, candidates, "principal_arn")
	}
	return arn
}
