package migrate

import (
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// resources writes each grant as resources of the root module.
func (w writer) resources() error {
	for _, g := range w.grants {
		code := fix.Grant{Provider: w.root.providers[w.Cluster.Address], Region: w.root.regions[w.Cluster.Address]}
		var caution []string
		code.Cluster, _ = w.referenceTo(w.Cluster.Resource, w.Cluster.Name)
		code.Principal, caution = w.principal(g.principal, true)
		name := w.label(w.Cluster.Name, strings.TrimPrefix(iamarn.Parse(g.principal.ARN).Name, w.Cluster.Name+"-"))
		if g.entry != nil {
			code.Label, code.Rights, g.remarks = name, *g.entry, append(g.remarks, caution...)
		} else if held := grantOf(g.principal, eks.ViaEntry); held.Plan == w.Plan && held.Module == "" {
			code.Entry = held.Address
		} else if calls, _ := addr.CutModule(held.Module); held.Plan == w.Plan && len(calls) > 0 {
			code.DependsOn = "module." + calls[0].Name
		}
		if g.exists {
			code.ImportID = w.entryID(g)
		}
		for _, p := range g.policies {
			association := fix.Policy{AccessPolicy: p.AccessPolicy}
			association.Label = w.label(name, association.ShortName())
			if p.exists {
				association.ImportID = w.associationID(g, p)
			}
			code.Policies = append(code.Policies, association)
		}
		w.AppendNewline()
		w.AppendUnstructuredTokens(fix.Comments(g.remarks...))
		if err := fix.WriteBlocks(w.Body, fix.GiveAccess{Grant: code}); err != nil {
			return err
		}
	}
	return nil
}
