package managed

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEveryPolicyCanBeFound(t *testing.T) {
	for line := range strings.Lines(table) {
		name, want, isPolicy := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if got, ok := Text("arn:aws:iam::aws:policy/" + name); isPolicy && (!ok || got != want || !json.Valid([]byte(got))) {
			t.Errorf("%s: got %.40q", name, got)
		}
	}
}

func TestAPolicyFollowsItsPartition(t *testing.T) {
	text, _ := Text("arn:aws-us-gov:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy")
	if !strings.Contains(text, `"arn:aws-us-gov:ec2:`) || strings.Contains(text, "arn:aws:") {
		t.Errorf("got %s", text)
	}
}

func TestOnlyAWSHasItsNames(t *testing.T) {
	for _, arn := range []string{
		"arn:aws:iam::123456789012:policy/AmazonEKSClusterPolicy", "arn:aws:iam::aws:policy/AmazonEKSCluster",
		"arn:aws:iam::aws:policy/", "",
	} {
		if _, ok := Text(arn); ok {
			t.Errorf("%q is in the table", arn)
		}
	}
}
