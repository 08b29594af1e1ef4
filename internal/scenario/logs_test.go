package scenario

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/report"
)

func TestLogsAndStreamsAgree(t *testing.T) {
	eachScenario(t, "plan.jsonl", func(t *testing.T, s scenario) {
		fromText := rulesOf(check(t, gate.Options{}, s.path("plan.log")).Findings, finding.Error)
		fromStream := rulesOf(check(t, gate.Options{}, s.path("plan.jsonl")).Findings, finding.Error)
		fromPlan := rulesOf(check(t, gate.Options{}, s.input()).Findings, finding.Error)
		if len(fromText) != 1 || !slices.Equal(fromText, fromStream) || !slices.Contains(fromPlan, fromText[0]) {
			t.Errorf("the log gives %v, the stream %v and the plan %v", fromText, fromStream, fromPlan)
		}
	})
}

func TestLogAndPartialPlanGiveOneFinding(t *testing.T) {
	eachScenario(t, "plan.jsonl", func(t *testing.T, s scenario) {
		alone, together := check(t, gate.Options{}, s.input()), check(t, gate.Options{}, s.path("plan.log"), s.input())
		if got, want := rulesOf(together.Findings, finding.Error),
			rulesOf(alone.Findings, finding.Error); !slices.Equal(got, want) || len(together.Plans) != 1 {
			t.Errorf("with the log: %v in %v. Without: %v", got, together.Plans, want)
		}
		if !matches("Terraform |the error: ", everyFormat(t, together)) {
			t.Error("what Terraform said is lost")
		}
	})
}

func TestFailedAppliesBlock(t *testing.T) {
	eachScenario(t, "apply.log", func(t *testing.T, s scenario) {
		result := check(t, gate.Options{Source: s.source()}, s.path("apply.log"))
		if result.ExitCode() != 1 {
			t.Fatalf("exit status %d, findings %+v", result.ExitCode(), result.Findings)
		}
		// An error of a destroy names no block.
		isTeardown := strings.Contains(string(readFile(t, s.path("apply.log"))), "Destroying...")
		if s.source() != "" && !isTeardown && result.Findings[0].Location == nil {
			t.Errorf("no line for %+v", result.Findings[0])
		}
	})
}

func TestKnownFailures(t *testing.T) {
	const endpoint = "https://0A1B.gr7.us-east-1.eks.amazonaws.com"
	for rule, errs := range map[string][]string{
		"provider-config-unknown": {
			`Post "http://localhost/api/v1/namespaces": dial tcp [::1]:80: connect: connection refused`,
			`configmaps "aws-auth" is forbidden: User "system:serviceaccount:ci:runner" cannot get resource "configmaps"`,
			`Kubernetes cluster unreachable: invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable`,
			`failed to create kubernetes rest client for read of resource: Get "http://localhost/api?timeout=32s"`,
			`Failed to construct REST client`, `Provider configuration not present`,
			`configmaps "aws-auth" is forbidden: User "system:anonymous" cannot get resource "configmaps"`,
		},
		"cluster-replaced":       {`ResourceInUseException: Cluster already exists with name: prod`},
		"provider-token-expires": {`X-Amz-Date parameter is expired (15 minute expiration)`},
		"stale-access-entry":     {`access denied: identity is not mapped`},
		"runner-locked-out": {
			`You must be logged in to the server (Unauthorized)`,
			`roles.rbac.authorization.k8s.io "operate" is forbidden: user "ci" (groups=["system:authenticated"]) is attempting to grant RBAC permissions not currently held:`,
			`Have got the following error while validating the existence of the ConfigMap "aws-auth": Unauthorized`,
			`namespaces is forbidden: User "arn:aws:sts::123456789012:assumed-role/ci/x" cannot create resource`,
		},
		"access-entry-conflict": {
			`ResourceInUseException: The specified access entry resource is already in use on this cluster.`,
		},
		"access-entry-invalid": {
			`InvalidRequestException: The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.`,
			`InvalidParameterException: The kubernetes group name system:masters is invalid, it cannot start with system:`,
			`InvalidParameterException: The specified principalArn is invalid: invalid principal.`,
			`InvalidParameterException: The username must not begin with system:`,
			`The caller is not allowed to modify access entries with a principalArn value of a Service Linked Role`,
			`ResourceNotFoundException: The specified principalArn could not be found.`,
		},
		"auth-mode-illegal": {
			`InvalidParameterException: Unsupported authentication mode update from CONFIG_MAP to API`,
			`InvalidParameterException: bootstrapClusterCreatorAdminPermissions must be true if cluster authentication mode is set to CONFIG_MAP`,
		},
		"aws-auth-exists": {`configmaps "aws-auth" already exists`},
		"aws-auth-missing": {
			`The configmap "aws-auth" does not exist`, `The ConfigMap "aws-auth" does not exist`,
		},
		"aws-auth-overwritten": {`Field manager conflict`},
		"fargate-auth-migration": {
			`Pod execution role is not found in auth config or does not have all required permissions for launching fargate pods.`,
		},
		"endpoint-unreachable":        {`Get "` + endpoint + `/api": dial tcp 10.0.1.4:443: i/o timeout`},
		"provider-ambient-kubeconfig": {`Get "` + endpoint + `/api": dial tcp: lookup on 10.0.0.2:53: no such host`},
		"provider-exec-auth": {
			`exec plugin: invalid apiVersion "client.authentication.k8s.io/v1alpha1"`,
			`exec plugin is configured to use API version client.authentication.k8s.io/v1alpha1, plugin returned version client.authentication.k8s.io/v1beta1`,
			`getting credentials: exec: executable aws not found`,
			`getting credentials: exec: executable aws failed with exit code 254`,
		},
		"kms-key-lost": {
			`MalformedPolicyDocumentException: The new key policy will not allow you to update the key policy in the future.`,
			`not authorized because no resource-based policy allows the kms:DescribeKey action`,
		},
		"irsa-provider-removed": {
			`finding IAM OIDC Provider by url (https://oidc.eks.us-east-1.amazonaws.com/id/0A1B): not found`,
		},
		"plan-failed": {
			`Unauthorized`,
			`Kubernetes cluster unreachable: the server has asked for the client to provide credentials`,
			`NodeCreationFailure: Instances failed to join the kubernetes cluster`,
			`Get "` + endpoint + `/api": x509: certificate signed by unknown authority`,
			`Get "` + endpoint + `/api": x509: certificate is not trusted`,
			`OpenIDConnect provider's HTTPS certificate doesn't match configured thumbprint`, `no EC2 IMDS role found`,
			`InvalidPermission.Duplicate: the specified rule already exists`,
			`PodEvictionFailure: Reached max retries while trying to evict pods from nodes in node group apps`,
			`failed calling webhook "mservice.elbv2.k8s.aws": no endpoints available for service`,
			`AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity`,
			`DependencyViolation: resource sg-0a1b has a dependent object`,
			`Get "http://169.254.170.23/v1/credentials": dial tcp 169.254.170.23:80: connect: connection refused`,
		},
		"version-step-illegal": {
			`Unsupported Kubernetes minor version update from 1.30 to 1.33`, `Addon version specified is not supported`,
			`Nodegroups apps must be updated to match cluster version 1.31 before updating cluster version`,
		},
		"node-group-invalid": {
			`Minimum capacity 8 can't be greater than desired size 4`,
			`Disk size must be specified within the launch template.`,
			`AMI Type AL2_x86_64 is only supported for kubernetes versions 1.32 or earlier`,
		},
		"cluster-subnets-invalid": {`Subnets specified must be in at least two different AZs`},
		"nodes-lack-cni":          {`NodeCreationFailure: Unhealthy nodes in the kubernetes cluster`},
		"replacement-collides": {
			`ResourceInUseException: NodeGroup already exists with name apps and cluster name shop`,
		},
	} {
		for _, text := range errs {
			// The second form is how a pod's events or kubectl show an error.
			for _, log := range []string{
				"╷\n│ Error: " + text + "\n╵\n", "Warning  Failed  2m  kubelet  error: " + text + "\n",
			} {
				findings := check(t, gate.Options{Stdin: strings.NewReader(log)}, "-").Findings
				if len(findings) != 1 || findings[0].Rule != rule || findings[0].Severity != finding.Error ||
					findings[0].Recovery == "" {
					t.Errorf("%s\nwant one error %s with a recovery, got %+v", log, rule, findings)
				}
			}
		}
	}
}

// A wrong diagnosis is worse than none.
func TestNearMissesAreNotExplained(t *testing.T) {
	for _, log := range []string{
		"aws_db_instance.main: Still creating... [40m0s elapsed]\nError: context deadline exceeded\n",
		"kubernetes_namespace_v1.a: Still destroying... [10s elapsed]\nkubernetes_namespace_v1.a: Destruction " +
			"complete after 12s\nError: context deadline exceeded\n",
		"Error: waiting for ECS Service (web) create: timeout while waiting for state to become 'ACTIVE' (last " +
			"state: 'DEGRADED')\n",
		"Error: reading SSM Parameter " +
			"(/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard/recommended): " +
			"context canceled\n",
	} {
		if f := check(t, gate.Options{Stdin: strings.NewReader(log)}, "-").Findings[0]; !strings.Contains(f.Fix,
			"does not know this error") {
			t.Errorf("%s\nis taken to mean: %s", log, f.Message)
		}
	}
}

func TestABuiltInKindIsNoCustomResource(t *testing.T) {
	const log = `Error: ingresses is forbidden: User "arn:aws:sts::123456789012:assumed-role/ci/x" cannot get resource "ingresses" in API group "networking.k8s.io"`
	if f := check(t, gate.Options{Stdin: strings.NewReader(log)}, "-").Findings[0]; f.Rule != "runner-locked-out" {
		t.Errorf("got %+v", f)
	}
}

func TestAmbiguousFailureListsItsCauses(t *testing.T) {
	f := check(t, gate.Options{Stdin: strings.NewReader("Error: Unauthorized\n")}, "-").Findings[0]
	for _, cause := range []string{"token has expired", "someone else", "no grant"} {
		if !strings.Contains(report.Details(f), cause) {
			t.Errorf("%q is missing from:\n%s", cause, report.Details(f))
		}
	}
}

func TestTerragruntLogIsPlacedInItsUnit(t *testing.T) {
	dir := filepath.Join(plansDir, "entry-declared-twice")
	var log strings.Builder
	for line := range strings.Lines(string(readFile(t, filepath.Join(dir, "apply.log")))) {
		log.WriteString("08:04:34.979 STDERR [config] terraform: " + line)
	}
	findings := check(t, gate.Options{Stdin: strings.NewReader(log.String()), Source: dir}, "-").Findings
	if at := findings[0].Location; len(findings) != 1 || at == nil ||
		!strings.HasSuffix(at.String(), "/config/release.tf:5") {
		t.Errorf("%+v", findings)
	}
}
