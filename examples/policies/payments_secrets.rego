# METADATA
# title: Nobody new reads secrets in payments
# description: Whoever could not read the secrets of the namespace payments before the plan may not after it.
package eksgate.rules.payments_secrets

deny contains $"{row.principal} could newly read secrets in payments on {row.cluster}" if {
	some row in input.eks.access
	reads(row.rights_after)
	not reads(row.rights_before)
}

reads(rights) if {
	"read-secrets" in {can | some r in rights; glob.match(r.namespaces, null, "payments"); some can in r.can}
}
