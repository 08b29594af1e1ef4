package live

import (
	"context"
	"fmt"
	"net/http"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/access"
)

const awsAuthPath = "/api/v1/namespaces/kube-system/configmaps/aws-auth"

func (s *surveyor) readAWSAuth(ctx context.Context, found *fact.Inventory) {
	configMap, err := s.getAWSAuth(ctx)
	s.survey.AWSAuth = err == nil
	recordUnread(found, s.ref, eks.LiveAWSAuth, "aws-auth", err)
	if configMap == nil {
		return
	}
	writer := access.Writer{
		ClusterRef: s.ref, Writes: eks.WritesObject, Method: "create", Sections: map[string]access.Section{},
	}
	for _, key := range access.AuthKeys {
		writer.Sections[key] = access.ParseSection(key, configMap.Data[key])
	}
	fact.Add(found, seen(writer))
}

// getAWSAuth returns nil, and no error, only when Kubernetes itself says that there is no such ConfigMap.
func (s *surveyor) getAWSAuth(ctx context.Context) (*kubernetesAnswer, error) {
	answer, err := s.get(ctx, awsAuthPath)
	if err != nil {
		return nil, err
	}
	switch isConfigMap := answer.Kind == "ConfigMap" || answer.Data != nil; {
	case answer.status == http.StatusOK && isConfigMap:
		return answer, nil
	case answer.status == http.StatusNotFound && answer.Reason == "NotFound":
		return nil, nil
	case answer.status == http.StatusForbidden:
		return nil, fmt.Errorf("RBAC does not let %s get the ConfigMap (403). Bind it to a Role that does", s.caller)
	}
	return nil, fmt.Errorf("%s answered with status %d, and no ConfigMap", s.endpoint, answer.status)
}
