package migrate

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// resources writes each grant as resources of the root module.
func (w writer) resources() {
	for _, g := range w.grants {
		cluster := w.referenceTo(w.Cluster.Resource)
		if cluster == nil {
			cluster = text(w.Cluster.Name)
		}
		principal, caution := w.principal(g.principal, true)
		w.AppendNewline()
		w.AppendUnstructuredTokens(comments(g.remarks...))
		name, entry, waitsFor := w.label(w.Cluster.Name, strings.TrimPrefix(iamarn.Parse(g.principal.ARN).Name, w.Cluster.Name+"-")), "", ""
		if g.entry != nil {
			w.AppendUnstructuredTokens(comments(caution...))
			entry = addr.Join(entryType, name)
			set(w.resource(entryType, name, cluster, principal), entryArguments(g.entry))
			w.importIf(g.exists, entry, w.entryID(g))
		} else if held := grantOf(g.principal, eks.ViaEntry); held.Plan == w.Plan && held.Module == "" {
			entry = held.Address
		} else if calls, _ := addr.CutModule(held.Module); held.Plan == w.Plan && len(calls) > 0 {
			waitsFor = "module." + calls[0].Name
		}
		if reference(entry) != nil {
			cluster, principal = reference(entry+".cluster_name"), reference(entry+".principal_arn")
		}
		for i, p := range g.policies {
			if g.entry != nil || i > 0 {
				w.AppendNewline()
			}
			label := w.label(name, shortName(p))
			body := w.resource(associationType, label, cluster, principal)
			body.SetAttributeRaw("policy_arn", text(p.ARN))
			body.AppendNewline()
			set(body.AppendNewBlock("access_scope", nil).Body(), scopeArguments(p))
			if target := reference(waitsFor); target != nil {
				body.AppendNewline()
				body.SetAttributeRaw("depends_on", hclwrite.TokensForTuple([]hclwrite.Tokens{target}))
			}
			w.importIf(p.exists, addr.Join(associationType, label), w.associationID(g, p))
		}
	}
}

func (w writer) resource(resourceType, label string, cluster, principal hclwrite.Tokens) *hclwrite.Body {
	body := w.AppendNewBlock("resource", []string{resourceType, label}).Body()
	if provider := reference(w.root.providers[w.Cluster.Address]); provider != nil {
		body.SetAttributeRaw("provider", provider)
	}
	if region := w.root.regions[w.Cluster.Address]; region != "" {
		body.SetAttributeRaw("region", text(region))
	}
	body.SetAttributeRaw("cluster_name", cluster)
	body.SetAttributeRaw("principal_arn", principal)
	return body
}

func (w writer) importIf(exists bool, address, id string) {
	if exists {
		w.AppendNewline()
		body := w.AppendNewBlock("import", nil).Body()
		body.SetAttributeRaw("to", reference(address))
		if region := w.root.regions[w.Cluster.Address]; region != "" {
			id += "@" + region
		}
		body.SetAttributeRaw("id", text(id))
	}
}

func set(body *hclwrite.Body, arguments []hclwrite.ObjectAttrTokens) {
	for _, argument := range arguments {
		body.SetAttributeRaw(string(argument.Name.Bytes()), argument.Value)
	}
}
