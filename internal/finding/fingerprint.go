package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Identify sets the fingerprint, from what a re-plan leaves as it is. Users store it: never change the recipe.
func (f *Finding) Identify() { f.Fingerprint = f.FingerprintAt(f.Site()) }

// FingerprintAt returns the fingerprint that the finding would have at a site, such as one in a plan of another name.
func (f *Finding) FingerprintAt(site string) string {
	if f.Outcome == "" {
		return site
	}
	return digest(site, f.Outcome)
}

// Site identifies where a rule finds harm, however great. A code scanning alert lives as long as that stays the same.
func (f *Finding) Site() string {
	parts := []string{f.Rule, f.Plan, f.Address, cmp.Or(f.ClusterARN, f.Cluster), f.Principal}
	if f.Address == "" {
		parts = append(parts, f.Message)
	}
	return digest(parts...)
}

func (f *Finding) answersTo(fingerprint string) bool {
	return strings.EqualFold(fingerprint, f.Fingerprint)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
