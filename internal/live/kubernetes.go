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
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// maxAnswer leaves room for the largest ConfigMap, and for a page of large roles.
const maxAnswer = 32 << 20

// kubernetesAnswer is a ConfigMap, a page of a list, or the Status that stands in for either. It is empty if it was not
// JSON.
type kubernetesAnswer struct {
	Kind     string            `json:"kind"`
	Reason   string            `json:"reason"`
	Data     map[string]string `json:"data"`
	Items    []map[string]any  `json:"items"`
	Metadata struct {
		Continue string `json:"continue"`
	} `json:"metadata"`
	status int
}

// get asks the cluster's API server for a path, with its query.
func (s *surveyor) get(ctx context.Context, target string) (*kubernetesAnswer, error) {
	return paced(ctx, s.requests, func(ctx context.Context) (*kubernetesAnswer, error) {
		response, err := s.send(ctx, target)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode == http.StatusUnauthorized {
			return nil, fmt.Errorf("the cluster does not admit %s (401). Give it an access entry or a row in aws-auth",
				s.caller)
		}
		var answer kubernetesAnswer
		if json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&answer) != nil {
			answer = kubernetesAnswer{}
		}
		answer.status = response.StatusCode
		return &answer, nil
	})
}

func (s *surveyor) send(ctx context.Context, target string) (*http.Response, error) {
	if !strings.HasPrefix(s.endpoint, "https://") {
		return nil, errors.New("EKS reports no HTTPS endpoint for the cluster")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(s.endpoint, "/")+target, nil)
	if err != nil {
		return nil, err
	}
	token, err := s.token(ctx)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Accept", "application/json")
	response, err := s.kubernetes.Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil,
			errors.New("the endpoint's certificate does not verify against the cluster's CA. Behind a proxy, give " +
				"the proxy's CA with --ca-bundle")
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %s. A private endpoint needs a runner in its VPC", s.endpoint,
			reason(err))
	}
	return response, nil
}

// listObjects returns every object of a collection, in all namespaces.
func (s *surveyor) listObjects(ctx context.Context, collection string) ([]map[string]any, error) {
	var objects []map[string]any
	for query := (url.Values{"limit": {"500"}}); ; {
		page, err := s.get(ctx, collection+"?"+query.Encode())
		switch {
		case err != nil:
			return nil, err
		case page.status == http.StatusForbidden:
			return nil,
				fmt.Errorf("RBAC does not let %s list %s (403). examples/live/rbac.yaml has a ClusterRole that does",
					s.caller, path.Base(collection))
		case page.status != http.StatusOK || !strings.HasSuffix(page.Kind, "List"):
			return nil, fmt.Errorf("%s answered with status %d, and no list of %s", s.endpoint, page.status,
				path.Base(collection))
		}
		objects = append(objects, page.Items...)
		if page.Metadata.Continue == "" {
			return objects, nil
		}
		query.Set("continue", page.Metadata.Continue)
	}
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

// kubernetesClient trusts the cluster's CA and the user's bundle only, and follows no redirect, so the token goes
// nowhere else.
func kubernetesClient(cluster *types.Cluster, bundle []byte) *http.Client {
	roots := x509.NewCertPool()
	ca, _ := base64.StdEncoding.DecodeString(
		aws.ToString(valueOf(cluster.CertificateAuthority).Data)) // a bad one fails the handshake
	roots.AppendCertsFromPEM(ca)
	roots.AppendCertsFromPEM(bundle)
	return &http.Client{
		Timeout: attemptTimeout,
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
		},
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
