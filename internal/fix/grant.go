package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/reserved"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// The resource types of a grant.
const (
	EntryType       = "aws_eks_access_entry"
	AssociationType = "aws_eks_access_policy_association"
)

// Grant is an access entry with its policies, or further policies for an entry that is there.
type Grant struct {
	// Label names the new entry. It is empty if only policies are written.
	Label string `json:"label"`
	// Entry is the address, within the module, of the entry that is there. Without one, Cluster and Principal are used.
	Entry string `json:"entry"`
	// Cluster and Principal are values: a reference, or a literal.
	Cluster   any `json:"cluster"`
	Principal any `json:"principal"`
	eks.Rights
	// Policies hides that of the rights.
	Policies []Policy `json:"policies"`
	// Provider and Region are set where the cluster's own block sets them.
	Provider  string `json:"provider"`
	Region    string `json:"region"`
	DependsOn string `json:"depends_on"`
	// ImportID is set for an entry that the cluster has already.
	ImportID string `json:"import_id"`
}

// Policy is one association.
type Policy struct {
	eks.AccessPolicy
	Label    string `json:"label"`
	ImportID string `json:"import_id"`
}

// ShortName is the policy's name without what all of them share: ClusterAdmin.
func (p Policy) ShortName() string {
	return strings.TrimSuffix(strings.TrimPrefix(p.Name, "AmazonEKS"), "Policy")
}

// ScopeArguments returns the arguments of its access_scope.
func (p Policy) ScopeArguments() Body {
	scope := Body{{"type", p.Scope}}
	if len(p.Namespaces) > 0 {
		scope = append(scope, [2]any{"namespaces", p.Namespaces})
	}
	return scope
}

// EntryArguments returns what an entry needs besides its cluster and principal. What EKS would refuse is left out.
func (g Grant) EntryArguments() Body {
	if cmp.Or(g.Type, eks.StandardEntry) != eks.StandardEntry {
		return Body{{"type", g.Type}}
	}
	var arguments Body
	if g.Username != "" && reserved.UsernameFault(g.Username) == "" {
		arguments = append(arguments, [2]any{"user_name", g.Username})
	}
	if groups := reserved.AllowedGroups(g.Groups); len(groups) > 0 {
		arguments = append(arguments, [2]any{"kubernetes_groups", groups})
	}
	return arguments
}

func (g Grant) blocks() []block {
	var blocks []block
	add := func(resourceType, label, importID string, arguments Body) {
		var body Body
		if g.Provider != "" {
			body = append(body, [2]any{"provider", Ref(g.Provider)})
		}
		if g.Region != "" {
			body = append(body, [2]any{"region", g.Region})
		}
		body = slices.Concat(body, Body{{"cluster_name", g.Cluster}, {"principal_arn", g.Principal}}, arguments)
		if g.DependsOn != "" {
			body = append(body, [2]any{"depends_on", []any{Ref(g.DependsOn)}})
		}
		blocks = append(blocks, block{[]string{"resource", resourceType, label}, body})
		if importID != "" {
			id := strings.TrimSuffix(importID+"@"+g.Region, "@")
			blocks = append(blocks, importBlock(addr.Join(resourceType, label), id))
		}
	}
	if g.Label != "" {
		add(EntryType, g.Label, g.ImportID, g.EntryArguments())
		g.Entry, g.DependsOn = addr.Join(EntryType, g.Label), ""
	}
	if g.Entry != "" {
		g.Cluster, g.Principal = Ref(g.Entry+".cluster_name"), Ref(g.Entry+".principal_arn")
	}
	for _, p := range g.Policies {
		arguments := Body{{"policy_arn", p.ARN}, {"access_scope", Nested(p.ScopeArguments())}}
		add(AssociationType, p.Label, p.ImportID, arguments)
	}
	return blocks
}
