// Package schema holds the published JSON Schemas. A test keeps them equal to the Go types.
package schema

import (
	_ "embed"
)

// EKS is the schema of input.eks.
//
//go:embed eks.json
var EKS []byte
