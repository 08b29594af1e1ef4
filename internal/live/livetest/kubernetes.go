package livetest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// quiet swallows the server's complaints about handshakes that a test means to fail.
var quiet = log.New(io.Discard, "", 0)

// CA returns the certificate of the clusters' endpoint, as PEM.
func (c *Cloud) CA() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.kubernetes.Certificate().Raw})
}

// serveKubernetes serves every cluster: the token says which is meant.
func (c *Cloud) serveKubernetes(w http.ResponseWriter, r *http.Request) {
	action, resource := ListObjects, path.Base(r.URL.Path)
	if resource == "aws-auth" {
		action = GetAWSAuth
	}
	if c.intercept(w, r, action, r.Method+" "+r.URL.Path) {
		return
	}
	for _, cluster := range c.Clusters {
		if !c.isSignedFor(r, cluster.Name) {
			continue
		}
		switch {
		case action == ListObjects:
			r.Form = url.Values{"nextToken": {r.FormValue("continue")}}
			listed := page(c, r, "items", cluster.Objects[resource], func(item object) any { return item })
			reply(w, object{
				"kind": "List", "items": listed["items"], "metadata": object{"continue": listed["nextToken"]},
			})
		case cluster.AWSAuth == nil:
			w.WriteHeader(http.StatusNotFound)
			reply(w, object{"kind": "Status", "reason": "NotFound"})
		default:
			reply(w, object{"kind": "ConfigMap", "data": cluster.AWSAuth})
		}
		return
	}
	w.WriteHeader(http.StatusUnauthorized)
}

// isSignedFor checks a bearer token as STS would, by signing its request again with the cluster's name.
func (c *Cloud) isSignedFor(r *http.Request, cluster string) bool {
	encoded, isToken := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer k8s-aws-v1.")
	presigned, err := base64.RawURLEncoding.DecodeString(encoded)
	if !isToken || err != nil {
		return false
	}
	request, err := http.NewRequestWithContext(r.Context(), http.MethodGet, string(presigned), nil)
	if err != nil {
		return false
	}
	query := request.URL.Query()
	signedAt, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	if err != nil || query.Get("Action") != "GetCallerIdentity" || !query.Has("X-Amz-Expires") {
		return false
	}
	signature := query.Get("X-Amz-Signature")
	query.Del("X-Amz-Signature")
	request.URL.RawQuery = query.Encode()
	request.Header.Set("x-k8s-aws-id", cluster)
	noBody := sha256.Sum256(nil)
	credentials := aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}
	if c.inFleet {
		credentials.AccessKeyID = c.Account
	}
	signed, _, err := v4.NewSigner().PresignHTTP(r.Context(), credentials, request, hex.EncodeToString(noBody[:]),
		"sts", c.Region, signedAt)
	expected, _ := url.Parse(signed) // the signer wrote it
	return err == nil && expected.Query().Get("X-Amz-Signature") == signature
}
