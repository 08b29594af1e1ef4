package reserved

import (
	"slices"
	"testing"
)

func TestUsernameFault(t *testing.T) {
	const noColon = "has no colon before the session's name"
	for name, want := range map[string]string{
		"":                         "",
		"ops":                      "",
		"systems":                  "",
		"ops:{{SessionName}}":      "",
		"ops:a-{{SessionNameRaw}}": "",
		"eks:ops":                  "begins with the reserved prefix eks:",
		"ops-{{SessionName}}":      noColon,
		"{{SessionNameRaw}}:ops":   noColon,
	} {
		if got := UsernameFault(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestAllowedGroups(t *testing.T) {
	if got := AllowedGroups([]string{"system:masters", "eks:devs", "eks-devs"}); !slices.Equal(got,
		[]string{"eks-devs"}) {
		t.Errorf("got %q", got)
	}
}
