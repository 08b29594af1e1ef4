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
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

// readActivity reads updates and identity providers together: only an update says when a provider changed, or that it
// failed to.
func (s *surveyor) readActivity(ctx context.Context, found *fact.Inventory) {
	updates, updatesErr := s.updates(ctx)
	for _, update := range updates {
		if update.Status == types.UpdateStatusInProgress && !slices.Contains(s.survey.Updates, string(update.Type)) {
			s.survey.Updates = append(s.survey.Updates, string(update.Type))
		}
	}
	if updatesErr != nil {
		updates = nil // the latest may be among the unread
	}
	configs, err := s.identityProviders(ctx)
	for _, config := range configs {
		provider := cluster.IdentityProvider{
			ClusterRef: s.ref, Name: aws.ToString(config.IdentityProviderConfigName),
			Issuer: aws.ToString(config.IssuerUrl), Status: string(config.Status),
		}
		if update := updateBehind(config.Status, updates); update != nil {
			provider.Since, provider.Failure = aws.ToTime(update.CreatedAt), failureOf(update)
		}
		fact.Add(found, seen(provider))
	}
	recordUnread(found, s.ref, eks.LiveUpdates, "the list of updates", updatesErr)
	recordUnread(found, s.ref, eks.LiveUpdates, "the list of identity providers", err)
}

// updates returns the cluster's own updates, the latest first.
func (s *surveyor) updates(ctx context.Context) ([]*types.Update, error) {
	updates, err := describeAll(ctx, s.calls,
		awseks.NewListUpdatesPaginator(s.eks, &awseks.ListUpdatesInput{Name: &s.ref.Name}),
		func(page *awseks.ListUpdatesOutput) []string { return page.UpdateIds },
		func(id string) (*types.Update, error) {
			out, err := call(ctx, s.calls, s.eks.DescribeUpdate,
				&awseks.DescribeUpdateInput{Name: &s.ref.Name, UpdateId: &id})
			return valueOf(out).Update, err
		})
	slices.SortStableFunc(updates, func(a, b *types.Update) int {
		return aws.ToTime(b.CreatedAt).Compare(aws.ToTime(a.CreatedAt))
	})
	return updates, err
}

func (s *surveyor) identityProviders(ctx context.Context) ([]*types.OidcIdentityProviderConfig, error) {
	return describeAll(ctx, s.calls,
		awseks.NewListIdentityProviderConfigsPaginator(s.eks,
			&awseks.ListIdentityProviderConfigsInput{ClusterName: &s.ref.Name}),
		func(page *awseks.ListIdentityProviderConfigsOutput) (names []string) {
			if page.IdentityProviderConfigs != nil {
				names = []string{}
			}
			for _, config := range page.IdentityProviderConfigs {
				names = append(names, aws.ToString(config.Name))
			}
			return names
		},
		func(name string) (*types.OidcIdentityProviderConfig, error) {
			out, err := call(ctx, s.calls,
				s.eks.DescribeIdentityProviderConfig, &awseks.DescribeIdentityProviderConfigInput{
					ClusterName:            &s.ref.Name,
					IdentityProviderConfig: &types.IdentityProviderConfig{Name: &name, Type: aws.String("oidc")},
				})
			return valueOf(valueOf(out).IdentityProviderConfig).Oidc, err
		})
}

// updateBehind returns the latest update that can have led to a provider's status, or nil.
func updateBehind(status types.ConfigStatus, updates []*types.Update) *types.Update {
	wanted := types.UpdateTypeAssociateIdentityProviderConfig
	if status == types.ConfigStatusDeleting {
		wanted = types.UpdateTypeDisassociateIdentityProviderConfig
	}
	for _, update := range updates {
		explainsStatus := status != types.ConfigStatusActive || update.Status != types.UpdateStatusFailed
		if update.Type == wanted && explainsStatus {
			return update
		}
	}
	return nil
}

func failureOf(update *types.Update) string {
	if update.Status != types.UpdateStatusFailed {
		return ""
	}
	var first types.ErrorDetail
	if len(update.Errors) > 0 {
		first = update.Errors[0]
	}
	return cmp.Or(aws.ToString(first.ErrorMessage), string(first.ErrorCode), "EKS gives no reason")
}
