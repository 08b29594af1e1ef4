package live

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	awsiam "github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/workload"
)

func (s *surveyor) readServiceAccounts(ctx context.Context, found *fact.Inventory) {
	objects, err := s.listObjects(ctx, "/api/v1/serviceaccounts")
	for _, object := range objects {
		if account := workload.FromAPI(s.ref, object); account.Role != "" {
			fact.Add(found, seen(account))
		}
	}
	s.survey.ServiceAccounts = err == nil
	recordUnread(found, s.ref, eks.LiveServiceAccounts, "the service accounts", err)
}

func (s *surveyor) readPodIdentities(ctx context.Context, found *fact.Inventory) {
	associations, err := describeAll(ctx, s.calls,
		awseks.NewListPodIdentityAssociationsPaginator(s.eks,
			&awseks.ListPodIdentityAssociationsInput{ClusterName: &s.ref.Name}),
		func(page *awseks.ListPodIdentityAssociationsOutput) []string {
			if page.Associations == nil {
				return nil
			}
			ids := []string{}
			for _, summary := range page.Associations {
				ids = append(ids, aws.ToString(summary.AssociationId))
			}
			return ids
		},
		func(id string) (*types.PodIdentityAssociation, error) {
			out, err := call(ctx, s.calls, s.eks.DescribePodIdentityAssociation,
				&awseks.DescribePodIdentityAssociationInput{ClusterName: &s.ref.Name, AssociationId: &id})
			return valueOf(out).Association, err
		})
	for _, a := range associations {
		fact.Add(found, seen(workload.Association{
			ClusterRef: s.ref,
			Subject: workload.Subject{
				Namespace: aws.ToString(a.Namespace), ServiceAccount: aws.ToString(a.ServiceAccount),
			},
			Role: aws.ToString(a.RoleArn), Target: aws.ToString(a.TargetRoleArn),
			NoTags: aws.ToBool(a.DisableSessionTags), OfAddon: aws.ToString(a.OwnerArn) != "",
			Policy: aws.ToString(a.Policy),
		}))
	}
	recordUnread(found, s.ref, eks.LivePodIdentities, "the Pod Identity associations", err)
}

// readIssuer looks for the IAM OIDC provider of the cluster's issuer, in the cluster's own account.
func (s *surveyor) readIssuer(ctx context.Context, found *fact.Inventory) {
	host := strings.TrimPrefix(aws.ToString(valueOf(valueOf(s.cluster.Identity).Oidc).Issuer), "https://")
	if host == "" {
		return
	}
	arn := "arn:" + s.caller.Partition + ":iam::" + s.ref.Account + ":oidc-provider/" + host
	out, err := call(ctx, s.pacerIn(global), awsiam.NewFromConfig(s.config).GetOpenIDConnectProvider,
		&awsiam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn})
	if err != nil && !isNotFound(err) {
		recordUnread(found, s.ref, eks.LiveIAM, "the IAM OIDC provider", err)
		return
	}
	fact.Add(found, seen(workload.Audiences{
		Issuer: iam.Issuer{Host: host, Account: s.ref.Account}, List: valueOf(out).ClientIDList, Missing: err != nil,
	}))
}
