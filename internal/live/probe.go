package live

import (
	"cmp"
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

// probe is one look at a cluster for the IDs and ARNs that it names.
type probe struct {
	part eks.LivePart
	what string
	// settles lists the touches that it can tie to the cluster. With none, it is not made.
	settles []uses.Touch
	names   func(context.Context) ([]string, error)
}

// probe stops at the first sign that a cluster is touched, and so tries the cheapest looks first.
func (s *searcher) probe(ctx context.Context, c *surveyor) (v verdict) {
	if v.through = s.inDescription(c); v.through != nil {
		return v
	}
	for _, p := range s.probesOf(c) {
		if len(p.settles) == 0 {
			continue
		}
		names, err := []string(nil), errSkipped
		if !c.skips(p.part) {
			names, err = p.names(ctx)
		}
		if v.through = s.leads.among("", c.place(), names...); v.through != nil {
			return v
		}
		v.gaps = append(v.gaps, gaps(c.ref, p.part, p.what, err, p.settles)...)
	}
	return v
}

func (s *surveyor) place() reading.Place {
	return reading.Place{Account: s.ref.Account, Region: s.ref.Region}
}

// inDescription needs no further call. The subnets and security groups of nodes are in the cluster's own VPC.
func (s *searcher) inDescription(c *surveyor) *uses.Touch {
	state, at := c.state(), c.place()
	named := slices.Concat(state.Subnets.List, state.SecurityGroups.List, []string{
		state.OwnGroup, state.Role, aws.ToString(valueOf(c.cluster.ComputeConfig).NodeRoleArn),
	})
	return cmp.Or(
		s.leads.among(uses.VPC, at, state.VPC), s.leads.among("", at, named...),
		s.leads.among(uses.Key, at, state.KMSKey), s.leads.among(uses.Issuer, at, state.Issuer),
		s.leads.among(uses.LogGroup, at, "/aws/eks/"+c.ref.Name+"/cluster"),
	)
}

func (s *searcher) probesOf(c *surveyor) []probe {
	roles, principals := s.touchesOf(uses.Role), s.touchesOf(uses.Role, uses.User)
	entries := probe{eks.LiveEntries, "the access entries", principals, c.listEntries}
	rows := probe{eks.LiveAWSAuth, "aws-auth", principals, principalsOf(c.readAWSAuth)}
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
		{eks.LiveNodes, "the Fargate profiles", roles, principalsOf(c.readFargateProfiles)},
		{eks.LiveAddons, "the add-ons", roles, c.namedByAddons},
		{eks.LivePodIdentities, "the Pod Identity associations", forPods, principalsOf(c.readPodIdentities)},
		rows,
	}
}

// principalsOf makes a probe of a reader.
func principalsOf(read func(context.Context, *fact.Inventory)) func(context.Context) ([]string, error) {
	return func(ctx context.Context) ([]string, error) {
		var found fact.Inventory
		read(ctx, &found)
		if failures := fact.All[fact.Unknown](&found); len(failures) > 0 {
			return principalsIn(&found), errors.New(failures[0].Error)
		}
		return principalsIn(&found), nil
	}
}

func (s *surveyor) namedByNodeGroups(ctx context.Context) (names []string, err error) {
	groups, err := s.describeNodeGroups(ctx)
	for _, group := range groups {
		names = append(names, aws.ToString(group.NodeRole), aws.ToString(valueOf(group.LaunchTemplate).Id))
	}
	return names, err
}

func (s *surveyor) namedByAddons(ctx context.Context) (names []string, err error) {
	addons, err := s.describeAddons(ctx)
	for _, addon := range addons {
		names = append(names, aws.ToString(addon.ServiceAccountRoleArn))
	}
	return names, err
}
