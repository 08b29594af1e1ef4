package teardown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Doomed is a subnet or a security group that a plan destroys. AWS refuses that while a network interface is in it.
type Doomed struct {
	eks.Resource
	Kind  uses.Kind
	ID    string
	Place reading.Place
}

// Interface is a network interface that a live read found in something that is doomed.
type Interface struct {
	ID string
	// In holds the IDs of its subnet and its security groups.
	In                          []string
	Type, Description, Instance string
	IsDetached                  bool
	Tags                        map[string]string
}

// alteredType is a type of resource, of which a plan destroys or updates one.
type alteredType string

// alteredBalancer is the name of a load balancer that a plan destroys or updates.
type alteredBalancer string

var (
	doomable      = map[string]uses.Kind{"aws_subnet": uses.Subnet, "aws_security_group": uses.SecurityGroup}
	balancerTypes = map[string]reading.Shape{"aws_lb": "", "aws_alb": "", "aws_elb": ""}
)

func readNetwork(rd *reading.Reader) {
	isListed := map[string]bool{}
	for _, r := range rd.Plan.Resources {
		if !r.Action.Removes() && r.Action != op.Update {
			continue
		}
		s := rd.Before(r)
		if _, isBalancer := balancerTypes[r.Type]; isBalancer {
			fact.Add(rd.Found, alteredBalancer(s.Text("name")))
		}
		if kind := doomable[r.Type]; kind != "" && r.Action.Removes() && s.Text("id") != "" {
			fact.Add(rd.Found, Doomed{rd.Describe(r), kind, s.Text("id"), s.Place()})
		}
		if !isListed[r.Type] {
			fact.Add(rd.Found, alteredType(r.Type))
			isListed[r.Type] = true
		}
	}
}

// service is something that puts interfaces into a subnet, with the types of resource that take them out again.
type service struct {
	kind string
	// An interface is known by its type, or by how its description begins.
	interfaceType, description string
	owners                     string
}

var services = []service{
	{"NAT gateway", "nat_gateway", "Interface for NAT Gateway", "aws_nat_gateway"},
	{"VPC endpoint", "vpc_endpoint", "VPC Endpoint Interface", "aws_vpc_endpoint"},
	{"transit gateway", "transit_gateway", "Network Interface for Transit Gateway", "aws_ec2_transit_gateway"},
	{"Lambda function", "lambda", "AWS Lambda VPC ENI", "aws_lambda_function"},
	{"file system", "efs", "EFS mount target", "aws_efs_mount_target"},
	{"database", "", "RDSNetworkInterface", "aws_db_ aws_rds_ aws_docdb_ aws_neptune_"},
	{"cache", "", "ElastiCache", "aws_elasticache_"},
	{"control plane", "", "Amazon EKS ", "aws_eks_cluster"},
}

const instanceOwners = "aws_instance aws_spot_ aws_ec2_fleet aws_autoscaling_group aws_eks_node_group aws_eks_cluster"

// owners is what the plans of a run destroy or update, as far as that may free an interface.
type owners struct {
	types     []alteredType
	balancers []alteredBalancer
	// hostnames are those of the load balancers of the objects that go. hasUnnamed is true if one does not show its
	// own.
	hostnames  []string
	hasUnnamed bool
	pools      map[string]bool
	// endsAutoMode is true when EKS removes what Auto Mode has made.
	endsAutoMode bool
}

func ownersIn(run fact.Run, clusters *cluster.Index) owners {
	o := owners{
		types: fact.Gathered[alteredType](run), balancers: fact.Gathered[alteredBalancer](run),
		pools: map[string]bool{},
	}
	for _, change := range fact.Everywhere[object](run) {
		switch {
		case !goes(change):
		case change.Before.kind == poolKind:
			o.pools[change.Before.name] = true
		case len(change.Before.hostnames) > 0:
			o.hostnames = append(o.hostnames, change.Before.hostnames...)
		case change.Before.kind == releaseKind || change.Before.kind == namespaceKind || change.Before.care.By != nil:
			o.hasUnnamed = true
		}
	}
	o.endsAutoMode = slices.ContainsFunc(clusters.All(), func(c *cluster.Joined) bool {
		return c.Core.Before.AutoMode && c.History.Removal() != nil
	})
	return o
}

func (o owners) alter(typePrefixes string) bool {
	return slices.ContainsFunc(o.types, func(altered alteredType) bool {
		return slices.ContainsFunc(strings.Fields(typePrefixes), func(prefix string) bool {
			return strings.HasPrefix(string(altered), prefix)
		})
	})
}

// occupant says what an interface belongs to. It reports false if a plan removes that, or if nothing tells what it is.
func (o owners) occupant(eni Interface) (eks.Occupant, bool) {
	if name, isBalancer := strings.CutPrefix(eni.Description, "ELB "); isBalancer {
		return o.balancer(name)
	}
	if pool := eni.Tags["karpenter.sh/nodepool"]; pool != "" && eni.Instance != "" {
		node := eks.Occupant{Kind: "Karpenter node", Name: eni.Instance, OfKubernetes: true, MayGo: o.hasUnnamed}
		return node, !o.pools[pool] && !o.endsAutoMode
	}
	for _, s := range services {
		if eni.Type != "" && eni.Type == s.interfaceType || strings.HasPrefix(eni.Description, s.description) {
			return eks.Occupant{Kind: s.kind + " interface", Name: eni.ID}, !o.alter(s.owners)
		}
	}
	isOfCNI := strings.HasPrefix(eni.Description, "aws-K8S-") || strings.HasPrefix(eni.Description, "aws-k8s-")
	if eni.IsDetached { // the AWS provider clears some of these away by itself
		detached := eks.Occupant{Kind: "detached interface", Name: eni.ID, OfKubernetes: isOfCNI, MayGo: true}
		return detached, !o.alter("aws_network_interface")
	}
	instance := eks.Occupant{Kind: "instance", Name: eni.Instance, OfKubernetes: isOfCNI}
	return instance, eni.Instance != "" && !o.alter(instanceOwners) && len(o.pools) == 0
}

// balancer takes app/NAME/ID or net/NAME/ID, or the bare name of a classic one.
func (o owners) balancer(name string) (eks.Occupant, bool) {
	if parts := strings.Split(name, "/"); len(parts) == 3 {
		name = parts[1]
	}
	const idLength = 32 // Kubernetes names one after its Service's UID, where no controller does
	isOfKubernetes := strings.HasPrefix(name, "k8s-") || len(name) == idLength && name[0] == 'a'
	isOwned := slices.Contains(o.balancers, alteredBalancer(name)) ||
		o.endsAutoMode && strings.HasPrefix(name, "k8s-") ||
		slices.ContainsFunc(o.hostnames, func(hostname string) bool {
			return strings.HasPrefix(strings.TrimPrefix(hostname, "internal-"), name+"-")
		})
	return eks.Occupant{Kind: "load balancer", Name: name, OfKubernetes: isOfKubernetes, MayGo: o.hasUnnamed}, !isOwned
}

// Occupied lists what is doomed and holds something that no plan removes. It leaves out what a cluster is seen to need
// still, and what has nothing to do with any cluster.
func Occupied(run fact.Run, clusters *cluster.Index, graph *uses.Graph) (found []eks.Occupied) {
	interfaces := fact.Gathered[Interface](run)
	if len(interfaces) == 0 {
		return nil
	}
	planned, within := ownersIn(run, clusters), map[string][]eks.Occupant{}
	for _, eni := range interfaces {
		if occupant, stays := planned.occupant(eni); stays {
			for _, id := range eni.In {
				within[id] = append(within[id], occupant)
			}
		}
	}
	for _, doomed := range fact.Gathered[Doomed](run) {
		occupants := slices.Compact(slices.SortedFunc(slices.Values(within[doomed.ID]), func(a, b eks.Occupant) int {
			return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
		}))
		occupied := eks.Occupied{
			Kind: string(doomed.Kind), Name: doomed.ID, Resource: doomed.Resource, Occupants: occupants,
		}
		c := graph.ClusterOf(doomed.Resource)
		if c != nil {
			occupied.Cluster = c.ID()
		}
		isLost := slices.ContainsFunc(graph.Lost(c), func(lost eks.LostDependency) bool {
			return lost.Name == doomed.ID
		})
		concernsCluster := c != nil || slices.ContainsFunc(occupants, func(o eks.Occupant) bool {
			return o.OfKubernetes
		})
		if len(occupants) > 0 && concernsCluster && !isLost {
			found = append(found, occupied)
		}
	}
	slices.SortFunc(found, func(a, b eks.Occupied) int { return byAddress(a.Resource, b.Resource) })
	return found
}
