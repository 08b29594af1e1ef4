package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/iamarn"
)

// regionName keeps a plan from steering a request: a region becomes part of a host name.
var regionName = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)

var errNoRegion = errors.New("no AWS region is set. Set AWS_REGION, or a region in the AWS profile")

// account is the AWS account that the credentials belong to.
type account struct {
	config aws.Config
	caller iamarn.ARN
	calls  *pacer
	// bundle holds the user's own CAs, as PEM.
	bundle []byte
}

func signIn(ctx context.Context, request Request, calls *pacer) (*account, error) {
	bundle, err := readBundle(request.CABundle)
	if err != nil {
		return nil, err
	}
	cfg, err := loadConfig(ctx, request.Clusters)
	if err != nil {
		return nil, err
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("found no AWS credentials. Set AWS_PROFILE, run aws sso login, or in CI assume a role first (%w)", err)
	}
	identity, err := call(ctx, calls, sts.NewFromConfig(cfg).GetCallerIdentity, &sts.GetCallerIdentityInput{})
	if err != nil {
		return nil, fmt.Errorf("cannot sign in to AWS. Renew the credentials, or check the route to STS (%s)", reason(err))
	}
	parsed, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return nil, fmt.Errorf("STS did not say whose the credentials are. Check AWS_ENDPOINT_URL and any proxy (%w)", err)
	}
	caller := iamarn.Parse(parsed.String())
	caller.Partition, caller.Account = parsed.Partition, parsed.AccountID // a federated user is no principal, yet has an account
	return &account{config: cfg, caller: caller, calls: calls, bundle: bundle}, nil
}

// loadConfig takes the region from the clusters only if the environment has none, and every cluster has its own.
func loadConfig(ctx context.Context, targets []Target) (aws.Config, error) {
	fallback := ""
	for _, target := range targets {
		if fallback = target.Region; !regionName.MatchString(fallback) {
			fallback = ""
			break
		}
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion(fallback), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(attemptTimeout)))
	if err != nil {
		return cfg, fmt.Errorf("cannot load the AWS configuration. Check AWS_PROFILE and the files that it names (%w)", err)
	}
	if cfg.Region == "" {
		return cfg, errNoRegion
	}
	cfg.Retryer = func() aws.Retryer { return newRetryer(cfg.RetryMaxAttempts) }
	return cfg, nil
}

func (a *account) in(region string) aws.Config {
	cfg := a.config.Copy()
	cfg.Region = region
	return cfg
}

// distinct keeps the first of the targets that mean one cluster, which would otherwise be read twice.
func (a *account) distinct(targets []Target) []Target {
	known := map[[3]string]bool{}
	return slices.DeleteFunc(slices.Clone(targets), func(t Target) bool {
		place := [3]string{cmp.Or(t.Account, a.caller.Account), cmp.Or(t.Region, a.config.Region), t.Name}
		repeated := known[place]
		known[place] = true
		return repeated
	})
}

func (a *account) listClusters(ctx context.Context) ([]Target, error) {
	pages := awseks.NewListClustersPaginator(awseks.NewFromConfig(a.config), &awseks.ListClustersInput{})
	names, err := listNames(ctx, a.calls, pages, func(page *awseks.ListClustersOutput) []string { return page.Clusters })
	if err != nil {
		return nil, fmt.Errorf("cannot list the clusters in %s. Allow eks:ListClusters, or name one with --cluster (%s)", a.config.Region, reason(err))
	}
	targets := make([]Target, len(names))
	for i, name := range names {
		targets[i].ClusterRef = domain.ClusterRef{Name: name}
	}
	return targets, nil
}
