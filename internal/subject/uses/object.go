package uses

import (
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// Object is the identity of something in AWS. All the spellings of one, such as a name and an ARN, give equal objects.
type Object struct {
	// Kind is empty for something that the apply has yet to make, and whose ID is a stand-in.
	Kind Kind
	// ID is as EC2 gives it, or a name, which for IAM is in lower case. An issuer's is its URL without the scheme.
	ID string
	// Account and Region are set as far as a name needs them to be unique, and as far as they are known.
	Account, Region string
}

// Kind is what an object is, in the words of a report.
type Kind string

// The kinds that other packages ask for, or that have names.
const (
	VPC                 Kind = "VPC"
	Subnet              Kind = "subnet"
	SecurityGroup       Kind = "security group"
	RouteTable          Kind = "route table"
	NATGateway          Kind = "NAT gateway"
	Endpoint            Kind = "VPC endpoint"
	LaunchTemplate      Kind = "launch template"
	LaunchConfiguration Kind = "launch configuration"
	ScalingGroup        Kind = "Auto Scaling group"
	PlacementGroup      Kind = "placement group"
	TargetGroup         Kind = "target group"
	Image               Kind = "image"
	KeyPair             Kind = "key pair"
	Role                Kind = "role"
	User                Kind = "user"
	Policy              Kind = "policy"
	InstanceProfile     Kind = "instance profile"
	Issuer              Kind = "OIDC issuer"
	Key                 Kind = "KMS key"
	LogGroup            Kind = "log group"
	Cluster             Kind = "cluster"
	NodeGroup           Kind = "node group"
	FargateProfile      Kind = "Fargate profile"

	// byShape is for an attribute whose value says what it names.
	byShape Kind = ""
)

// idPrefixes gives the kind of each ID that EC2 makes up. Those are unique across accounts and regions.
var idPrefixes = map[string]Kind{
	"vpc": VPC, "subnet": Subnet, "sg": SecurityGroup, "rtb": RouteTable, "lt": LaunchTemplate,
	"acl": "network ACL", "nat": NATGateway, "igw": "internet gateway", "eigw": "egress-only gateway",
	"vgw": "VPN gateway", "tgw": "transit gateway", "tgw-rtb": "transit gateway route table",
	"tgw-attach": "transit gateway attachment", "pcx": "peering connection", "vpce": Endpoint,
	"pl": "prefix list", "eipalloc": "Elastic IP", "eni": "network interface", "dopt": "DHCP option set",
	"ami": Image, "cr": "capacity reservation", "i": "instance",
}

// arnKinds is keyed by the service and the start of the resource.
var arnKinds = map[string]Kind{
	"iam:role": Role, "iam:user": User, "iam:policy": Policy, "iam:instance-profile": InstanceProfile,
	"iam:oidc-provider": Issuer, "kms:key": Key, "kms:alias": Key, "eks:cluster": Cluster,
	"elasticloadbalancing:targetgroup": TargetGroup,
}

// IsIAM reports whether names of the kind are unique in an account, whatever the region and the letter case.
func (k Kind) IsIAM() bool { return k == Role || k == User || k == Policy || k == InstanceProfile }

var ec2ID = regexp.MustCompile(`^([a-z-]+)-[0-9a-f]+$`)

// Named returns the object that a text names: an ID, an ARN, or the name of one of the given kind in the given place.
func Named(text string, kind Kind, at reading.Place) (Object, bool) {
	if fact.IsStandIn(text) && kind != Issuer {
		return Object{ID: text}, true
	}
	if found, ok := recognize(text); ok && (kind == byShape || kind == found.Kind || arn.IsARN(text)) {
		return found, true
	}
	return inPlace(kind, text, at), text != "" && kind != byShape
}

// recognize returns the object that an ID or an ARN names.
func recognize(text string) (Object, bool) {
	if !arn.IsARN(text) {
		dash := strings.LastIndexByte(text, '-')
		kind := idPrefixes[text[:max(dash, 0)]]
		return Object{Kind: kind, ID: text}, kind != "" && ec2ID.MatchString(text)
	}
	parsed, _ := arn.Parse(text) // IsARN has held
	head, name, _ := strings.Cut(parsed.Resource, "/")
	kind := arnKinds[parsed.Service+":"+head]
	switch {
	case parsed.Service == "ec2":
		return recognize(name)
	case head == "alias":
		name = parsed.Resource
	}
	place := reading.Place{Account: parsed.AccountID, Region: parsed.Region}
	return inPlace(kind, name, place), kind != "" && name != ""
}

func inPlace(kind Kind, name string, at reading.Place) Object {
	if at.Account == iamarn.AnyAccount {
		at.Account = ""
	}
	switch {
	case kind == Issuer:
		return Object{Kind: kind, ID: strings.TrimPrefix(name, "https://")}
	case kind.IsIAM():
		return Object{Kind: kind, ID: strings.ToLower(reading.LastSegment(name)), Account: at.Account}
	case kind == VPC || kind == Subnet || kind == SecurityGroup || kind == RouteTable:
		return Object{Kind: kind, ID: name}
	}
	return Object{Kind: kind, ID: name, Account: at.Account, Region: at.Region}
}

// Fits reports whether two objects may be one, since either can lack its account or region.
func (o Object) Fits(other Object) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return o.anywhere() == other.anywhere() && agree(o.Account, other.Account) && agree(o.Region, other.Region)
}

func (o Object) anywhere() Object { return Object{Kind: o.Kind, ID: o.ID} }

// IsNew reports whether the apply has yet to make the object.
func (o Object) IsNew() bool { return o.Kind == "" }
