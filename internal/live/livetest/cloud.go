// Package livetest serves an AWS account and its clusters on loopback, for tests that drive the real SDK.
package livetest

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
)

// The place of the account, and the role that the credentials belong to.
const (
	Account = "123456789012"
	Region  = "us-east-1"
	Caller  = "ci"
)

// These stand among the IAM actions for the requests to Kubernetes.
const (
	GetAWSAuth  = "kubernetes:GetAWSAuth"
	ListObjects = "kubernetes:ListObjects"
)

// EntriesMade is when every entry was created. A principal created later has been recreated.
var EntriesMade = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)

// Role returns the ARN of a role in the account. The name may follow a path.
func Role(name string) string { return "arn:aws:iam::" + Account + ":role/" + name }

// User returns the ARN of a user in the account.
func User(name string) string { return "arn:aws:iam::" + Account + ":user/" + name }

// Cloud is an account. Set it up, then Start it.
type Cloud struct {
	// Account and Region place it, if not where the constants do.
	Account, Region string
	Clusters        []Cluster
	// Created holds each principal's creation date, by ARN.
	Created map[string]time.Time
	// Trust holds trust policies, by the role's ARN. Audiences holds the client IDs of IAM OIDC providers, by host.
	Trust     map[string]string
	Audiences map[string][]string
	// LastUsed holds the region of a role's last use, by its ARN. Attached holds the names of a policy's roles, by its.
	LastUsed map[string]string
	Attached map[string][]string
	// Policies holds the text of managed policies, by ARN. Inline holds that of a role's own, by its name and theirs.
	// Boundaries holds the ARN of a role's, by the role's.
	Policies, Boundaries map[string]string
	Inline               map[string]map[string]string
	// EC2 holds the items of an answer as XML, by the call's name.
	EC2 map[string]string
	// Offers lists the versions of an add-on, by its name, a space, and the version of Kubernetes.
	// The first is the default.
	Offers map[string][]string
	// Schemas holds the schema of an add-on by its name, a space, and its version. PodIdentity lists such names too.
	Schemas     map[string]string
	PodIdentity []string
	// Faults answer in place of an IAM action. One that returns false lets the call through.
	Faults   map[string]Fault
	PageSize int
	Latency  time.Duration

	kubernetes *httptest.Server
	inFleet    bool
	lock       sync.Mutex
	calls      []Call
	inFlight   int
	peak       int
}

// Cluster is an EKS cluster in the account.
type Cluster struct {
	Name, Role string
	Mode       eks.Mode
	Entries    []Entry
	// AWSAuth is the ConfigMap's data, or nil if there is none.
	AWSAuth map[string]string
	// NodeGroups and FargateProfiles hold roles, by name. IdentityProviders holds statuses.
	NodeGroups, FargateProfiles, IdentityProviders map[string]string
	Updates                                        []Update
	// GroupFields and Addons hold parts of the answers about node groups and add-ons, by name.
	GroupFields, Addons map[string]map[string]any
	Insights            []map[string]any
	// PodIdentities holds the answers about associations. Objects holds what Kubernetes lists, by resource.
	PodIdentities []map[string]any
	Objects       map[string][]map[string]any
	// Fields overrides parts of the answer to DescribeCluster.
	Fields map[string]any
}

// Entry is an access entry. Its policies are named without their ARNs' prefix, and cover the whole cluster unless it
// has namespaces.
type Entry struct {
	Principal, Type              string
	Groups, Policies, Namespaces []string
}

// Update is the record of a cluster's update.
type Update struct {
	Type, Status, Error string
	Started             time.Time
}

// Call is a request, as IAM would authorize it.
type Call struct{ Action, Resource, Region string }

// Fault answers a request, or reports that it did not.
type Fault func(http.ResponseWriter, *http.Request) bool

// Start serves the account, and points the SDK at it and at nothing else, until the test ends.
func (c *Cloud) Start(t testing.TB) { serve(t, c.prepare(t)) }

func (c *Cloud) prepare(t testing.TB) http.Handler {
	c.Account, c.Region = cmp.Or(c.Account, Account), cmp.Or(c.Region, Region)
	c.kubernetes = httptest.NewUnstartedServer(http.HandlerFunc(c.serveKubernetes))
	c.kubernetes.Config.ErrorLog = quiet
	c.kubernetes.TLS = &tls.Config{Certificates: []tls.Certificate{certificate(t)}}
	c.kubernetes.StartTLS()
	t.Cleanup(c.kubernetes.Close)
	return c.routes()
}

func serve(t testing.TB, routes http.Handler) {
	api := httptest.NewServer(routes)
	t.Cleanup(api.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "") // restores it afterwards
			os.Unsetenv(name)
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": api.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": Region,
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_CONFIG_FILE": absent,
		"AWS_SHARED_CREDENTIALS_FILE": absent,
	} {
		t.Setenv(name, value)
	}
}

// Add creates principals, before any entry.
func (c *Cloud) Add(arns ...string) {
	if c.Created == nil {
		c.Created = map[string]time.Time{}
	}
	for _, arn := range arns {
		c.Created[arn] = EntriesMade.Add(-time.Hour)
	}
}

// Calls returns the calls of an action so far, or all of them for "".
func (c *Cloud) Calls(action string) []Call {
	c.lock.Lock()
	defer c.lock.Unlock()
	var calls []Call
	for _, call := range c.calls {
		if action == "" || call.Action == action {
			calls = append(calls, call)
		}
	}
	return calls
}

// Peak returns the most calls that were ever in flight at once.
func (c *Cloud) Peak() int {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.peak
}

// intercept records a call, and reports whether a fault has answered it.
func (c *Cloud) intercept(w http.ResponseWriter, r *http.Request, action, resource string) bool {
	call := Call{Action: action, Resource: resource}
	if scope := strings.Split(r.Header.Get("Authorization"), "/"); len(scope) > 2 {
		call.Region = scope[2]
	}
	c.lock.Lock()
	c.calls = append(c.calls, call)
	c.inFlight++
	c.peak = max(c.peak, c.inFlight)
	c.lock.Unlock()
	time.Sleep(c.Latency)
	c.lock.Lock()
	c.inFlight--
	c.lock.Unlock()
	return c.Faults[action] != nil && c.Faults[action](w, r)
}
