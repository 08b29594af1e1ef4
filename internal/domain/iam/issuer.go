package iam

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const issuerType = "aws_iam_openid_connect_provider"

// IAM keeps the URL of an OIDC provider without its scheme.
var readBacks = map[string]domain.ReadBack{
	issuerType + ".url":           withoutScheme,
	"data." + issuerType + ".url": withoutScheme,
}

func withoutScheme(url string) string { return strings.TrimPrefix(url, "https://") }

// asReadInTheApply corrects a postponed document. The plan shows the url of a new OIDC provider in it as it was
// written, and the apply reads the document again once that url has lost its scheme.
func asReadInTheApply(document domain.Side, text string) string {
	if !strings.Contains(text, "https://") {
		return text
	}
	statements := document.Argument("statement")
	for _, provider := range document.Reader.All(issuerType) {
		url := provider.After.Get("url").Text()
		readsURL := func(o resolve.Origin) bool { return o.Resource == provider && o.Attribute == "url" }
		switch {
		case !domain.IsRenewed(provider) || url == withoutScheme(url):
		case slices.ContainsFunc(statements.Origins, readsURL):
			text = strings.ReplaceAll(text, url, withoutScheme(url))
		case statements.Opaque(): // the same text may come from the cluster, and then keeps its scheme
			text = strings.ReplaceAll(text, url, val.Hole)
		}
	}
	return text
}
