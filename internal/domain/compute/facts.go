package compute

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

//go:embed facts.json
var factsJSON []byte

// aging holds what AWS changes over time. The file gives the source of each part.
type aging struct {
	Versions struct{ Newest string }
	Skew     struct{ Minors int }
	Images   struct {
		LastVersion map[string]string `json:"last_version"` // by the start of an AMI type
	}
	Addons      struct{ Deployments []string }
	Substitutes struct{ Provide map[string][]string }
}

var facts = sync.OnceValue(func() (parsed aging) {
	if err := json.Unmarshal(factsJSON, &parsed); err != nil {
		panic(err) // the file is built in, and a test reads it
	}
	return parsed
})

func minorOf(version string) (int, bool) {
	rest, isV1 := strings.CutPrefix(version, "1.")
	minor, err := strconv.Atoi(rest)
	return minor, isV1 && err == nil
}

// maxSkew is 0 for a version that the facts do not reach.
func maxSkew(version string) int {
	minor, ok := minorOf(version)
	if newest, _ := minorOf(facts().Versions.Newest); !ok || minor > newest {
		return 0
	}
	return facts().Skew.Minors
}

func lastVersionOf(amiType string) string {
	for prefix, version := range facts().Images.LastVersion {
		if strings.HasPrefix(amiType, prefix) {
			return version
		}
	}
	return ""
}

// versionedRelease fits the releases of Amazon Linux and Windows, which end in a date. Bottlerocket has numbers of its own.
var versionedRelease = regexp.MustCompile(`^(1\.\d+)(\.\d+)?-20\d\d\.?\d\d\.?\d\d$`)

func versionOfRelease(amiType, release string) string {
	if match := versionedRelease.FindStringSubmatch(release); match != nil && !strings.HasPrefix(amiType, "BOTTLEROCKET") {
		return match[1]
	}
	return ""
}
