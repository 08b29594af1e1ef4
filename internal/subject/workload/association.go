package workload

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
)

// Association is a Pod Identity association.
type Association struct {
	fact.ClusterRef
	Subject
	// Role may be "unknown". Target is the role that it goes on to assume, if any.
	Role, Target string
	NoTags       bool
	// Policy limits its sessions. It has holes for what is unknown.
	Policy string
	// OfAddon is true for one that an add-on owns.
	OfAddon bool
}

const associationType = "aws_eks_pod_identity_association"

func readAssociations(rd *reading.Reader) {
	reading.Record(rd, rd.Managed(associationType), func(s reading.Side) *Association {
		return &Association{
			ClusterRef: cluster.RefAt(s, "cluster_name"), Subject: subjectOf(s), NoTags: s.Flag("disable_session_tags"),
			Role: roleAt(s, "role_arn"), Target: roleAt(s, "target_role_arn"), Policy: s.Value("policy").Outline(),
		}
	})
}

func subjectOf(association reading.Side) Subject {
	return Subject{
		nameOr(association, association.Value("namespace"), unknown),
		nameOr(association, association.Value("service_account"), unknown),
	}
}

// roleAt returns a role's ARN, "unknown", or "" for an argument that is not set.
func roleAt(s reading.Side, path ...string) string {
	if s.Value(path...).Known() {
		return s.Text(path...)
	}
	arn, _ := iam.PrincipalAt(s, reading.Wanted{Types: iam.RoleTypes, Can: isForPods}, path...)
	return cmp.Or(arn, unknown)
}

func isForPods(r *planparse.Resource) bool {
	return !iam.IsForService(r, "eks", "ec2", "eks-fargate-pods")
}

// addonSubject returns the service account of an add-on. The name is given for one that an association names.
func addonSubject(addon, name string) Subject {
	known := addonAccounts[addon]
	return Subject{cmp.Or(known.Namespace, unknown), cmp.Or(name, known.ServiceAccount, unknown)}
}

func readAddons(rd *reading.Reader) {
	addons := rd.Managed("aws_eks_addon")
	subject := func(s reading.Side, name string) Subject {
		found := addonSubject(s.Text("addon_name"), name)
		found.Namespace = cmp.Or(s.Text("namespace_config", "namespace"), found.Namespace)
		return found
	}
	recordAccounts(rd, addons, func(s reading.Side) (accounts, bool) {
		account := &Account{
			ClusterRef: cluster.RefAt(s, "cluster_name"), Subject: subject(s, ""),
			Role: roleAt(s, "service_account_role_arn"),
		}
		account.preserved = s.Raw("preserve").Data == true
		if !account.namesRole() {
			account.Role = configuredRole(s)
		}
		if account.ServiceAccount == unknown {
			account.owner = s.Address
			if !account.namesRole() {
				return nil, true
			}
		}
		return accounts{"": account}, true
	})
	reading.Record(rd, addons, func(s reading.Side) *caller {
		if !slices.Contains(callsAWS, s.Text("addon_name")) {
			return nil
		}
		return &caller{cluster.RefAt(s, "cluster_name"), s.Text("addon_name"), []Subject{subject(s, "")}}
	})
	for _, change := range reading.Changes(rd, addons, func(s reading.Side) *[]Association {
		var owned []Association
		for i, block := range s.Value("pod_identity_association").Items() {
			owned = append(owned, Association{
				ClusterRef: cluster.RefAt(s, "cluster_name"),
				Subject:    subject(s, nameOr(s, block.Get("service_account"), unknown)),
				Role:       roleAt(s, "pod_identity_association", strconv.Itoa(i), "role_arn"), OfAddon: true,
			})
		}
		return &owned
	}) {
		fact.Add(rd.Found, fact.Each(change, func(a Association) Subject { return a.Subject })...)
	}
}

// configuredRole finds a role that an add-on's configuration_values annotate its controller with.
func configuredRole(addon reading.Side) string {
	described := accountsIn(addon.Value("configuration_values").Document())
	for _, path := range []string{".serviceAccount", ".controller.serviceAccount"} {
		if role := described[path].annotations.Get(roleAnnotation); role.Set() {
			return nameOr(addon, role, "")
		}
	}
	return ""
}

// ProvesEKS is true, as only EKS has one.
func (Association) ProvesEKS() bool { return true }
