package live

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/impact"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/rbac"
	"github.com/eksgate/eksgate/internal/subject/workload"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// kindOfChange finds the resources of a plan that make one kind of change to a cluster.
type kindOfChange func(scope) []eks.Resource

// restsOn lists, for each part of the account, the kinds of change that cannot be judged without it.
var restsOn = map[eks.LivePart][]kindOfChange{
	eks.LiveEntries:         {grants, roleUses, principals, objects},
	eks.LiveAWSAuth:         {grants, roleUses, principals, objects},
	eks.LiveRBAC:            {bindableGrants, grantees, objects},
	eks.LiveServiceAccounts: {rolesOfServiceAccounts, workloads},
	eks.LivePodIdentities:   {principals, detachments, workloads, addons, roleUses, removedObjects},
	eks.LiveAddons:          {principals, detachments, workloads, addons, addonSettings, roleUses, upgrades},
	eks.LiveNodes: {
		principals, detachments, grants, addons, roleUses, nodeGroups, upgrades, paths, workloads, removedObjects,
	},
	eks.LiveIAM:        {principals, grants, roleUses, workloads, objects},
	eks.LivePolicies:   {policyChanges, workloads, addons, roleUses},
	eks.LiveNetwork:    {paths, roleUses},
	eks.LiveBudgets:    {rolls},
	eks.LiveInsights:   {upgrades},
	eks.LiveUpdates:    {updates},
	eks.LiveInterfaces: {doomed},
}

// Dependents returns the addresses of the changes in the plans that rest on something which went unread.
func (s *Snapshot) Dependents(unread fact.Unknown, plans []*fact.Inventory) []string {
	within := scope{account: &s.Inventory, cluster: unread.Concerns}
	for _, read := range fact.Objects[cluster.State](&s.Inventory) {
		if within.covers(read.Before.Ref) {
			within.issuer = strings.TrimPrefix(read.Before.Issuer, "https://")
		}
	}
	var addresses []string
	for _, within.plan = range plans {
		for _, kind := range restsOn[unread.Part] {
			for _, resource := range kind(within) {
				addresses = append(addresses, resource.Address)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

// Addresses lists the changes that a gap leaves open.
func (g Gap) Addresses() []string { return addressesOf(g.Touches) }

// IsDecisive reports whether a run cannot pass with a gap. Many a cluster admits no reader from outside its own team,
// so aws-auth is decisive only where it is for a cluster that is named: when a principal goes, or trusts others.
func (g Gap) IsDecisive(plans []*fact.Inventory) bool {
	return g.Part != eks.LiveAWSAuth || slices.ContainsFunc(plans, func(plan *fact.Inventory) bool {
		return len(principals(scope{plan: plan})) > 0
	})
}

// scope is one plan, as it bears on one cluster. With no cluster, it is every one.
type scope struct {
	plan, account *fact.Inventory
	cluster       fact.ClusterRef
	issuer        string
}

// covers reports whether a reference may mean the cluster.
func (s scope) covers(ref fact.ClusterRef) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return agree(ref.Name, s.cluster.Name) && agree(ref.Account, s.cluster.Account) &&
		agree(ref.Region, s.cluster.Region)
}

// members is fact.Altered for the objects that may be in the cluster.
func members[T fact.Member](s scope, tests ...func(fact.Change[T]) bool) []eks.Resource {
	return fact.Altered(s.plan, append(tests, func(c fact.Change[T]) bool {
		return c.Before != nil && s.covers((*c.Before).Ref()) || c.After != nil && s.covers((*c.After).Ref())
	})...)
}

// settings finds the update of the cluster itself, if it passes a test.
func settings(s scope, differ func(before, after *cluster.State) bool) []eks.Resource {
	return fact.Altered(s.plan, func(c fact.Change[cluster.State]) bool {
		return c.Action == op.Update && s.covers(c.Before.Ref) && differ(c.Before, c.After)
	})
}

func modeSwitches(s scope) []eks.Resource {
	return settings(s, func(before, after *cluster.State) bool { return before.Mode != after.Mode })
}

func upgrades(s scope) []eks.Resource {
	return settings(s, func(before, after *cluster.State) bool { return before.Version != after.Version })
}

func updates(s scope) []eks.Resource {
	isNoTag := func(attribute string) bool { return attribute != "tags" && attribute != "tags_all" }
	return append(members[cluster.IdentityProvider](s),
		settings(s, func(_, after *cluster.State) bool { return slices.ContainsFunc(after.Changed, isNoTag) })...)
}

func grants(s scope) []eks.Resource {
	return slices.Concat(members[access.Entry](s), members[access.Association](s), members[access.Writer](s),
		modeSwitches(s))
}

// bindableGrants leaves out access policies, and the entries that have nothing else. A binding cannot change what those
// give or take away.
func bindableGrants(s scope) []eks.Resource {
	isBindable := func(entry *access.Entry) bool {
		// The username that EKS makes up is an ARN.
		return entry != nil && (len(entry.Groups) > 0 || entry.GroupsUnknown ||
			entry.Username != "" && !strings.HasPrefix(entry.Username, "arn:"))
	}
	entries := members(s, func(c fact.Change[access.Entry]) bool { return isBindable(c.Before) || isBindable(c.After) })
	return slices.Concat(entries, members[access.Writer](s), modeSwitches(s))
}

func roleUses(s scope) []eks.Resource {
	return append(members[access.Use](s), members[compute.Profile](s)...)
}

func nodeGroups(s scope) []eks.Resource { return members[compute.Group](s) }

func rolls(s scope) (groups []eks.Resource) {
	for _, row := range fact.All[impact.Row](s.plan) {
		if row.Drains() && s.covers(row.In) {
			groups = append(groups, eks.Resource{Plan: row.Plan, Address: row.Address})
		}
	}
	return groups
}

func addons(s scope) []eks.Resource { return members[compute.Addon](s) }

func addonSettings(s scope) (resources []eks.Resource) {
	for _, settings := range fact.All[compute.Settings](s.plan) {
		if s.covers(settings.Cluster) {
			resources = append(resources, settings.Resource)
		}
	}
	return resources
}

func objects(s scope) []eks.Resource { return members[rbac.Object](s) }

// removedObjects covers the namespaces that go, which an association or a Fargate profile may still name.
func removedObjects(s scope) []eks.Resource {
	return members(s, func(c fact.Change[rbac.Object]) bool { return c.Action.Removes() })
}

func workloads(s scope) []eks.Resource {
	// One that is there today may have been given a role outside Terraform.
	mayHaveRole := func(c fact.Change[workload.Account]) bool { return c.Before != nil || c.After.Role != "" }
	isOwnProvider := func(c fact.Change[workload.Audiences]) bool {
		return s.cluster.Name == "" || cmp.Or(c.Before, c.After).Host == s.issuer
	}
	return slices.Concat(members(s, mayHaveRole), members[workload.Association](s),
		fact.Altered(s.plan, isOwnProvider))
}

// paths finds the changes to a network, and to where the cluster and its nodes are in it.
func paths(s scope) []eks.Resource {
	return slices.Concat(network.Altered(s.plan),
		settings(s, func(_, after *cluster.State) bool { return slices.Contains(after.Changed, "vpc_config") }),
		members(s, func(c fact.Change[compute.Group]) bool {
			return c.Action != op.Update || !slices.Equal(c.Before.Subnets.List, c.After.Subnets.List) ||
				!slices.Equal(c.Before.SecurityGroups.List, c.After.SecurityGroups.List)
		}))
}

// principals finds the roles and users that go, or trust others. Those of any account may have a grant.
func principals(s scope) []eks.Resource { return fact.Altered(s.plan, isLostOrRetrusted) }

func isLostOrRetrusted(c fact.Change[iam.Principal]) bool {
	return c.Vanished || c.Action.Removes() || c.Action == op.Update &&
		(c.Before.ARN != c.After.ARN || c.Before.TrustPolicy.Outline() != c.After.TrustPolicy.Outline())
}

// grantees is principals for those that the account was seen to name.
func grantees(s scope) []eks.Resource {
	return fact.Altered(s.plan, isLostOrRetrusted, func(c fact.Change[iam.Principal]) bool {
		identity := iamarn.Identity(cmp.Or(c.Before, c.After).ARN)
		isIt := func(arn string) bool { return iamarn.Identity(arn) == identity }
		return slices.ContainsFunc(principalsIn(s.account), isIt)
	})
}

// rolesOfServiceAccounts is principals for the roles that trust the cluster's issuer today.
func rolesOfServiceAccounts(s scope) []eks.Resource {
	isIssuer := func(party string) bool { return strings.HasSuffix(party, ":oidc-provider/"+s.issuer) }
	return fact.Altered(s.plan, isLostOrRetrusted, func(c fact.Change[iam.Principal]) bool {
		return c.Before != nil && slices.ContainsFunc(c.Before.Trusts, isIssuer)
	})
}

// detachments finds what takes a managed policy from a role.
func detachments(s scope) []eks.Resource {
	isKept := func(c fact.Change[iam.Principal]) func(string) bool {
		return func(policy string) bool { return slices.Contains(c.After.Policies, policy) }
	}
	return slices.Concat(
		fact.Altered(s.plan, func(c fact.Change[iam.Attachment]) bool { return c.Before != nil }),
		fact.Altered(s.plan, func(c fact.Change[iam.Principal]) bool {
			return c.Action == op.Update && c.After.SetsPolicies &&
				len(slices.DeleteFunc(slices.Clone(c.Before.Policies), isKept(c))) > 0
		}))
}
