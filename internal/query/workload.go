package query

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

var chainAnswers = map[eks.ChainState]string{
	eks.Works: "yes", eks.Broken: "no", eks.NoChain: "no", eks.UnknownChain: "unknown",
}

// explainWorkload takes the fix from the rules' findings, which know it best.
func explainWorkload(c eks.Cluster, w eks.Workload, findings []finding.Finding) Reply {
	name, fix := w.Namespace+"/"+w.ServiceAccount, ""
	if i := slices.IndexFunc(findings, func(f finding.Finding) bool {
		return f.Workload == name && f.ClusterARN == c.ID
	}); i >= 0 {
		fix = findings[i].Fix
	}
	return Reply{
		Cluster: c.Name, ClusterARN: c.ARN, Principal: cmp.Or(w.After.Role, w.Before.Role), Workload: name,
		Before: chainAnswers[w.Before.State], After: chainAnswers[w.After.State],
		Chain: bothSides(workloadChain(c, w, w.Before, ""), workloadChain(c, w, w.After, fix)),
	}
}

func workloadChain(c eks.Cluster, w eks.Workload, identity eks.Identity, fix string) []Link {
	if identity.State == eks.NoChain {
		return []Link{
			link(w.Account.Resource, "", "no annotation or Pod Identity association gives it a role").broken(fix),
		}
	}
	role := cmp.Or(iamarn.Short(identity.Role), "a role that is unknown until the apply")
	chain := []Link{link(w.Account.Resource, "", "its annotation names "+role+", for IRSA")}
	trust := "the role trusts this service account, through the cluster's OIDC provider"
	if identity.Via == eks.PodIdentity {
		chain = []Link{link(w.Association.Resource, "", "a Pod Identity association gives it "+role)}
		trust = "the role trusts Pod Identity"
	}
	if w.Presumed {
		chain[0].Text = "no plan holds it, but the trust policy of " +
			iamarn.Short(cmp.Or(w.Before.Role, identity.Role)) +
			" names it"
	}
	if identity.State == eks.Broken {
		attribute := map[eks.Link]string{eks.TrustLink: "assume_role_policy"}[identity.Link]
		return append(chain, link(identity.Culprit, attribute, identity.Obstacle).broken(fix))
	}
	if identity.Via == eks.PodIdentity {
		agent := "the Pod Identity agent runs"
		if identity.AgentInDoubt {
			agent = "it needs the Pod Identity agent, which is not in sight"
		}
		chain = append(chain, link(eks.Resource{}, "", agent))
	}
	i := slices.IndexFunc(c.WorkloadRoles, func(r eks.WorkloadRole) bool { return r.ARN == identity.Role })
	switch {
	case i < 0:
		return chain
	case len(c.WorkloadRoles[i].Resources) == 0:
		trust = "the role is not in sight, so its trust policy was not checked"
	case identity.State == eks.UnknownChain:
		trust = "whether the role trusts it is unknown"
	}
	return append(chain, link(c.WorkloadRoles[i].Resource, "assume_role_policy", trust))
}
