package live

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/access"
	"github.com/eksgate/eksgate/internal/eks"
)

const (
	awsAuthPath = "/api/v1/namespaces/kube-system/configmaps/aws-auth"
	// maxAnswer leaves room for the largest ConfigMap, 1 MiB, with its escapes and metadata.
	maxAnswer = 8 << 20
)

// kubernetesAnswer is a ConfigMap, or the Status that stands in for one.
type kubernetesAnswer struct {
	Kind   string            `json:"kind"`
	Reason string            `json:"reason"`
	Data   map[string]string `json:"data"`
}

func (s *surveyor) readAWSAuth(ctx context.Context, found *domain.Inventory) {
	configMap, err := paced(ctx, s.calls, s.getAWSAuth)
	s.survey.AWSAuth = err == nil
	noteUnread(found, s.ref, "aws-auth", err)
	if configMap == nil {
		return
	}
	writer := access.Writer{ClusterRef: s.ref, Writes: eks.WritesObject, Method: "create", Sections: map[string]access.Section{}}
	for _, key := range access.AuthKeys {
		writer.Sections[key] = access.ParseSection(key, configMap.Data[key])
	}
	domain.Add(found, seen(writer))
}

// getAWSAuth returns nil, and no error, only when Kubernetes itself says that there is no such ConfigMap.
func (s *surveyor) getAWSAuth(ctx context.Context) (*kubernetesAnswer, error) {
	if !strings.HasPrefix(s.endpoint, "https://") {
		return nil, errors.New("EKS reports no HTTPS endpoint for the cluster")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(s.endpoint, "/")+awsAuthPath, nil)
	if err != nil {
		return nil, err
	}
	token, err := s.token(ctx)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Accept", "application/json")
	response, err := s.kubernetesClient().Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, errors.New("the endpoint's certificate does not verify against the cluster's CA. Behind a proxy, give the proxy's CA with --ca-bundle")
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %s. A private endpoint needs a runner in its VPC", s.endpoint, reason(err))
	}
	defer response.Body.Close()
	return s.decodeAWSAuth(response)
}

func (s *surveyor) decodeAWSAuth(response *http.Response) (*kubernetesAnswer, error) {
	var answer kubernetesAnswer
	isJSON := json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&answer) == nil
	isConfigMap := answer.Kind == "ConfigMap" || answer.Data != nil
	switch status := response.StatusCode; {
	case status == http.StatusOK && isJSON && isConfigMap:
		return &answer, nil
	case status == http.StatusNotFound && answer.Reason == "NotFound":
		return nil, nil
	case status == http.StatusUnauthorized:
		return nil, fmt.Errorf("the cluster does not admit %s (401). Give it an access entry or a row in aws-auth", s.caller)
	case status == http.StatusForbidden:
		return nil, fmt.Errorf("RBAC does not let %s get the ConfigMap (403). Bind it to a Role that does", s.caller)
	}
	return nil, fmt.Errorf("%s answered with status %d, and no ConfigMap", s.endpoint, response.StatusCode)
}

// token makes the bearer token of aws-iam-authenticator: a presigned call to STS, bound to the cluster's name.
func (s *surveyor) token(ctx context.Context) (string, error) {
	client := sts.NewFromConfig(s.in(s.ref.Region), sts.WithAPIOptions(
		smithyhttp.SetHeaderValue("x-k8s-aws-id", s.ref.Name),
		smithyhttp.SetHeaderValue("X-Amz-Expires", "60"), // required, though every token lasts 15 minutes
	))
	presigned, err := sts.NewPresignClient(client).PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", err
	}
	return "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(presigned.URL)), nil
}

// kubernetesClient trusts the cluster's CA and the user's bundle only, and follows no redirect, so the token goes nowhere else.
func (s *surveyor) kubernetesClient() *http.Client {
	roots := x509.NewCertPool()
	ca, _ := base64.StdEncoding.DecodeString(aws.ToString(valueOf(s.cluster.CertificateAuthority).Data)) // a bad one fails the handshake
	roots.AppendCertsFromPEM(ca)
	roots.AppendCertsFromPEM(s.bundle)
	return &http.Client{
		Timeout:       attemptTimeout,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func readBundle(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	bundle, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the CA bundle: %w", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(bundle) {
		return nil, fmt.Errorf("the CA bundle %s holds no certificate. Give a PEM file", path)
	}
	return bundle, nil
}
