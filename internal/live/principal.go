package live

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsiam "github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
)

// principalName leaves out patterns, and the stand-ins for names that an apply makes up.
var principalName = regexp.MustCompile(`^[\w+=,.@-]{1,64}$`)

// principalsIn lists the ARNs that an inventory names.
func principalsIn(found *inventory.Inventory) []string {
	var arns []string
	for _, entry := range found.Entries {
		arns = append(arns, entry.Before.Principal)
	}
	for _, use := range found.Uses {
		arns = append(arns, use.Before.Role)
	}
	for _, writer := range found.Writers {
		for _, section := range writer.Before.Sections {
			for _, row := range section.Rows {
				arns = append(arns, row.ARN)
			}
		}
	}
	for _, caller := range found.Callers {
		arns = append(arns, caller.ARN)
	}
	return arns
}

// readPrincipals fetches each role and user once, however many clusters name it and under whichever path.
func (a *account) readPrincipals(ctx context.Context, snapshot *Snapshot, arns []string) {
	spellings := map[string][]string{}
	for _, arn := range slices.Compact(slices.Sorted(slices.Values(arns))) {
		switch parsed := iam.Parse(arn); {
		case parsed.Kind != iam.Role && parsed.Kind != iam.User || parsed.Account == iam.AnyAccount || !principalName.MatchString(parsed.Name):
		case parsed.Account != a.caller.Account || parsed.Partition != a.caller.Partition:
			snapshot.Foreign = append(snapshot.Foreign, arn) // IAM takes a bare name, and would answer with a namesake
		default:
			spellings[iam.Identity(arn)] = append(spellings[iam.Identity(arn)], arn)
		}
	}
	client, identities := awsiam.NewFromConfig(a.config), slices.Sorted(maps.Keys(spellings))
	var unread misses
	for i, read := range inParallel(identities, func(identity string) (inventory.Principal, error) {
		return a.readPrincipal(ctx, client, iam.Parse(spellings[identity][0]))
	}) {
		switch spelled := spellings[identities[i]]; {
		case isNotFound(read.err):
			for _, arn := range spelled {
				snapshot.Principals = append(snapshot.Principals, seen(inventory.Principal{ARN: arn, FixedName: true, Missing: true}))
			}
		case read.err != nil:
			unread.add(spelled[0], read.err)
		default:
			snapshot.Principals = append(snapshot.Principals, seen(read.value))
		}
	}
	noteUnread(&snapshot.Inventory, inventory.ClusterRef{}, "whether IAM has deleted or recreated "+unread.String(), unread.first)
}

func (a *account) readPrincipal(ctx context.Context, client *awsiam.Client, arn iam.ARN) (inventory.Principal, error) {
	principal := inventory.Principal{FixedName: true}
	if arn.Kind == iam.Role {
		out, err := call(ctx, a.calls, client.GetRole, &awsiam.GetRoleInput{RoleName: &arn.Name})
		if err != nil {
			return principal, err
		}
		principal.ARN, principal.CreatedAt = aws.ToString(valueOf(out.Role).Arn), aws.ToTime(valueOf(out.Role).CreateDate)
	} else {
		out, err := call(ctx, a.calls, client.GetUser, &awsiam.GetUserInput{UserName: &arn.Name})
		if err != nil {
			return principal, err
		}
		principal.ARN, principal.CreatedAt = aws.ToString(valueOf(out.User).Arn), aws.ToTime(valueOf(out.User).CreateDate)
	}
	if principal.ARN == "" {
		return principal, errEmptyAnswer
	}
	return principal, nil
}
