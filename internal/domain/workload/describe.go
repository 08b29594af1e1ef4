package workload

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/join"
)

// key tells workloads apart, also where their names are unknown.
type key struct {
	Subject
	owner string
}

func describeAll(run *domain.Run) {
	directory := iam.DirectoryOf(run)
	audiences := join.HistoriesOf(domain.Everywhere[Audiences](run), func(a *Audiences) iam.Issuer { return a.Issuer })
	for _, c := range cluster.All(run) {
		members := cluster.Members[Account](c)
		accounts := join.HistoriesOf(members, func(a *Account) key { return key{a.Subject, a.owner} })
		associations := join.HistoriesOf(cluster.Members[Association](c), func(a *Association) key { return key{Subject: a.Subject} })
		daemons := join.HistoriesOf(cluster.Members[daemon](c), func(d *daemon) Subject { return d.Subject })
		either := side{cluster: c.Described, iam: directory, audiences: audiences, daemons: daemons}
		before, after := either.on(false), either.on(true)
		successors := successorsOf(members)
		for _, k := range sortedKeys(accounts, associations) {
			w := describe(k, accounts[k], associations[k], before, after)
			if w.Before.State == eks.NoChain && w.After.State == eks.NoChain {
				continue
			}
			w.Successor = successors[k.Subject]
			w.Protected = run.ProtectedWorkload != nil && run.ProtectedWorkload(k.Namespace+"/"+k.ServiceAccount, c.Described.Name, c.Described.ARN)
			c.Described.Workloads, run.Model.Workloads = append(c.Described.Workloads, w), append(run.Model.Workloads, row(c.Described, w, directory))
		}
		c.Described.WorkloadRoles, c.Described.NodeRoleUsers = roles(c.Described, directory), nodeRoleUsers(c)
	}
}

// successorsOf gives the new name of each service account that its resource renames.
func successorsOf(changes []join.Change[Account]) map[Subject]string {
	successors := map[Subject]string{}
	for _, change := range changes {
		if old, now := change.Before, change.After; old != nil && now != nil && old.Subject != now.Subject && now.owner == "" {
			successors[old.Subject] = now.Namespace + "/" + now.ServiceAccount
		}
	}
	return successors
}

func sortedKeys(accounts join.Histories[key, Account], associations join.Histories[key, Association]) []key {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(accounts)), maps.Keys(associations))
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.ServiceAccount, b.ServiceAccount), strings.Compare(a.owner, b.owner))
	})
	return slices.Compact(keys)
}

func describe(k key, account *join.History[Account], association *join.History[Association], before, after side) eks.Workload {
	w := eks.Workload{Namespace: k.Namespace, ServiceAccount: k.ServiceAccount, Account: account.Holding(), Association: association.Holding()}
	w.Before = before.identity(annotation(account, false), association.Before())
	w.After = after.identity(annotation(account, true), association.After())
	removal := account.Find(func(c join.Change[Account]) bool { return c.Before != nil && c.After == nil && !c.Before.annotatesOnly })
	isGone := removal != nil && account.Addition() == nil
	if w.Leaves = isGone || !after.cluster.After.Exists; w.Leaves && association.After() == nil {
		var leftBehind *Account
		if isGone && removal.Before.preserved && after.cluster.After.Exists {
			leftBehind = removal.Before
		}
		w.After = after.identity(leftBehind, nil)
	}
	if added := association.Addition(); added != nil {
		isTwin := func(c join.Change[Association]) bool {
			return c.Address != added.Address && c.After != nil && association.Removal() == nil
		}
		if twin := association.Find(isTwin); twin != nil && k.ServiceAccount != unknown {
			w.After.State, w.After.Link, w.After.Culprit = eks.Broken, eks.AssociationLink, added.Resource
			w.After.Obstacle = "it has an association already, and EKS refuses a second"
		}
	}
	return w
}

// annotation returns the account as its resources leave it. A live read counts only for what no plan changes.
func annotation(h *join.History[Account], isAfter bool) *Account {
	if h == nil {
		return nil
	}
	isChanged := h.Find(func(c join.Change[Account]) bool { return c.Action != eks.None && join.ValueOr(c.Before).Role != "" }) != nil
	var found *Account
	for _, change := range h.Changes {
		account := change.Before
		if isAfter {
			account = change.After
		}
		if isStale := isAfter && isChanged && join.IsLive(change); account == nil || isStale {
			continue
		}
		if found == nil || !found.namesRole() {
			found = account
		}
	}
	return found
}

func row(c *eks.Cluster, w eks.Workload, directory *iam.Directory) eks.WorkloadRow {
	outcome := func(identity eks.Identity) string {
		switch {
		case identity.State == eks.UnknownChain:
			return unknown
		case identity.State != eks.Works:
			return "none"
		case strings.Contains(identity.Role, "(new"):
			return directory.Principals[identity.Role].Holding().Address
		}
		return identity.Role
	}
	return eks.WorkloadRow{
		Cluster: c.Name, ClusterARN: c.ARN, Namespace: w.Namespace, ServiceAccount: w.ServiceAccount, Obstacle: w.After.Obstacle,
		Before: outcome(w.Before), After: outcome(w.After), BeforeVia: w.Before.Via, AfterVia: w.After.Via,
	}
}

// roles also lists a recreated role that trusts the cluster's issuer, whose pods may be out of sight.
func roles(c *eks.Cluster, directory *iam.Directory) []eks.WorkloadRole {
	named := map[string]bool{}
	for _, arn := range directory.TrustedBy(cluster.OwnIssuer(*c), (*join.History[iam.Principal]).Before) {
		named[directory.RecreatedAs(arn)] = true
	}
	for _, w := range c.Workloads {
		named[w.Before.Role], named[w.After.Role] = true, true
	}
	delete(named, "")
	var described []eks.WorkloadRole
	for _, arn := range slices.Sorted(maps.Keys(named)) {
		held := directory.Principals[arn]
		role := eks.WorkloadRole{
			ARN: arn, Name: iamarn.Short(arn), Holding: held.Holding(), Predecessor: directory.RecreatedFrom(arn),
			Successor: directory.Successors[arn], FixedName: held == nil || join.ValueOr(cmp.Or(held.Before(), held.After())).FixedName,
		}
		if role.Recreated = role.Predecessor != ""; role.Recreated {
			role.LostPolicies = directory.LostPolicies(arn)
		}
		described = append(described, role)
	}
	return described
}

func nodeRoleUsers(c *cluster.Joined) []eks.NodeRoleUser {
	var users []eks.NodeRoleUser
	for _, change := range cluster.Members[caller](c) {
		hasIdentity := func(w eks.Workload) bool {
			return w.After.State != eks.NoChain && slices.ContainsFunc(change.After.Accounts, func(account Subject) bool {
				mayBeNamed := account.ServiceAccount == w.ServiceAccount || account.ServiceAccount == unknown
				return mayBeNamed && account.Namespace == w.Namespace && mayBelongTo(w, change.Resource)
			})
		}
		if change.After != nil && !slices.ContainsFunc(c.Described.Workloads, hasIdentity) {
			users = append(users, eks.NodeRoleUser{Name: change.After.Name, Resource: change.Resource})
		}
	}
	return users
}

// mayBelongTo is false for a service account that another release or add-on makes.
func mayBelongTo(w eks.Workload, owner eks.Resource) bool {
	isPackaged := strings.Contains(w.Account.Address, "helm_release.") || strings.Contains(w.Account.Address, "aws_eks_addon.")
	return !isPackaged || w.Account.Address == owner.Address
}
