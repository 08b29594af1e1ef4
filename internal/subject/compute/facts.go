package compute

import (
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/dated"
)

func lastVersionOf(amiType string) string {
	for prefix, version := range dated.Facts().Images.LastVersion {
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
