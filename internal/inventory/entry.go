package inventory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// Entry is an access entry.
type Entry struct {
	ClusterRef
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
	Order Order
}

// Association ties an access policy to an access entry.
type Association struct {
	ClusterRef
	Principal string
	Policy    AccessPolicy
}

// AccessPolicy is an EKS access policy with its scope.
type AccessPolicy struct {
	// ARN is "unknown" when nothing reveals it.
	ARN string `json:"arn"`
	// Name is the ARN's last part, such as AmazonEKSClusterAdminPolicy.
	Name string `json:"name"`
	// Scope is cluster or namespace.
	Scope      string   `json:"scope"`
	Namespaces []string `json:"namespaces"`
}

// NewAccessPolicy names the policy after its ARN.
func NewAccessPolicy(arn, scope string, namespaces []string) AccessPolicy {
	return AccessPolicy{ARN: arn, Name: lastSegment(arn), Scope: scope, Namespaces: namespaces}
}

// StandardEntry is the type of an entry that is not for nodes.
const StandardEntry = "STANDARD"

const unknownPrincipal = "(principal of "

// IsUnknownPrincipal reports whether an ARN is a stand-in for one that is not known until the apply.
func IsUnknownPrincipal(arn string) bool { return strings.HasPrefix(arn, unknownPrincipal) }

var entryTypes = []string{"aws_eks_access_entry"}

func (rd *reader) readEntries() {
	principals, guessed := map[*planparse.Resource]string{}, map[[2]string]int{}
	for _, r := range rd.managed(entryTypes...) {
		if s := rd.after(r); r.Action.Adds() {
			if arn, candidates := s.entryPrincipal(); arn != "" && len(candidates) == 1 && candidates[0].Candidate {
				guessed[[2]string{r.Module + s.planned("cluster_name").Text(), arn}]++
			}
		}
	}
	rd.Entries = changes(rd, rd.managed(entryTypes...), func(s side) *Entry {
		// One candidate is no answer when it would be that of two entries.
		entry := s.entry(func(arn string) bool { return guessed[[2]string{s.Module + s.planned("cluster_name").Text(), arn}] > 1 })
		principals[s.Resource] = entry.Principal
		return entry
	})
	rd.Associations = changes(rd, rd.managed("aws_eks_access_policy_association"), func(s side) *Association {
		association := &Association{ClusterRef: s.clusterRef("cluster_name"), Principal: s.text("principal_arn")}
		if association.Principal == "" {
			association.Principal = s.associatedPrincipal(association.ClusterRef, principals)
		}
		association.Policy = NewAccessPolicy(s.attachedPolicy(), s.text("access_scope", "type"), s.texts("access_scope", "namespaces"))
		if s.value("policy_arn").Secret() {
			rd.Hidden[association.Policy.Name] = true
		}
		if association.Policy.Scope == "namespace" && !s.value("access_scope", "namespaces").Known() {
			association.Policy.Namespaces = append(association.Policy.Namespaces, "(unknown)")
		}
		if association.Policy.ARN == UnknownPolicy {
			s.noteUnknown(association.ClusterRef, nil, "policy_arn")
		}
		return association
	})
}

func (s side) entryPrincipal() (string, []resolve.Origin) {
	forNodes := cmp.Or(s.text("type"), StandardEntry) != StandardEntry
	return s.principalAt("principal_arn", func(r *planparse.Resource) bool {
		if forNodes {
			return isForService(r, "ec2", "eks-fargate-pods", "ssm")
		}
		return !isForService(r, "eks", "eks-fargate-pods", "ec2")
	})
}

func (s side) entry(ambiguous func(arn string) bool) *Entry {
	entry := &Entry{
		ClusterRef: s.clusterRef("cluster_name"), Type: cmp.Or(s.text("type"), StandardEntry),
		Username: s.text("user_name"), Groups: s.texts("kubernetes_groups"),
	}
	entry.CreatedAt, _ = time.Parse(time.RFC3339, s.planned("created_at").Text()) // absent for a new entry
	var candidates []resolve.Origin
	if entry.Principal, candidates = s.entryPrincipal(); !s.isAfter {
		return entry
	}
	entry.Unordered = s.Action.Adds() && s.racesWithCluster(entry.Name)
	if s.Action.Adds() && entry.Type != StandardEntry {
		entry.Order = s.rd.orderOf(s.Resource)
	}
	if entry.Principal == "" || len(candidates) > 0 && ambiguous(entry.Principal) {
		entry.Principal = unknownPrincipal + s.Address + ")"
		s.noteUnknown(entry.ClusterRef, candidates, "principal_arn")
	}
	origins := s.rd.resolver.Argument(s.Resource, "principal_arn").Origins
	if addr.Unkey(s.Key) == entry.Principal {
		origins = s.rd.resolver.Argument(s.Resource, "for_each").Origins
	}
	entry.FromCaller = slices.ContainsFunc(origins, func(o resolve.Origin) bool {
		return o.Resource.Type == "aws_iam_session_context" || o.Resource.Type == "aws_caller_identity" && o.Attribute != "account_id"
	})
	// Groups that are left out are unknown too, and come out as none.
	if !s.value("kubernetes_groups").Known() && slices.ContainsFunc(s.rd.resolver.Argument(s.Resource, "kubernetes_groups").Origins, isDirectUnknown) {
		entry.GroupsUnknown = true
		s.noteUnknown(entry.ClusterRef, nil, "kubernetes_groups")
	}
	return entry
}

func (s side) racesWithCluster(name string) bool {
	for _, cluster := range s.rd.managed(clusterTypes...) {
		if cluster.Action == planparse.Update && cluster.Before.Get("name").Text() == name && slices.Contains(cluster.Changed(), "access_config") {
			before, exact := s.rd.resolver.Prerequisites(s.Resource)
			return exact && !slices.Contains(before, cluster)
		}
	}
	return false
}

func isDirectUnknown(origin resolve.Origin) bool { return origin.Unknown && len(origin.Trace) == 1 }

// associatedPrincipal finds the principal of an association whose own argument is unknown. That is the principal
// of its entry, which it names, or else has beside it: the community module's associations never refer to theirs.
func (s side) associatedPrincipal(cluster ClusterRef, principals map[*planparse.Resource]string) string {
	direct := func(*planparse.Resource) bool { return false }
	if named := s.candidates([]string{"principal_arn"}, entryTypes, direct); len(named) == 1 {
		return principals[named[0].Resource]
	}
	if arn, _ := s.principalAt("principal_arn", direct); arn != "" {
		return arn
	}
	beside := slices.DeleteFunc(s.rd.managed(entryTypes...), func(r *planparse.Resource) bool {
		return r.Module != s.Module || !r.Remains() || r.After.Get("principal_arn").Known()
	})
	was := s.Before.Get("principal_arn").Text()
	beside = prefer(beside, func(r *planparse.Resource) bool { return was != "" && r.Before.Get("principal_arn").Text() == was })
	beside = prefer(beside, func(r *planparse.Resource) bool { return r.Key == s.Key })
	beside = prefer(beside, func(r *planparse.Resource) bool {
		return strings.HasPrefix(addr.Unkey(s.Key), addr.Unkey(r.Key))
	})
	if len(beside) == 1 {
		return principals[beside[0]]
	}
	arn, candidates := s.principalAt("principal_arn", anyResource)
	if arn == "" {
		arn = unknownPrincipal + s.Address + ")"
		s.noteUnknown(cluster, candidates, "principal_arn")
	}
	return arn
}
