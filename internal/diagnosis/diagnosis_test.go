package diagnosis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/tf/log"
)

// An entry that another hides, or whose pattern is wrong, fails here.
func TestEachExampleGetsItsOwnEntry(t *testing.T) {
	for _, e := range table() {
		failure := log.Diagnostic{Summary: e.Example}
		if got := entryFor(textOf(failure), failure); got != e {
			t.Errorf("%s\nwant %q, got %q", e.Example, e.Meaning, Explain(failure).Meaning)
		}
	}
}

func TestCuesHideNoMatch(t *testing.T) {
	for _, e := range table() {
		for _, other := range table() {
			text := textOf(log.Diagnostic{Summary: other.Example})
			if p := e.patterns[0]; p.fits(text, strings.ToLower(text)) != p.compiled().MatchString(text) {
				t.Errorf("the cues %q of %s miss %s", p.cues, e.Pattern, text)
			}
		}
	}
}

func TestEntriesAreWhole(t *testing.T) {
	for _, e := range table() {
		if e.Meaning == "" || e.Fix == "" || !slices.Contains(breadths, e.Breadth) {
			t.Errorf("%s lacks a meaning, a fix or a known breadth", e.Pattern)
		}
		if folders, _ := filepath.Glob("../../policies/*/" + e.Rule); e.Rule != "" && len(folders) != 1 {
			t.Errorf("%s is no rule", e.Rule)
		}
		known := particulars("", log.Diagnostic{})
		for _, name := range blank.FindAllString(fmt.Sprint(e.Diagnosis), -1) {
			name = strings.Trim(name, "${}")
			if _, ok := known[name]; !ok && !strings.Contains(e.Pattern+e.With, "(?P<"+name+">") {
				t.Errorf("%s names %s, which nothing fills in", e.Pattern, name)
			}
		}
	}
}

func TestTheNarrowestCodeDecides(t *testing.T) {
	const join = " i-0a1b: NodeCreationFailure: Instances failed to join the kubernetes cluster"
	for cause, want := range map[string]string{
		"": "did not join",
		"AsgInstanceLaunchFailures: Client.InvalidKMSKey.InvalidState":       "KMS key",
		"AsgInstanceLaunchFailures: Could not launch. VcpuLimitExceeded":     "EC2 quota",
		"AsgInstanceLaunchFailures: Could not launch. VolumeLimitExceeded":   "VolumeLimitExceeded",
		"AsgInstanceLaunchFailures: Instance became unhealthy while waiting": "would not launch",
	} {
		for _, text := range []string{cause + join, join + " " + cause} {
			if got := Explain(log.Diagnostic{Summary: text}).Meaning; !strings.Contains(got, want) {
				t.Errorf("%s\nmeans %q, want %q", text, got, want)
			}
		}
	}
}

func TestTheOperationCounts(t *testing.T) {
	const refusal = " EKS Cluster (prod): InvalidParameterException: unsupported Kubernetes version"
	for verb, isToldToUpgrade := range map[string]bool{"creating": false, "error creating": false, "updating": true} {
		if fix := Explain(log.Diagnostic{Summary: verb + refusal}).Fix; strings.Contains(fix, "go up") != isToldToUpgrade {
			t.Errorf("%s: %s", verb, fix)
		}
	}
}

func TestADenialNamesWhoWhatAndWhere(t *testing.T) {
	const session = "arn:aws:sts::123456789012:assumed-role/karpenter/1700"
	for text, want := range map[string]string{
		`{"error":"User: ` + session + ` is not authorized to perform: ec2:CreateTags on resource: arn:aws:ec2:us-east-1:123456789012:instance/i-1\n\tstatus code: 403"}`: "role/karpenter lacks the permission ec2:CreateTags on arn:aws:ec2:us-east-1:123456789012:instance/i-1",
		"User: arn:aws-cn:iam::123456789012:user/ops/ana is not authorized to perform: iam:GetRole on resource: role nodes because":                                       "user/ops/ana lacks the permission iam:GetRole on role nodes",
		"User: " + session + " is not authorized to perform eks:ListClusters.":                                                                                            "role/karpenter lacks the permission eks:ListClusters",
		"User: arn:aws:sts::***:assumed-role/ci/x is not authorized to perform: ec2:RunInstances on resource: * with an explicit deny in a service control policy":        "a policy of the organisation denies role/ci ec2:RunInstances on *",
		"operation error EKS: CreateCluster, AccessDeniedException: no":                                                                                                   "AWS refused CreateCluster to the caller, which lacks a permission",
	} {
		if got := Explain(log.Diagnostic{Summary: text}).Meaning; got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestEverySpellingOfATakenName(t *testing.T) {
	for _, text := range []string{
		"AlreadyExistsException: An alias with the name alias/eks/prod already exists", "BucketAlreadyOwnedByYou",
		"InvalidGroup.Duplicate: The security group 'nodes'", "DuplicateTargetGroupName: same name",
		"InvalidLaunchTemplateName.AlreadyExistsException: Launch template name already in use.",
		`serviceaccounts "aws-node" already exists`, "QueueAlreadyExists", "Cannot create resource that already exists",
	} {
		if got := Explain(log.Diagnostic{Summary: text, Address: "a.b"}); !strings.Contains(got.Fix, "import it as a.b") {
			t.Errorf("%s: %+v", text, got)
		}
	}
}

func TestFindKeepsOneLineForEachMeaning(t *testing.T) {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintf(&text, "%d INFO launched a node\n%d ERROR User: arn:aws:sts::123456789012:assumed-role/k/%d is not "+
			"authorized to perform: ec2:%s\n", i, i, i, []string{"CreateTags", "CreateFleet"}[i%2])
	}
	if found := Find(text.String()); len(found) != 2 || !strings.HasSuffix(found[1].Summary, "CreateFleet") {
		t.Errorf("%+v", found)
	}
}

func BenchmarkFind(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, `{"level":"INFO","logger":"controller","message":"launched nodeclaim","name":"default-%c%c%c"}`+"\n",
			'g'+i%20, 'g'+i/20%20, 'g'+i/400%20)
	}
	for b.Loop() {
		Find(text.String())
	}
}
