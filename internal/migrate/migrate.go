// Package migrate writes the Terraform that moves clusters from aws-auth to access entries. It changes nothing.
package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/reserved"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Migration is what one cluster needs.
type Migration struct {
	Cluster eks.Cluster
	// Plan is the one in whose root module the code belongs.
	Plan   string
	grants []grant
	// pending is true when someone is covered only by what the plan has yet to apply.
	pending bool
	// Obstacles lists what cannot become an entry, each with the way forward. Skipped lists what needs none.
	Obstacles, Skipped []string
}

// grant is the code to write for one principal.
type grant struct {
	principal eks.Principal
	// entry is nil when the configuration has the entry already.
	entry    *eks.Rights
	policies []policy
	// exists is true when the entry is in the cluster, and has to be imported.
	exists  bool
	remarks []string
}

type policy struct {
	eks.AccessPolicy
	exists bool
}

// Of works out what a cluster needs, from who has access before its plan.
func Of(cluster eks.Cluster) *Migration {
	m := &Migration{Cluster: cluster, Plan: cluster.Plan}
	if i := slices.IndexFunc(cluster.AWSAuth, func(w eks.Writer) bool { return w.Plan != "" }); cluster.Address == "" &&
		i >= 0 {
		m.Plan = cluster.AWSAuth[i].Plan
	}
	if m.isDone() {
		return m
	}
	m.checkConfigMap()
	for _, principal := range cluster.Principals {
		m.add(principal)
	}
	return m
}

// isDone reports whether aws-auth has no say in the cluster, or the cluster no future.
func (m *Migration) isDone() bool {
	return !m.Cluster.Before.Exists || !m.Cluster.After.Exists || m.Cluster.Before.Mode == eks.APIMode
}

func (m *Migration) checkConfigMap() {
	seen := m.Cluster.Live.AWSAuth
	for _, writer := range m.Cluster.AWSAuth {
		seen = seen || writer.Before.Exists
		for _, unreadable := range writer.Before.Errors {
			m.obstruct(unreadable.Key, "it "+unreadable.Problem+
				", so its rows do not work today. Mend it, or give its principals entries yourself")
		}
		for _, row := range writer.Before.Rows {
			switch {
			case row.Key == eks.MapAccounts:
				m.obstruct("account "+row.ARN+" in mapAccounts",
					"an entry names one principal. Add one for each role or user of that account that needs in, then "+
						"drop the row")
			case row.Kind != iamarn.Role && row.Kind != iamarn.User && row.Kind != iamarn.Root:
				m.skip(cmp.Or(row.ARN, "a row of "+row.Key), "it names no role or user, and admits nobody today")
			}
		}
	}
	if !seen {
		m.obstruct("aws-auth", "its rows are in none of these plans. Add the plan that holds it, or run with --live")
	}
}

func (m *Migration) obstruct(subject, reason string) {
	if line := subject + ": " + reason; !slices.Contains(m.Obstacles, line) {
		m.Obstacles = append(m.Obstacles, line)
	}
}

func (m *Migration) skip(subject, reason string) {
	if line := subject + ": " + reason; !slices.Contains(m.Skipped, line) {
		m.Skipped = append(m.Skipped, line)
	}
}

func grantOf(p eks.Principal, kind eks.Route) eks.Grant {
	if i := slices.IndexFunc(p.Grants, func(g eks.Grant) bool { return g.Kind == kind }); i >= 0 {
		return p.Grants[i]
	}
	return eks.Grant{Before: eks.GrantState{Status: eks.Absent}, After: eks.GrantState{Status: eks.Absent}}
}

func (m *Migration) add(p eks.Principal) {
	row, entry := grantOf(p, eks.ViaAWSAuth), grantOf(p, eks.ViaEntry)
	managed := slices.ContainsFunc(p.Uses, func(use eks.Use) bool {
		return use.After && (use.Kind == eks.UseNodeGroup || use.Kind == eks.UseFargate)
	})
	getsRow := row.After.Status == eks.Active || row.After.Status == eks.Ignored
	mayHaveEntry := m.Cluster.Before.Mode == eks.ConfigMapMode || entry.After.Status != eks.Absent ||
		!m.Cluster.Live.Entries
	switch status := row.Before.Status; {
	case status == eks.Absent && getsRow && entry.After.Status == eks.Absent && !managed:
		m.obstruct(p.Name, "the plan adds its row. Apply that first, then run this again")
	case status == eks.Absent && mayBeCreator(p, entry):
		m.adopt(p, entry)
	case status == eks.Absent || status == eks.UnknownStatus:
	case status == eks.Ignored:
		m.skip(p.Name, "its row has a path, and admits nobody today")
	case !p.Before.Exists || !p.After.Exists:
		m.skip(p.Name, "it does not exist, or the plan deletes it")
	case entry.After.Status == eks.Stale:
		m.obstruct(p.Name, "its access entry is stale. Delete that entry and create it again, then run this again")
	case managed && m.Cluster.Before.Mode == eks.ConfigMapMode && len(ownGroups(row.Before.Rights)) > 0:
		m.obstruct(p.Name,
			"EKS will make its entry, with a node's rights alone. Move the rights of its other groups to another "+
				"role, and take them out of the row")
	case managed && mayHaveEntry:
		m.skip(p.Name, "EKS keeps the entry of a managed node group or Fargate profile itself")
	case entry.After.Status == eks.Absent:
		m.addEntry(p, row.Before.Rights)
	default:
		m.complete(p, row.Before.Rights, entry)
	}
}

// mayBeCreator reports whether an entry is an admin's that only the live cluster has. EKS does not say who created it.
func mayBeCreator(p eks.Principal, entry eks.Grant) bool {
	isUnmanaged := entry.Address == "" && entry.Origin == eks.FromLive
	return isUnmanaged && entry.After.Status == eks.Active && entry.After.Level == eks.Admin && len(p.Uses) == 0 &&
		!isServiceLinked(p)
}

func isServiceLinked(p eks.Principal) bool {
	return strings.HasPrefix(p.Name, "role/aws-service-role/") || strings.HasPrefix(p.Name, "role/AWSServiceRoleFor")
}

// adopt imports an entry with its policies.
func (m *Migration) adopt(p eks.Principal, entry eks.Grant) {
	g := grant{
		principal: p, exists: true, entry: &eks.Rights{Type: entry.After.Type, Groups: entry.After.Groups},
		remarks: []string{
			"No plan holds this admin's entry, as when EKS made it for the cluster's creator. Leave it out if " +
				"another state does.",
		},
	}
	for _, association := range p.Associations {
		if association.Address == "" {
			g.policies = append(g.policies, policy{association.Policy, true})
		}
	}
	m.grants = append(m.grants, g)
}

func (m *Migration) addEntry(p eks.Principal, row eks.Rights) {
	if reason := m.refusal(p, row); reason != "" {
		m.obstruct(p.Name, reason)
		return
	}
	g := grant{principal: p, entry: &eks.Rights{Type: row.Type}}
	if row.Level != eks.Node {
		g.entry.Groups, g.entry.Username = ownGroups(row), row.Username
	}
	if reserved.UsernameFault(g.entry.Username) != "" {
		g.entry.Username = ""
		g.remarks = append(g.remarks,
			fmt.Sprintf("Its username %s is left to EKS, which wants a colon before the session's name.", row.Username))
	}
	if row.Level == eks.Admin {
		g.policies = []policy{{AccessPolicy: m.clusterAdmin()}}
	}
	if held := grantOf(p, eks.ViaAWSAuth); held.Action == op.Update && held.After.Status == eks.Absent {
		g.remarks = append(g.remarks, "The plan drops its row. Leave this out if it is meant to lose its access.")
	}
	if p.Runner && m.Cluster.Before.HiddenAdmin {
		g.remarks = append(g.remarks,
			"If it created the cluster, EKS makes its entry. Run with --live, once the mode allows entries, to "+
				"import that.")
	}
	m.grants = append(m.grants, g)
}

// complete adds what an entry lacks of the row's rights, and adopts it if only the live cluster has it.
func (m *Migration) complete(p eks.Principal, row eks.Rights, entry eks.Grant) {
	has, g := entry.After.Rights, grant{principal: p, exists: entry.Address == "" && entry.Origin == eks.FromLive}
	lacking := slices.DeleteFunc(ownGroups(row), func(group string) bool {
		return has.Level == eks.Admin || row.Level == eks.Admin || slices.Contains(has.Groups, group)
	})
	lacksWindows := row.Type == "EC2_WINDOWS" && has.Type != row.Type
	switch {
	case has.Level == eks.UnknownLevel:
		m.obstruct(p.Name, "the rights of its entry are not known. Apply the plan first, or mend the live read")
		return
	case (row.Level == eks.Node) != (has.Level == eks.Node) || lacksWindows:
		m.obstruct(p.Name, fmt.Sprintf("its entry is of type %s, and its row amounts to %s. Change the entry's type",
			has.Type, row.Type))
		return
	case has.Level != eks.Admin && m.refusal(p, row) != "":
		m.obstruct(p.Name, m.refusal(p, row))
		return
	case has.Level != eks.Admin && has.Username != row.Username && m.binds(row.Username):
		m.obstruct(p.Name, fmt.Sprintf("a binding names the user %s, and %s has another name. Set its user_name",
			row.Username, cmp.Or(entry.Address, "its entry")))
		return
	case len(lacking) > 0 && !g.exists:
		m.obstruct(p.Name, fmt.Sprintf(
			"a principal has only one entry, and %s lacks groups of its row. Add to its kubernetes_groups: %s",
			cmp.Or(entry.Address, "the one that it has"), strings.Join(lacking, ", ")))
		return
	}
	if g.exists {
		g.entry = &eks.Rights{Type: has.Type}
		if has.Level != eks.Node {
			g.entry.Groups = slices.Concat(has.Groups, lacking)
		}
		for _, association := range p.Associations {
			isWidened := row.Level == eks.Admin && has.Level != eks.Admin &&
				association.Policy.ARN == m.clusterAdmin().ARN
			if association.Address == "" && !isWidened {
				g.policies = append(g.policies, policy{association.Policy, true})
			}
		}
	}
	if row.Level == eks.Admin && has.Level != eks.Admin {
		if i := slices.IndexFunc(p.Associations, func(a eks.Association) bool {
			return a.After && a.Address != "" && a.Policy.ARN == m.clusterAdmin().ARN
		}); i >= 0 {
			m.obstruct(p.Name, "its row makes it an admin, and "+p.Associations[i].Address+
				" only within namespaces. Give that the scope cluster")
			return
		}
		g.policies = append(g.policies, policy{AccessPolicy: m.clusterAdmin()})
		g.remarks = append(g.remarks,
			"Its entry is weaker than its row, which makes it an admin. Leave the admin policy out if that is meant.")
	}
	if g.entry == nil && len(g.policies) == 0 {
		m.pending = m.pending || entry.Before.Status != eks.Active || entry.Before.Level != has.Level
		m.skip(p.Name, "it has an equal entry, or the plan adds one")
		return
	}
	m.grants = append(m.grants, g)
}

func (m *Migration) binds(username string) bool {
	return slices.ContainsFunc(m.Cluster.Bindings, func(b eks.Binding) bool {
		return b.After && slices.Contains(b.Users, username)
	})
}

func (m *Migration) clusterAdmin() eks.AccessPolicy {
	partition := strings.Split(m.Cluster.ID, ":")[1]
	return access.NewAccessPolicy("arn:"+partition+":eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy",
		"cluster", nil)
}

// convertedGroups are those that an entry gives in another way: by its policy, its type, or to everyone.
func convertedGroups(row eks.Rights) []string {
	if row.Level == eks.Node {
		return []string{
			"system:authenticated", "system:bootstrappers", "system:nodes", "system:node-proxier",
			"eks:kube-proxy-windows",
		}
	}
	return []string{"system:authenticated", "system:masters"}
}

func ownGroups(row eks.Rights) []string {
	return slices.DeleteFunc(slices.Clone(row.Groups), func(group string) bool {
		return slices.Contains(convertedGroups(row), group)
	})
}

// refusal says why no entry can give a principal the rights of its row, or returns "".
func (m *Migration) refusal(p eks.Principal, row eks.Rights) string {
	groups := ownGroups(row)
	refused := slices.IndexFunc(groups, reserved.Group)
	isForeign := m.Cluster.Account != "" && p.Account != m.Cluster.Account
	unfitForNodes := p.Kind != iamarn.Role || isForeign
	switch {
	case p.Sensitive || row.Sensitive:
		return "its row is sensitive, and is not printed. Write its entry yourself, from the same variable"
	case isServiceLinked(p):
		return "a service-linked role cannot be given an entry. Check that its service makes one, then drop the row"
	case strings.HasPrefix(p.Name, "role/AWSReservedSSO_"):
		return "an entry needs the path of an SSO role, which aws-auth omits. Run with --live, or look it up with " +
			"the aws_iam_roles data source"
	case refused >= 0:
		return "an entry cannot have the group " + groups[refused] +
			". Bind a group of your own to the same role, and put that in the row"
	case row.Level == eks.Node && len(groups) > 0:
		return "an entry for nodes takes no groups. Move the rights of " + strings.Join(groups, ", ") +
			" to another role, and take that out of the row"
	case row.Level == eks.Node && unfitForNodes:
		return "an entry for nodes takes only a role of the cluster's own account. Run the nodes as one"
	case row.Level != eks.Node && reserved.Prefix(row.Username) != "":
		return "an entry cannot have the reserved username " + row.Username +
			". Change it in the row, and in any binding that names it"
	}
	return ""
}

// held returns the resources that still hold aws-auth after the plan.
func (m *Migration) held() []eks.Writer {
	return slices.DeleteFunc(slices.Clone(m.Cluster.AWSAuth), func(w eks.Writer) bool {
		return w.Address == "" || w.Writes == eks.WritesScript || w.Action == op.Forget
	})
}

// Empty reports whether there is no code to write.
func (m *Migration) Empty() bool { return len(m.grants) == 0 }
