package eks

// The keys of aws-auth that EKS reads.
const (
	MapRoles    = "mapRoles"
	MapUsers    = "mapUsers"
	MapAccounts = "mapAccounts"
)

// Row is one mapping in aws-auth.
type Row struct {
	// Key is mapRoles, mapUsers or mapAccounts.
	Key string `json:"key"`
	// ARN is as written, and empty when the row names none. In mapAccounts it is the account.
	ARN  string `json:"arn"`
	Kind Kind   `json:"kind"`
	// WithoutPath is the ARN as EKS would have to find it.
	WithoutPath string   `json:"without_path"`
	Username    string   `json:"username"`
	Groups      []string `json:"groups"`
	// OtherKeys lists the row's keys that mean nothing to EKS.
	OtherKeys []string `json:"other_keys"`
	// Mistyped lists the row's keys whose value is of the wrong type, which EKS skips.
	Mistyped []string `json:"mistyped"`
}

// What a writer owns.
const (
	WritesObject Writes = "object"
	WritesData   Writes = "data"
	WritesScript Writes = "script"
)

// Writer is something that writes aws-auth.
type Writer struct {
	Resource
	// Writes says what it owns: the whole ConfigMap, some keys of its data, or nothing, as a script.
	Writes Writes `json:"writes"`
	// Method is how it makes its first write: create fails if the ConfigMap is there, patch if it is not, and apply
	// never.
	Method Method `json:"method"`
	// InCluster is true for a script that runs in a pod.
	InCluster bool    `json:"in_cluster"`
	Force     bool    `json:"force"`
	Order     Order   `json:"order"`
	Before    Content `json:"before"`
	After     Content `json:"after"`
}

// Content is what a writer holds on one side of the apply.
type Content struct {
	Exists bool `json:"exists"`
	// Keys lists the keys that it sets.
	Keys   []string   `json:"keys"`
	Rows   []Row      `json:"rows"`
	Errors []KeyError `json:"errors"`
}

// KeyError is a key of aws-auth that EKS cannot read.
type KeyError struct {
	Key     string `json:"key"`
	Problem string `json:"problem"`
}

// Writes is what a writer of aws-auth owns.
type Writes string

// Method is how a writer of aws-auth makes its first write.
type Method string
