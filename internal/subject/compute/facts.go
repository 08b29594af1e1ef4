package compute

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

//go:embed facts.json
var factsJSON []byte

// aging holds what AWS changes over time. The file gives the source of each part.
type aging struct {
	Skew   struct{ Minors int }
	Images struct {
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

func lastVersionOf(amiType string) string {
	for prefix, version := range facts().Images.LastVersion {
		if strings.HasPrefix(amiType, prefix) {
			return version
		}
	}
	return ""
}

// versionedRelease fits the releases of Amazon Linux and Windows, which end in a date. Bottlerocket has numbers of its
// own.
var versionedRelease = regexp.MustCompile(`^(1\.\d+)(\.\d+)?-20\d\d\.?\d\d\.?\d\d$`)

func versionOfRelease(amiType, release string) string {
	if match := versionedRelease.FindStringSubmatch(release); match != nil &&
		!strings.HasPrefix(amiType, "BOTTLEROCKET") {
		return match[1]
	}
	return ""
}
