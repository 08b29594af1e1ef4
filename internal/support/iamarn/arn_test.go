package iamarn

import (
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]ARN{
		"arn:aws:iam::1:role/a/b/ops":                 {"aws", "1", Role, "/a/b/", "ops"},
		"arn:aws-cn:iam::1:user/ci":                   {"aws-cn", "1", User, "/", "ci"},
		"arn:aws-us-gov:sts::1:assumed-role/ops/name": {"aws-us-gov", "1", Session, "/", "ops"},
		"arn:aws:iam::1:root":                         {"aws", "1", Root, "/", ""},
		"arn:aws:iam::1:instance-profile/x":           {Kind: Other, Name: "arn:aws:iam::1:instance-profile/x"},
		"arn:aws:iam::1:role/":                        {Kind: Other, Name: "arn:aws:iam::1:role/"},
		"ops":                                         {Kind: Other, Name: "ops"},
	} {
		if got := Parse(text); got != want {
			t.Errorf("%s is %+v, want %+v", text, got, want)
		}
	}
	if a, b := Identity("arn:aws:iam::1:role/teams/Ops"), Identity("arn:aws:sts::1:assumed-role/ops/name"); a != b {
		t.Errorf("a role is %s, and its session %s", a, b)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"arn:aws:iam::1:role/a/b", "arn:aws:sts::1:assumed-role/a/b", "arn:aws:sts::1:assumed-role//a/b", "arn:::::",
		"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed := Parse(text); parsed.Kind != Session && parsed.String() != text {
			t.Errorf("%q comes back as %q", text, parsed)
		} else if parsed.Kind == Session && Parse(parsed.String()).Kind != Role {
			t.Errorf("the session %q has no role", text)
		}
	})
}
