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

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// regionName keeps a plan from steering a request: a region becomes part of a host name.
var regionName = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)

var errNoRegion = errors.New("no AWS region is set. Set AWS_REGION, or a region in the AWS profile")

// account is an AWS account, with the credentials that read it.
type account struct {
	config aws.Config
	caller iamarn.ARN
	tally  *tally
	pacers memo[*pacer]
	// bundle holds the user's own CAs, as PEM.
	bundle  []byte
	skipped []eks.LivePart
}

func (a *account) skips(part eks.LivePart) bool { return slices.Contains(a.skipped, part) }

func signIn(ctx context.Context, request Request, calls *tally) (*account, error) {
	bundle, err := readBundle(request.CABundle)
	if err != nil {
		return nil, err
	}
	cfg, err := loadConfig(ctx, request)
	if err != nil {
		return nil, err
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf(
			"found no AWS credentials. Set AWS_PROFILE, run aws sso login, or in CI assume a role first (%w)", err)
	}
	identity, err := call(ctx, calls.pacer(), sts.NewFromConfig(cfg).GetCallerIdentity, &sts.GetCallerIdentityInput{})
	if err != nil {
		return nil, fmt.Errorf("cannot sign in to AWS. Renew the credentials, or check the route to STS (%s)",
			reason(err))
	}
	parsed, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return nil, fmt.Errorf("STS did not say whose the credentials are. Check AWS_ENDPOINT_URL and any proxy (%w)",
			err)
	}
	caller := iamarn.Parse(parsed.String())
	caller.Partition = parsed.Partition
	caller.Account = parsed.AccountID // a federated user is no principal, yet has an account
	return &account{config: cfg, caller: caller, tally: calls, bundle: bundle, skipped: request.Skip}, nil
}

// loadConfig takes the region from the request only if the environment has none, and nothing then depends on it.
func loadConfig(ctx context.Context, request Request) (aws.Config, error) {
	var planned []string
	for _, touch := range request.Touched {
		planned = append(planned, touch.Place.Region)
	}
	for _, target := range request.Clusters {
		planned = append(planned, target.Region)
	}
	fallback := ""
	if len(planned) > 0 && !slices.ContainsFunc(planned, func(r string) bool { return !regionName.MatchString(r) }) {
		fallback = planned[len(planned)-1]
	}
	for _, region := range request.Regions {
		fallback = region
		if !regionName.MatchString(region) {
			return aws.Config{}, fmt.Errorf("%q is not an AWS region. Write it as in us-east-1", region)
		}
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion(fallback), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(attemptTimeout)))
	if err != nil {
		return cfg, fmt.Errorf("cannot load the AWS configuration. Check AWS_PROFILE and the files that it names (%w)",
			err)
	}
	if cfg.Region == "" {
		return cfg, errNoRegion
	}
	cfg.Retryer = func() aws.Retryer { return newRetryer(cfg.RetryMaxAttempts) }
	return cfg, nil
}

func (a *account) pacerIn(region string) *pacer {
	p, _ := a.pacers.get(region, func() (*pacer, error) { return a.tally.pacer(), nil }) // which cannot fail
	return p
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

func (a *account) listClusters(ctx context.Context, region string) ([]Target, error) {
	pages := awseks.NewListClustersPaginator(awseks.NewFromConfig(a.in(region)), &awseks.ListClustersInput{})
	names, err := listNames(ctx, a.pacerIn(region), pages, func(page *awseks.ListClustersOutput) []string {
		return page.Clusters
	})
	if err != nil {
		return nil,
			fmt.Errorf("cannot list the clusters in %s of account %s. Allow eks:ListClusters, or name the "+
				"clusters with --cluster (%s)", region, a.caller.Account, reason(err))
	}
	targets := make([]Target, len(names))
	for i, name := range names {
		targets[i] = Target{
			ClusterRef: fact.ClusterRef{Name: name, Account: a.caller.Account, Region: region}, MayBeAbsent: true,
		}
	}
	return targets, nil
}
