//go:build apiserver

package rbac_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// apiServer is a real kube-apiserver on loopback, with its etcd and the controller that aggregates roles.
type apiServer struct {
	t      *testing.T
	url    string
	client *http.Client
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func freePort(t *testing.T) int {
	t.Helper()
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func startAPIServer(t *testing.T) *apiServer {
	t.Helper()
	dir, port, etcd := t.TempDir(), freePort(t), fmt.Sprint("http://127.0.0.1:", freePort(t))
	file := func(name string, content []byte) string {
		return must(filepath.Join(dir, name), os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	start := func(name string, args ...string) {
		var log bytes.Buffer
		command := exec.CommandContext(t.Context(), name, args...)
		command.Stdout, command.Stderr = &log, &log
		must(0, command.Start())
		t.Cleanup(func() {
			_ = command.Wait()
			if t.Failed() { // the end of the test has killed it
				t.Logf("%s ended with: %s", name, log.Bytes()[max(0, log.Len()-500):])
			}
		})
	}
	s := &apiServer{t: t, url: fmt.Sprint("https://127.0.0.1:", port)}
	key := file("key.pem", pem.EncodeToMemory(&pem.Block{
		Type:  "EC PRIVATE KEY",
		Bytes: must(x509.MarshalECPrivateKey(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)))),
	}))
	start("etcd", "--data-dir", filepath.Join(dir, "etcd"), "--unsafe-no-fsync", "--listen-client-urls", etcd,
		"--advertise-client-urls", etcd,
		"--listen-peer-urls", fmt.Sprint("http://127.0.0.1:", freePort(t)))
	start("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
		fmt.Sprint("--secure-port=", port),
		"--cert-dir="+dir, "--endpoint-reconciler-type=none", "--authorization-mode=RBAC",
		"--service-cluster-ip-range=172.20.0.0/16",
		"--service-account-issuer=https://issuer.test", "--service-account-key-file="+
			key, "--service-account-signing-key-file="+key,
		"--token-auth-file="+file("tokens.csv", []byte("root,root,0,system:masters\n")))
	s.await("the API server", func() bool {
		certificate, _ := os.ReadFile(filepath.Join(dir, "apiserver.crt")) // absent at first
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(certificate)
		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
		return s.call(http.MethodGet, "/readyz", nil, nil) == nil
	})
	start("kube-controller-manager", "--leader-elect=false", "--secure-port=0",
		"--controllers=clusterrole-aggregation-controller", "--kubeconfig="+file("config", must(json.Marshal(object{
			"current-context": "test",
			"contexts":        []object{{"name": "test", "context": object{"cluster": "test", "user": "test"}}},
			"clusters": []object{
				{
					"name":    "test",
					"cluster": object{"server": s.url, "certificate-authority": filepath.Join(dir, "apiserver.crt")},
				},
			},
			"users": []object{{"name": "test", "user": object{"token": "root"}}},
		}))))
	return s
}

func (s *apiServer) await(what string, isReady func() bool) {
	for deadline := time.Now().Add(3 * time.Minute); !isReady(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("%s did not get ready", what)
		}
	}
}

func (s *apiServer) call(method, path string, body, answer any) error {
	request := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path,
		bytes.NewReader(must(json.Marshal(body)))))
	request.Header = http.Header{"Authorization": {"Bearer root"}, "Content-Type": {"application/json"}}
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text := new(bytes.Buffer)
	if _, err = text.ReadFrom(response.Body); err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s", method, path, text)
	}
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(text.Bytes(), answer)
}
