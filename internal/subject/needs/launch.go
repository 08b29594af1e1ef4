package needs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
)

// Launch is what a node needs in order to start and to register.
type Launch struct {
	Families []Family
	// Labels says which of Kubernetes' own labels a kubelet may give its node.
	Labels struct {
		// Reserved and Allowed are domains, each with those under it.
		Reserved, Allowed, Keys []string
	}
}

// Family is a line of machine images that read the same user data.
type Family struct {
	Title string
	// AMIType is how its types of image begin.
	AMIType string `yaml:"ami_type"`
	// Published fits the names of its maker's images and of their parameters, and Derived those of images built on it.
	Published, Derived Pattern
	Reads              Format
	// Start is what joins the node: the command that a script must run, or a name for the document.
	Start string
	// Unless is a command by which a script can hand over the document itself.
	Unless string
	// Settings lists the dotted paths that the document must set. The first is the cluster's name.
	Settings []string
	OS       string
}

// Format is a kind of user data.
type Format string

// The formats.
const (
	Script     Format = "script"
	NodeConfig Format = "nodeconfig"
	TOML       Format = "toml"
)

// Pattern is a regular expression that ignores letter case.
type Pattern string

// Fits reports whether a text holds a match. An empty pattern fits nothing.
func (p Pattern) Fits(text string) bool {
	return p != "" && regexp.MustCompile("(?i)"+string(p)).MatchString(text) // a test compiles each
}

// OfNodes returns what the launch of any EC2 node needs.
func OfNodes() *Launch { return &OfUse(eks.UseNodeGroup).Launch }

// Family returns the first family that passes a test, or nil.
func (l *Launch) Family(test func(Family) bool) *Family {
	if i := slices.IndexFunc(l.Families, test); i >= 0 {
		return &l.Families[i]
	}
	return nil
}

// Reserves reports whether a label is one of Kubernetes' own.
func (l *Launch) Reserves(key string) bool { return isUnder(key, l.Labels.Reserved) }

// Refuses reports whether a kubelet exits when it is told to set a label.
func (l *Launch) Refuses(key string) bool {
	return l.Reserves(key) && !isUnder(key, l.Labels.Allowed) && !slices.Contains(l.Labels.Keys, key)
}

func isUnder(key string, domains []string) bool {
	prefix, _, hasPrefix := strings.Cut(key, "/")
	return hasPrefix && slices.ContainsFunc(domains, func(domain string) bool {
		return strings.HasSuffix("."+prefix, "."+domain)
	})
}
