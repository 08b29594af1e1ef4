package rbac

import (
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// awsAuth has rules of its own.
var awsAuth = key{kind: "ConfigMap", namespace: "kube-system", name: "aws-auth"}

// readClashes finds the objects that are created while one of their name may still be there.
func readClashes(rd *reading.Reader, resources []*planparse.Resource) {
	named := cluster.Named{Name: func(s reading.Side) (scope, name string) {
		if s.Type == "kubectl_manifest" && s.Action == op.Create {
			return "", "" // it takes over an object that is there
		}
		o, patches := readObject(s)
		if o == nil || patches || o.key == awsAuth || o.key.name == unknown || o.key.namespace == unknown {
			return "", ""
		}
		return provider.Of(rd, s.Resource).Address + " " + o.key.kind + " " + o.key.namespace, o.key.name
	}}
	for _, clash := range named.Clashes(rd, resources) {
		old, _ := readObject(clash.Holder)
		clash.Kind = old.key.kind
		cluster.RecordClash(rd, clash.NameClash, provider.Of(rd, clash.Holder.Resource).Reaches)
	}
}
