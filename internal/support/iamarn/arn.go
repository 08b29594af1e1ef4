// Package iamarn takes apart and compares the ARNs of IAM principals.
package iamarn

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/eks"
)

// Kind is what an ARN names.
type Kind = eks.Kind

// The kinds. Unknown stands for a principal that is not known until the apply.
const (
	Role    Kind = "role"
	User    Kind = "user"
	Root    Kind = "root"
	Session Kind = "session"
	Other   Kind = "other"
	Unknown Kind = "unknown"
)

// AnyAccount takes the place of an account that no plan reveals.
const AnyAccount = "*"

// ARN is a principal's ARN, taken apart.
type ARN struct {
	Partition, Account string
	Kind               Kind
	// Path begins and ends with a slash.
	Path, Name string
}

// Parse takes an ARN apart. Anything that is no principal's is of the kind Other, and keeps its text as its name.
func Parse(text string) ARN {
	parsed, err := arn.Parse(text)
	if err != nil || parsed.Region != "" || parsed.AccountID == "" {
		return ARN{Kind: Other, Name: text}
	}
	a := ARN{Partition: parsed.Partition, Account: parsed.AccountID, Path: "/"}
	kind, rest, _ := strings.Cut(parsed.Resource, "/")
	switch last := strings.LastIndexByte(rest, '/') + 1; {
	case parsed.Service == "iam" && parsed.Resource == "root":
		a.Kind = Root
	case parsed.Service == "iam" && (kind == "role" || kind == "user") && last < len(rest):
		a.Kind, a.Path, a.Name = Kind(kind), "/"+rest[:last], rest[last:]
	case parsed.Service == "sts" && kind == "assumed-role" && strings.IndexByte(rest, '/') > 0:
		a.Kind = Session
		a.Name, _, _ = strings.Cut(rest, "/")
	default:
		return ARN{Kind: Other, Name: text}
	}
	return a
}

// String spells the ARN. A session becomes its role, without the path that a session does not show.
func (a ARN) String() string {
	prefix := "arn:" + a.Partition + ":iam::" + a.Account + ":"
	switch a.Kind {
	case Role, User:
		return prefix + string(a.Kind) + a.Path + a.Name
	case Session:
		return prefix + "role/" + a.Name
	case Root:
		return prefix + "root"
	}
	return a.Name
}

// WithoutPath spells the ARN as aws-auth must have it: a role loses its path, and a user keeps it.
func (a ARN) WithoutPath() string {
	if a.Kind == Role {
		a.Path = "/"
	}
	return a.String()
}

// Identity returns what all spellings of a principal share. IAM names are unique in an account,
// whatever their path or letter case.
func Identity(text string) string {
	a := Parse(text)
	a.Path = "/"
	return strings.ToLower(a.String())
}

// Short drops the partition and account: role/teams/ops.
func Short(text string) string {
	if parsed, err := arn.Parse(text); err == nil && Parse(text).Kind != Other {
		return parsed.Resource
	}
	return text
}

// IsRole reports whether a text is the ARN of a role.
func IsRole(text string) bool { return Parse(text).Kind == Role }

// Root returns the ARN that stands for the principal's whole account.
func (a ARN) Root() string {
	a.Kind = Root
	return a.String()
}
