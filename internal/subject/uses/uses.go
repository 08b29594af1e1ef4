// Package uses holds one graph that leads outward from each cluster: to its subnets, security groups, roles, keys and
// launch templates, and on from those, by identity and across plans, states and the account.
//
// It says what is still in use when it goes, which changes concern a cluster at all, and which objects a plan touches.
package uses

import (
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
)

// Reading says what a plan tells of who uses what.
var Reading = reading.Subject{Types: tableTypes(), Survey: readNodes}

// Losses names the types of which the graph judges all that matters: whether they are still there, and switched on.
var Losses = reading.Subject{
	Types: map[string]reading.Shape{
		"aws_placement_group": "", "aws_key_pair": "", "aws_ami": "", "aws_ami_copy": "",
		"aws_ec2_capacity_reservation": "", "aws_kms_alias": "",
		"aws_kms_key": "", "aws_kms_replica_key": "", "aws_kms_external_key": "", "aws_kms_replica_external_key": "",
	},
	Read: func(rd *reading.Reader) {
		for _, key := range rd.Managed(typesOf(Key)...) {
			rd.Latest(key).Attend("is_enabled")
			rd.Latest(key).Attend("enabled")
		}
	},
}

// Node is one resource, or one object that was read live, on one side of the apply.
type Node struct {
	// Is lists the identities by which others name it. The first is its own, and a part of something may have none.
	Is []Object
	// Name is the first of them as it is spelt.
	Name  string
	Links []Link
	// In is the cluster that it is, or lives in. It is empty for what an account owns.
	In fact.ClusterRef
	// IsDisabled is true for a key that is switched off.
	IsDisabled bool
	// ShowsEKS is true when it is plainly made for a cluster, as a role that EKS may assume is.
	ShowsEKS bool
}

// Link is an attribute that names another object.
type Link struct {
	To        Object
	Relation  Relation
	Attribute string
}

// Relation is what a link means to the one that has it.
type Relation int

// The relations.
const (
	// Uses makes the other object a concern of whichever cluster this one is. Its loss is for other subjects to judge.
	Uses Relation = iota
	// Needs is Uses, for an object without which this one cannot work.
	Needs
	// PartOf runs the other way: a route concerns whichever cluster its table does.
	PartOf
)
