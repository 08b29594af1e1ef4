package live

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/uses"
)

// verdict says by what a cluster is touched, or else what went unread that might have shown it.
type verdict struct {
	through *uses.Touch
	gaps    []Gap
}

// probe is one look at a cluster for the objects that it names.
type probe struct {
	part eks.LivePart
	what string
	// settles lists the touches that it can tie to the cluster. With none, it is not made.
	settles []uses.Touch
	look    look
}

type look func(context.Context) ([]uses.Object, error)

// probe stops at the first sign that a cluster is touched, and so tries the cheapest looks first.
func (s *searcher) probe(ctx context.Context, c *surveyor) (v verdict) {
	if v.through = s.inDescription(c); v.through != nil {
		return v
	}
	for _, p := range s.probesOf(c) {
		if len(p.settles) == 0 {
			continue
		}
		objects, err := []uses.Object(nil), errSkipped
		if p.part == eks.LiveNetwork && c.skips(eks.LiveNodes) { // the node groups name the templates
			p.part = eks.LiveNodes
		}
		if !c.skips(p.part) {
			objects, err = p.look(ctx)
		}
		if v.through = s.leads.among(objects); v.through != nil {
			return v
		}
		v.gaps = append(v.gaps, gaps(c.ref, p.part, p.what, err, p.settles)...)
	}
	return v
}

// inDescription needs no further call. The subnets and security groups of nodes are in the cluster's own VPC.
func (s *searcher) inDescription(c *surveyor) *uses.Touch {
	state := c.state()
	return s.leads.among(slices.Concat(
		c.named(uses.VPC, state.VPC), c.named(uses.Subnet, state.Subnets.List...),
		c.named(uses.SecurityGroup, state.SecurityGroups.List...), c.named(uses.SecurityGroup, state.OwnGroup),
		c.named(uses.Role, state.Role, aws.ToString(valueOf(c.cluster.ComputeConfig).NodeRoleArn)),
		c.named(uses.Key, state.KMSKey), c.named(uses.Issuer, state.Issuer),
		c.named(uses.LogGroup, "/aws/eks/"+c.ref.Name+"/cluster"),
	))
}

func (s *searcher) probesOf(c *surveyor) []probe {
	roles, principals := s.touchesOf(uses.Role), s.touchesOf(uses.Role, uses.User)
	entries := probe{eks.LiveEntries, "the access entries", principals, c.namedByEntries}
	rows := probe{eks.LiveAWSAuth, "aws-auth", principals, objectsOf(c.readAWSAuth)}
	switch c.state().Mode {
	case eks.ConfigMapMode:
		entries.settles = nil
	case eks.APIMode:
		rows.settles = nil
	}
	forPods := slices.DeleteFunc(slices.Clone(roles), func(t uses.Touch) bool { return s.roles[t.Object].barsPods })
	return []probe{
		entries,
		{eks.LiveNodes, "the node groups", s.touchesOf(uses.Role, uses.LaunchTemplate), c.namedByNodeGroups},
		{eks.LiveNodes, "the Fargate profiles", roles, objectsOf(c.readFargateProfiles)},
		{eks.LiveAddons, "the add-ons", roles, c.namedByAddons},
		{eks.LivePodIdentities, "the Pod Identity associations", forPods, objectsOf(c.readPodIdentities)},
		{eks.LiveNetwork, "the launch templates", s.touchesOf(inTemplates...), objectsOf(c.readNodeGroups)},
		rows,
	}
}

// objectsOf makes a probe of a reader, through the graph of uses.
func objectsOf(read func(context.Context, *fact.Inventory)) look {
	return func(ctx context.Context) (objects []uses.Object, err error) {
		var found fact.Inventory
		read(ctx, &found)
		recordUses(&found)
		for _, node := range fact.Objects[uses.Node](&found) {
			for _, link := range node.Before.Links {
				objects = append(objects, link.To)
			}
		}
		if failures := fact.All[fact.Unknown](&found); len(failures) > 0 {
			return objects, errors.New(failures[0].Error)
		}
		return objects, nil
	}
}

func (s *surveyor) named(kind uses.Kind, texts ...string) (objects []uses.Object) {
	for _, text := range texts {
		if object, ok := uses.Named(text, kind, reading.Place{Account: s.ref.Account, Region: s.ref.Region}); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

func (s *surveyor) namedByEntries(ctx context.Context) ([]uses.Object, error) {
	principals, err := s.listEntries(ctx)
	return s.named("", principals...), err
}

func (s *surveyor) namedByNodeGroups(ctx context.Context) (objects []uses.Object, err error) {
	groups, err := s.describeNodeGroups(ctx)
	for _, group := range groups {
		objects = append(objects,
			s.named("", aws.ToString(group.NodeRole), aws.ToString(valueOf(group.LaunchTemplate).Id))...)
	}
	return objects, err
}

// inTemplates lists what only a launch template ties to a cluster.
var inTemplates = []uses.Kind{uses.Key, uses.KeyPair, uses.PlacementGroup, uses.Image}

func (s *surveyor) namedByAddons(ctx context.Context) (objects []uses.Object, err error) {
	addons, err := s.describeAddons(ctx)
	for _, addon := range addons {
		objects = append(objects, s.named("", aws.ToString(addon.ServiceAccountRoleArn))...)
	}
	return objects, err
}
