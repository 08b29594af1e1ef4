// Package dated holds the facts that AWS changes over time, each with its source and the day on which that was read.
// Rules read the same file as data.dated.
package dated

import (
	_ "embed"
	"encoding/json"
	"reflect"
	"sync"
)

//go:embed facts.json
var text []byte

// Stamp says where a part comes from. Every date here is written as 2026-03-23, so that dates compare as text.
type Stamp struct {
	Source  string `json:"source"`
	Checked string `json:"checked"`
}

// Support is the life of a Kubernetes version on EKS.
type Support struct {
	Released     string `json:"released"`
	StandardEnds string `json:"standard_ends"`
	// ExtendedEnds equals StandardEnds for a version that had no extended support.
	ExtendedEnds string `json:"extended_ends"`
}

// Table is the content of facts.json. A key that it lacks may be newer than it, and so proves nothing.
type Table struct {
	Kubernetes struct {
		Stamp
		Versions map[string]Support `json:"versions"`
	} `json:"kubernetes"`
	// Oldest is the oldest version that EKS was seen to accept, which can outlast its extended support.
	Oldest struct {
		Stamp
		Version string `json:"version"`
	} `json:"oldest"`
	// Skew is how far nodes may trail their control plane.
	Skew struct {
		Stamp
		Minors int `json:"minors"`
	} `json:"skew"`
	Images struct {
		Stamp
		// LastVersion is keyed by the start of an AMI type.
		LastVersion map[string]string `json:"last_version"`
	} `json:"images"`
	Instances struct {
		Stamp
		// Architecture is arm64 or x86_64, by the part of an instance type before its dot.
		Architecture map[string]string `json:"architecture"`
	} `json:"instances"`
	Zones struct {
		Stamp
		// Refused holds the IDs of the zones in which a cluster can have no subnet.
		Refused []string `json:"refused"`
	} `json:"zones"`
	Karpenter struct {
		Stamp
		// Minimum is the first release that supports a version of Kubernetes.
		Minimum map[string]string `json:"minimum"`
	} `json:"karpenter"`
	Autoscaler struct {
		Stamp
		// FirstChart is the first version of the cluster autoscaler's chart that installs a minor version of it.
		FirstChart map[string]string `json:"first_chart"`
	} `json:"autoscaler"`
}

// Stamps returns that of each part.
func (t *Table) Stamps() (stamps []Stamp) {
	for _, part := range reflect.ValueOf(*t).Fields() {
		stamps = append(stamps, part.FieldByName("Stamp").Interface().(Stamp))
	}
	return stamps
}

// Facts returns the table, which the caller must not change.
var Facts = sync.OnceValue(decode[*Table])

// Document returns the table as the rules see it, which the caller must not change.
var Document = sync.OnceValue(decode[map[string]any])

func decode[T any]() (table T) {
	if err := json.Unmarshal(text, &table); err != nil {
		panic(err) // the file is built in, and a test reads it
	}
	return table
}
