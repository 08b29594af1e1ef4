// Package managed has the text of the policies that AWS manages, for those that EKS setups commonly use.
package managed

import (
	_ "embed"
	"strings"
)

// table has a line for each policy: its name, a tab, and its document. Only a line that is asked for is parsed.
//
//go:embed policies.tsv
var table string

// IsAWS reports whether an ARN is that of a policy which AWS manages.
func IsAWS(arn string) bool { return strings.Contains(arn, ":iam::aws:policy/") }

// Text returns the document of a policy. The table is of the commercial partition, and is adapted to the ARN's.
func Text(arn string) (document string, ok bool) {
	if !IsAWS(arn) {
		return "", false
	}
	_, rest, ok := strings.Cut(table, "\n"+arn[strings.LastIndexByte(arn, '/')+1:]+"\t")
	document, _, _ = strings.Cut(rest, "\n")
	return strings.ReplaceAll(document, `"arn:aws:`, `"`+arn[:strings.Index(arn, ":iam::")+1]), ok
}
