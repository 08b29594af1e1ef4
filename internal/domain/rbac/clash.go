package rbac

import (
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/provider"
	"github.com/eksgate/eksgate/internal/planparse"
)

// awsAuth has rules of its own.
var awsAuth = key{kind: "ConfigMap", namespace: "kube-system", name: "aws-auth"}

// readClashes finds the objects that are created while one of their name may still be there.
func readClashes(rd *domain.Reader, resources []*planparse.Resource) {
	comingOrGoing := slices.DeleteFunc(slices.Clone(resources), func(r *planparse.Resource) bool {
		takesOver := r.Type == "kubectl_manifest" && !r.Action.Removes()
		return takesOver || !r.Action.Adds() && !r.Action.Removes()
	})
	named := cluster.Named{Name: func(s domain.Side) (scope, name string) {
		o, patches := readObject(s)
		if o == nil || patches || o.key == awsAuth || o.key.name == unknown || o.key.namespace == unknown {
			return "", ""
		}
		return provider.Of(rd, s.Resource).Address + " " + o.key.kind + " " + o.key.namespace, o.key.name
	}}
	for _, clash := range named.Clashes(rd, comingOrGoing) {
		old, _ := readObject(clash.Holder)
		clash.Kind = old.key.kind
		cluster.RecordClash(rd, clash.NameClash, provider.Of(rd, clash.Holder.Resource).Reaches)
	}
}
