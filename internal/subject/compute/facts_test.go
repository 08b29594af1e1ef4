package compute

import "testing"

func TestVersionOfRelease(t *testing.T) {
	for release, want := range map[string]string{
		"1.32.9-20251016": "1.32", "1.31-2025.01.15": "1.31", "1.40.0-7bdb6d4c": "", "ami-0a1b": "",
	} {
		if got := versionOfRelease("", release); got != want {
			t.Errorf("%s is of version %q", release, got)
		}
	}
}
