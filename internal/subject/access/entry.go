package access

import (
	"cmp"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Entry is an access entry.
type Entry struct {
	fact.ClusterRef
	Principal      string
	Type, Username string
	Groups         []string
	// GroupsUnknown and PoliciesUnknown are true when the plan hides the one, or a live read of the other failed.
	GroupsUnknown, PoliciesUnknown bool
	CreatedAt                      time.Time
	// isPresumed is true for one that no inventory shows, and that only a new policy association names.
	isPresumed bool
	// FromCaller is true when the principal may be taken from whoever runs Terraform.
	FromCaller bool
	// Dependency is the output of another Terragrunt unit that the principal is taken from.
	Dependency string
	// Unordered is true for a new entry that does not wait for the update of its cluster in the same plan.
	Unordered bool
	// Order is set for a new entry for nodes.
	Order eks.Order
}

// Association ties an access policy to an access entry.
type Association struct {
	fact.ClusterRef
	Principal string
	Policy    eks.AccessPolicy
}

// NewAccessPolicy names the policy after its ARN.
func NewAccessPolicy(arn, scope string, namespaces []string) eks.AccessPolicy {
	return eks.AccessPolicy{
		ARN: arn, Unknown: arn == iam.UnknownPolicy, Name: reading.LastSegment(arn), Scope: scope,
		Namespaces: namespaces,
	}
}

var entryTypes = []string{"aws_eks_access_entry"}

func readEntries(rd *reading.Reader) {
	principals := entryPrincipals(rd)
	reading.Record(rd, rd.Managed(entryTypes...), func(s reading.Side) *Entry {
		return readEntry(s, principals.of[s.Resource])
	})
	reading.Record(rd, rd.Managed("aws_eks_access_policy_association"), func(s reading.Side) *Association {
		association := &Association{ClusterRef: cluster.RefAt(s, "cluster_name"), Principal: s.Text("principal_arn")}
		if association.Principal == "" {
			association.Principal = principals.associated(s, association.ClusterRef)
		}
		association.Policy = NewAccessPolicy(iam.AttachedPolicy(s), s.Text("access_scope", "type"),
			s.Texts("access_scope", "namespaces"))
		if s.Value("policy_arn").Secret() {
			rd.Found.Secrets.Note(association.Policy.Name, true)
		}
		if association.Policy.Scope == "namespace" && !s.Value("access_scope", "namespaces").Known() {
			association.Policy.Namespaces = append(association.Policy.Namespaces, "(unknown)")
		}
		if association.Policy.Unknown {
			s.NoteUnknown(association.ClusterRef, nil, "policy_arn")
		}
		return association
	})
}

func readEntry(s reading.Side, principal string) *Entry {
	entry := &Entry{
		ClusterRef: cluster.RefAt(s, "cluster_name"), Type: cmp.Or(s.Text("type"), eks.StandardEntry),
		Username: s.Text("user_name"), Groups: s.Texts("kubernetes_groups"),
	}
	entry.CreatedAt, _ = time.Parse(time.RFC3339, s.Raw("created_at").Text()) // absent for a new entry
	entry.Dependency = s.Dependency("principal_arn")
	entry.Principal = principal
	if !s.IsAfter {
		entry.Principal = s.Text("principal_arn")
		return entry
	}
	entry.Unordered = s.Action.Adds() && racesWithCluster(s, entry.Name)
	if s.Action.Adds() && entry.Type != eks.StandardEntry {
		entry.Order = orderOf(s.Reader, s.Resource)
	}
	entry.FromCaller = followsCaller(s, entry.Principal)
	// Groups that are left out are unknown too, and come out as none.
	if !s.Value("kubernetes_groups").Known() &&
		slices.ContainsFunc(s.Argument("kubernetes_groups").Origins, isDirectUnknown) {
		entry.GroupsUnknown = true
		s.NoteUnknown(entry.ClusterRef, nil, "kubernetes_groups")
	}
	return entry
}

func racesWithCluster(s reading.Side, name string) bool {
	for _, cluster := range s.Reader.Managed(cluster.Types...) {
		if cluster.Action == op.Update && cluster.Before.Get("name").Text() == name &&
			slices.Contains(cluster.Changed(), "access_config") {
			return !s.Reader.Found.Timeline.MayWait(timeline.Making(s.Address), timeline.Making(cluster.Address))
		}
	}
	return false
}

func isDirectUnknown(origin resolve.Origin) bool { return origin.Unknown && len(origin.Trace) == 1 }

func followsCaller(s reading.Side, principal string) bool {
	answer := s.Argument("principal_arn")
	if addr.Unkey(s.Key) == principal {
		answer = s.Argument("for_each")
	}
	isCaller := func(o resolve.Origin) bool {
		isOwnARN := o.Resource.Type == "aws_caller_identity" && o.Attribute != "account_id"
		return isOwnARN || o.Resource.Type == "aws_iam_session_context"
	}
	mayRead := func(r *planparse.Resource) bool {
		origin, inReach := answer.Candidate(r)
		return inReach && isCaller(origin)
	}
	return slices.ContainsFunc(answer.Origins, isCaller) ||
		slices.ContainsFunc(s.Reader.All("aws_iam_session_context", "aws_caller_identity"), mayRead)
}

// ProvesEKS is true, as only EKS has one.
func (Entry) ProvesEKS() bool { return true }

// ProvesEKS is true, as only EKS has one.
func (Association) ProvesEKS() bool { return true }
