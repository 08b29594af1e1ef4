package config

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/wildcard"
)

// LevelOf returns the level that the file sets for a rule on a cluster. The last override that has a say decides.
func (c *Config) LevelOf(rule, clusterName, clusterARN string) (Level, bool) {
	for _, override := range slices.Backward(c.Overrides) {
		if level, ok := levelIn(override.Rules, rule); ok && MatchesCluster(override.Cluster, clusterName, clusterARN) {
			return level, true
		}
	}
	return levelIn(c.Rules, rule)
}

// levelIn goes by the longest pattern that matches.
func levelIn(levels map[string]Level, rule string) (level Level, ok bool) {
	best := ""
	for pattern, candidate := range levels {
		winsTie := len(pattern) == len(best) && pattern > best
		isCloser := len(pattern) > len(best) || winsTie
		if wildcard.Match(pattern, rule) && isCloser {
			best, level, ok = pattern, candidate, true
		}
	}
	return level, ok
}

// Protects reports whether a principal must keep its access to a cluster.
func (c *Config) Protects(principal, clusterName, clusterARN string) bool {
	return slices.ContainsFunc(c.Protected, func(p Protected) bool {
		return p.Principal != "" && MatchesPrincipal(p.Principal, principal) &&
			MatchesCluster(p.Cluster, clusterName, clusterARN)
	})
}

// ProtectsWorkload reports whether a NAMESPACE/SERVICE-ACCOUNT must keep its role on a cluster.
func (c *Config) ProtectsWorkload(workload, clusterName, clusterARN string) bool {
	return slices.ContainsFunc(c.Protected, func(p Protected) bool {
		return p.Workload != "" && wildcard.Match(p.Workload, workload) &&
			MatchesCluster(p.Cluster, clusterName, clusterARN)
	})
}

// MatchesCluster reports whether a pattern, if there is one, fits a cluster's name or ARN.
func MatchesCluster(pattern, name, arn string) bool {
	matchesARN := arn != "" && wildcard.Match(pattern, arn)
	matchesEither := matchesARN || wildcard.Match(pattern, name)
	if pattern == "" {
		return true
	}
	return name != "" && matchesEither
}

// MatchesPrincipal reports whether a pattern, if there is one, fits a principal: by its ARN, with or without
// the path that aws-auth and sessions drop, or by its short name.
func MatchesPrincipal(pattern, arn string) bool {
	if pattern == "" || arn == "" {
		return pattern == ""
	}
	if iamarn.Parse(arn).Path == "/" && iamarn.Parse(pattern).Kind == iamarn.Role && !strings.HasSuffix(pattern, "*") {
		pattern = iamarn.Identity(pattern) // the plans show this principal only without its path
	}
	return wildcard.Match(pattern, arn) || wildcard.Match(pattern, iamarn.Identity(arn)) ||
		wildcard.Match(pattern, iamarn.Short(arn))
}
