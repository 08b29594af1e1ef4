package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/access"
)

// entryWithPolicies is an access entry. The read of its policies can fail by itself.
type entryWithPolicies struct {
	access.Entry
	policies    []types.AssociatedAccessPolicy
	policiesErr error
}

// listEntries returns the principals that have an entry.
func (s *surveyor) listEntries(ctx context.Context) ([]string, error) {
	pages := awseks.NewListAccessEntriesPaginator(s.eks, &awseks.ListAccessEntriesInput{ClusterName: &s.ref.Name})
	return listNames(ctx, s.calls, pages, func(page *awseks.ListAccessEntriesOutput) []string {
		return page.AccessEntries
	})
}

func (s *surveyor) readEntries(ctx context.Context, found *fact.Inventory) {
	principals, err := s.listEntries(ctx)
	var undescribed, withoutPolicies misses
	for i, read := range inParallel(principals, func(arn string) (entryWithPolicies, error) {
		return s.readEntry(ctx, arn)
	}) {
		arn, entry := principals[i], read.value
		switch {
		case isNotFound(read.err) || isNotFound(entry.policiesErr):
			continue // deleted since it was listed
		case read.err != nil:
			undescribed.add(arn, read.err)
			entry.Entry = access.Entry{
				ClusterRef: s.ref, Principal: arn, Type: eks.StandardEntry, GroupsUnknown: true, PoliciesUnknown: true,
			}
		case entry.policiesErr != nil:
			withoutPolicies.add(arn, entry.policiesErr)
			entry.PoliciesUnknown = true
		}
		fact.Add(found, seen(entry.Entry))
		for _, policy := range entry.policies {
			scope := valueOf(policy.AccessScope)
			fact.Add(found, seen(access.Association{
				ClusterRef: s.ref, Principal: arn,
				Policy: access.NewAccessPolicy(aws.ToString(policy.PolicyArn), string(scope.Type),
					slices.Sorted(slices.Values(scope.Namespaces))),
			}))
		}
	}
	s.survey.Entries = err == nil && undescribed.first == nil
	recordUnread(found, s.ref, eks.LiveEntries, "the list of access entries", err)
	recordUnread(found, s.ref, eks.LiveEntries, "the access entry of "+undescribed.String(), undescribed.first)
	recordUnread(found, s.ref, eks.LiveEntries, "the policies of "+withoutPolicies.String(), withoutPolicies.first)
}

func (s *surveyor) readEntry(ctx context.Context, arn string) (entry entryWithPolicies, err error) {
	out, err := call(ctx, s.calls, s.eks.DescribeAccessEntry, &awseks.DescribeAccessEntryInput{
		ClusterName: &s.ref.Name, PrincipalArn: &arn,
	})
	if err != nil {
		return entry, err
	}
	described := out.AccessEntry
	if described == nil {
		return entry, errEmptyAnswer
	}
	entry.Entry = access.Entry{
		ClusterRef: s.ref, Principal: arn, Type: cmp.Or(aws.ToString(described.Type), eks.StandardEntry),
		Username: aws.ToString(described.Username), Groups: slices.Sorted(slices.Values(described.KubernetesGroups)),
		CreatedAt: aws.ToTime(described.CreatedAt),
	}
	if takesPolicies := entry.Type == eks.StandardEntry || entry.Type == "EC2"; takesPolicies {
		pages := awseks.NewListAssociatedAccessPoliciesPaginator(s.eks, &awseks.ListAssociatedAccessPoliciesInput{
			ClusterName: &s.ref.Name, PrincipalArn: &arn,
		})
		entry.policies, entry.policiesErr = list(ctx, s.calls,
			pages, func(page *awseks.ListAssociatedAccessPoliciesOutput) []types.AssociatedAccessPolicy {
				return page.AssociatedAccessPolicies
			})
	}
	return entry, nil
}
