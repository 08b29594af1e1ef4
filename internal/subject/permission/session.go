package permission

import (
	"maps"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Session is a role as something runs with it, on one side of the apply.
type Session struct {
	iam.Permissions
	// tags holds the condition keys that Pod Identity gives it.
	tags map[string]string
}

// SessionOf returns the session of a workload's pods.
func SessionOf(directory *iam.Directory, c eks.Core, w eks.Workload, isAfter bool) Session {
	identity := identityOf(w, isAfter)
	s := Session{Permissions: directory.Permissions(identity.Role, isAfter), tags: map[string]string{}}
	if identity.SessionPolicy != "" {
		tie := eks.IAMPolicy{Holding: w.Association}
		s.Limits = append(s.Limits,
			directory.Document(eks.SessionPolicy, tie, "policy", val.String(identity.SessionPolicy)))
	}
	for tag, value := range map[string]string{
		"kubernetes-namespace": w.Namespace, "kubernetes-service-account": w.ServiceAccount,
		"eks-cluster-name": c.Name, "eks-cluster-arn": c.ARN,
	} {
		if identity.Tagged && value != "" && value != "unknown" {
			s.tags["aws:PrincipalTag/"+tag] = value
		}
	}
	return s
}

func identityOf(w eks.Workload, isAfter bool) eks.Identity {
	if isAfter {
		return w.After
	}
	return w.Before
}

// Ask says whether the session may make a request. The guard may be nil.
func (s Session) Ask(request authz.Request, guard *iam.Document) iam.Answer {
	context := maps.Collect(maps.All(s.tags))
	maps.Copy(context, request.Context)
	request.Context = context
	return s.Permissions.Ask(request, guard)
}
