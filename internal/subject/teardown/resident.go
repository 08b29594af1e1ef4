package teardown

import (
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/provider"
)

// resident is any resource that is on a cluster today, be it EKS's, as an add-on is, or Kubernetes'.
type resident struct {
	fact.ClusterRef
	isKubernetes bool
}

func readResident(s reading.Side) *resident {
	switch {
	case s.IsAfter || s.IsData():
		return nil
	case provider.Manages(s.Resource):
		return &resident{provider.Of(s.Reader, s.Resource).Reaches, true}
	case strings.HasPrefix(s.Type, "aws_eks_") && s.Raw("cluster_name").Set():
		return &resident{ClusterRef: cluster.RefAt(s, "cluster_name")}
	}
	return nil
}
