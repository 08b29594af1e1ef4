package migrate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// argument writes the grants as the access_entries argument of terraform-aws-modules/eks 20 and later.
func (w writer) argument() {
	module := cmp.Or(w.Cluster.Module, "module.eks")
	for _, p := range w.Cluster.Principals {
		if parts := addr.Split(grantOf(p, eks.ViaEntry).Address); len(parts) > 0 {
			w.labels[addr.Unkey(parts[len(parts)-1])] = true // the keys that the argument has already
		}
	}
	var entries []hclwrite.ObjectAttrTokens
	for _, g := range w.grants {
		key, held := w.label(iamarn.Parse(g.principal.ARN).Name), grantOf(g.principal, eks.ViaEntry)
		// A module's argument cannot read that module's outputs, and the root's names mean nothing further down.
		calls, _ := addr.CutModule(module)
		principal, remarks := w.principal(g.principal, len(calls) == 1 &&
			!strings.HasPrefix(g.principal.Address, module+"."))
		arguments := fix.Body{{"principal_arn", principal}}
		if g.entry != nil {
			arguments = append(arguments, fix.Grant{Rights: *g.entry}.EntryArguments()...)
		} else {
			remarks = []string{
				"Do not add this item: move its policy_associations to where " + cmp.Or(held.Address, "its entry") +
					" is declared.",
			}
		}
		if g.exists {
			remarks = append(remarks,
				fmt.Sprintf("Import %s.%s.this[%q] with the ID %s", module, fix.EntryType, key, w.entryID(g)))
		}
		var associations fix.Body
		for _, p := range g.policies {
			association := fix.Policy{AccessPolicy: p.AccessPolicy}
			associations = append(associations, [2]any{
				fix.Label(association.ShortName()),
				fix.Body{{"policy_arn", p.ARN}, {"access_scope", association.ScopeArguments()}},
			})
		}
		if len(associations) > 0 {
			arguments = append(arguments, [2]any{"policy_associations", associations})
		}
		entries = append(entries, hclwrite.ObjectAttrTokens{
			Name:  append(fix.Comments(append(g.remarks, remarks...)...), hclwrite.TokensForIdentifier(key)...),
			Value: fix.Tokens(arguments),
		})
	}
	w.AppendNewline()
	w.AppendUnstructuredTokens(fix.Comments("Put this in " + module + ", merged with the access_entries that it has."))
	w.SetAttributeRaw("access_entries", hclwrite.TokensForObject(entries))
}
