package iam

import (
	"slices"
	"strings"
	"sync"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const issuerType = "aws_iam_openid_connect_provider"

// IAM keeps the URL of an OIDC provider without its scheme.
var readBacks = map[string]reading.ReadBack{
	issuerType + ".url":           withoutScheme,
	"data." + issuerType + ".url": withoutScheme,
}

func withoutScheme(url string) string { return strings.TrimPrefix(url, "https://") }

// ownStatements returns the statements of a postponed document, and the texts in them that cannot be relied on.
// The plan shows the url of a new OIDC provider as it was written, and the apply reads the document again once that url
// has lost its scheme. Only the source tells it from the cluster's issuer, which is the same text and keeps its scheme.
func ownStatements(document reading.Side) (statements val.Value, stale []string) {
	answer := sync.OnceValue(func() resolve.Lineage { return document.Argument("statement") })
	for _, provider := range document.Reader.Renewed(issuerType) {
		url := provider.After.Get("url").Text()
		isURL := func(origin resolve.Origin) bool { return origin.Resource == provider && origin.Attribute == "url" }
		if url != withoutScheme(url) && (answer().Opaque() || slices.ContainsFunc(answer().Origins, isURL)) {
			stale = append(stale, url)
		}
	}
	if len(stale) > 0 {
		if written := document.Reader.Resolver.Written(document.Resource, "statement"); written.Data != nil {
			return written, nil
		}
	}
	return document.Value("statement"), stale
}
