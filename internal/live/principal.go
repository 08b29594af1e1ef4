package live

import (
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsiam "github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/workload"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// global stands for the region of IAM, which has none.
const global = ""

// principalName leaves out patterns, and the stand-ins for names that an apply makes up.
var principalName = regexp.MustCompile(`^[\w+=,.@-]{1,64}$`)

// principalsIn lists the ARNs that an inventory names.
func principalsIn(found *fact.Inventory) []string {
	var arns []string
	for _, entry := range fact.Objects[access.Entry](found) {
		arns = append(arns, entry.Before.Principal)
	}
	for _, use := range fact.Objects[access.Use](found) {
		arns = append(arns, use.Before.Role)
	}
	for _, writer := range fact.Objects[access.Writer](found) {
		for _, section := range writer.Before.Sections {
			for _, row := range section.Rows {
				arns = append(arns, row.ARN)
			}
		}
	}
	for _, account := range fact.Objects[workload.Account](found) {
		arns = append(arns, account.Before.Role)
	}
	for _, association := range fact.Objects[workload.Association](found) {
		arns = append(arns, association.Before.Role, association.Before.Target)
	}
	for _, caller := range fact.All[iam.Caller](found) {
		arns = append(arns, caller.ARN)
	}
	return arns
}

// byAccount sorts out the ARNs of the roles and users that IAM can be asked about.
func byAccount(arns []string) map[string][]string {
	sorted := map[string][]string{}
	for _, arn := range slices.Compact(slices.Sorted(slices.Values(arns))) {
		parsed := iamarn.Parse(arn)
		if slices.Contains([]iamarn.Kind{iamarn.Role, iamarn.User}, parsed.Kind) &&
			parsed.Account != iamarn.AnyAccount && principalName.MatchString(parsed.Name) {
			sorted[parsed.Account] = append(sorted[parsed.Account], arn)
		}
	}
	return sorted
}

// readPrincipals fetches each role and user once, however many clusters name it and under whichever path.
func (a *account) readPrincipals(ctx context.Context, arns []string) *Snapshot {
	snapshot, spellings := &Snapshot{}, map[string][]string{}
	for _, arn := range arns {
		if iamarn.Parse(arn).Partition != a.caller.Partition {
			snapshot.Foreign = append(snapshot.Foreign, arn) // IAM takes a bare name, and would answer with a namesake
		} else {
			spellings[iamarn.Identity(arn)] = append(spellings[iamarn.Identity(arn)], arn)
		}
	}
	client, identities := awsiam.NewFromConfig(a.config), slices.Sorted(maps.Keys(spellings))
	var unread misses
	for i, read := range inParallel(identities, func(identity string) (iam.Principal, error) {
		return a.readPrincipal(ctx, client, iamarn.Parse(spellings[identity][0]))
	}) {
		switch spelled := spellings[identities[i]]; {
		case isNotFound(read.err):
			for _, arn := range spelled {
				fact.Add(&snapshot.Inventory, seen(iam.Principal{ARN: arn, FixedName: true, Missing: true}))
			}
		case read.err != nil:
			unread.add(spelled[0], read.err)
		default:
			fact.Add(&snapshot.Inventory, seen(read.value))
		}
	}
	recordUnread(&snapshot.Inventory, fact.ClusterRef{}, eks.LiveIAM, "IAM's record of "+unread.String(), unread.first)
	return snapshot
}

func (a *account) readPrincipal(ctx context.Context, client *awsiam.Client, arn iamarn.ARN) (iam.Principal, error) {
	principal := iam.Principal{FixedName: true}
	if arn.Kind == iamarn.Role {
		out, err := call(ctx, a.pacerIn(global), client.GetRole, &awsiam.GetRoleInput{RoleName: &arn.Name})
		if err != nil {
			return principal, err
		}
		principal.ARN = aws.ToString(valueOf(out.Role).Arn)
		principal.CreatedAt = aws.ToTime(valueOf(out.Role).CreateDate)
		principal.Boundary = aws.ToString(valueOf(valueOf(out.Role).PermissionsBoundary).PermissionsBoundaryArn)
		if policy, err := url.PathUnescape(aws.ToString(valueOf(out.Role).AssumeRolePolicyDocument)); err == nil &&
			policy != "" {
			principal.SetTrust(val.Value{Data: policy})
		}
	} else {
		out, err := call(ctx, a.pacerIn(global), client.GetUser, &awsiam.GetUserInput{UserName: &arn.Name})
		if err != nil {
			return principal, err
		}
		principal.ARN = aws.ToString(valueOf(out.User).Arn)
		principal.CreatedAt = aws.ToTime(valueOf(out.User).CreateDate)
	}
	if principal.ARN == "" {
		return principal, errEmptyAnswer
	}
	return principal, nil
}
