package needs

import (
	"cmp"
	"strings"
)

// Release is what a chart makes its names of.
type Release struct{ Name, NameOverride, FullnameOverride string }

const (
	fullnameMark = "{fullname}"
	longestName  = 63
)

// AccountName returns the name that the chart gives the service account at a dotted path of its values, unless they
// name it. It is empty if the chart has none there.
func (c Chart) AccountName(path string, release Release) string {
	return strings.ReplaceAll(c.Accounts[path], fullnameMark, c.FullName(release))
}

// FullName follows the helper that `helm create` writes into a chart, and that most have kept.
func (c Chart) FullName(release Release) string {
	base := cmp.Or(release.NameOverride, c.Base, c.Name)
	name := release.Name + "-" + base
	if release.Name == base || !c.AlwaysPrefixed && strings.Contains(release.Name, base) {
		name = release.Name
	}
	name = cmp.Or(release.FullnameOverride, c.Fullname, name)
	return strings.TrimSuffix(name[:min(len(name), longestName)], "-")
}
