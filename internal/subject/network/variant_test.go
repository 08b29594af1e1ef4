package network_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// variant is a real plan that a test changes.
type variant struct {
	t testing.TB
	reading.Input
	// live holds facts as a live read would add them.
	live fact.Inventory
}

func vary(t testing.TB, name string) *variant {
	t.Helper()
	return &variant{t: t, Input: subjecttest.Case{Name: name}.Inputs(t)[0]}
}

// find returns the first resource whose address begins so.
func (v *variant) find(address string) *planparse.Resource {
	return subjecttest.Find(v.t, v.Resources, func(r *planparse.Resource) bool {
		return strings.HasPrefix(r.Address, address)
	})
}

func (v *variant) id(address string) string { return v.find(address).Before.Get("id").Text() }

func with(value val.Value, fields object) val.Value {
	if data, exists := value.Data.(object); exists {
		data = maps.Clone(data)
		maps.Copy(data, fields)
		value.Data = data
	}
	return value
}

// set changes both sides of a resource.
func (v *variant) set(address string, fields object) {
	r := v.find(address)
	r.Before, r.After = with(r.Before, fields), with(r.After, fields)
}

func (v *variant) update(address string, fields object) {
	r := v.find(address)
	r.Action, r.After = op.Update, with(r.Before, fields)
}

func (v *variant) add(address string, action op.Action, fields object) {
	r := &planparse.Resource{Address: address, Mode: v.find("aws_vpc.").Mode, Action: action, Planned: true}
	r.Type, r.Name, _ = strings.Cut(address, ".")
	if r.Existed() {
		r.Before = val.Value{Data: fields}
	}
	if r.Remains() {
		r.After = val.Value{Data: fields}
	}
	v.Resources = append(v.Resources, r)
}

// keep takes back the change to a resource.
func (v *variant) keep(address string) {
	r := v.find(address)
	r.Action, r.After = op.None, r.Before
}

func (v *variant) drop(address string) {
	unwanted := v.find(address)
	v.Resources = slices.DeleteFunc(v.Resources, func(r *planparse.Resource) bool { return r == unwanted })
}

func (v *variant) cluster() eks.Cluster {
	inventory, err := model.Read(v.Input)
	if err != nil {
		v.t.Fatal(err)
	}
	v.live.Origin = eks.FromLive
	return model.Build([]*fact.Inventory{inventory, &v.live}, model.Options{}).Clusters[0]
}

// flow returns the last flow of a kind.
func (v *variant) flow(kind eks.FlowKind) eks.Flow {
	flows := v.cluster().Flows
	slices.SortStableFunc(flows, func(a, b eks.Flow) int { return cmp.Compare(b.Subnet, a.Subnet) })
	return subjecttest.Find(v.t, flows, func(flow eks.Flow) bool { return flow.Kind == kind })
}

const (
	exclusiveType   = "aws_vpc_security_group_rules_exclusive"
	ingressRuleType = "aws_vpc_security_group_ingress_rule"
	egressRuleType  = "aws_vpc_security_group_egress_rule"
	dnsSupport      = "enable_dns_support"
)
