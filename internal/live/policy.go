package live

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsiam "github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/managed"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Permissions says whose policies to read. Reading those of every role would take most of a minute in a large account.
type Permissions struct {
	// Changed lists the managed policies whose text a plan changes, so that their roles have to be found.
	Changed []string
	// Of is given what has been read so far. It returns the roles that matter, each with the policies that a plan
	// newly gives it.
	Of func(read *fact.Inventory) map[string][]string
}

// readPolicies adds their policies to the roles that were read.
func (f *fleet) readPolicies(ctx context.Context, snapshot *Snapshot) {
	const what = "the policies of roles"
	if f.Permissions.Of == nil || f.home.skips(eks.LiveIAM) {
		return
	}
	if f.home.skips(eks.LivePolicies) {
		if len(f.Permissions.Changed)+len(f.Permissions.Of(&snapshot.Inventory)) > 0 {
			recordUnread(&snapshot.Inventory, fact.ClusterRef{}, eks.LivePolicies, what, errSkipped)
		}
		return
	}
	roles := map[string]*iam.Principal{}
	for _, change := range fact.Objects[iam.Principal](&snapshot.Inventory) {
		if !change.Before.Missing && iamarn.IsRole(change.Before.ARN) {
			roles[iamarn.Identity(change.Before.ARN)] = change.Before
		}
	}
	r := policyReader{fleet: f, roles: roles, found: &snapshot.Inventory}
	if len(roles) > 0 {
		r.readHolders(ctx)
	}
	r.readDocuments(ctx, r.readRoles(ctx, f.Permissions.Of(r.found)))
	recordUnread(r.found, fact.ClusterRef{}, eks.LivePolicies, what, r.failure)
}

type policyReader struct {
	*fleet
	// roles holds those that were read, by identity.
	roles   map[string]*iam.Principal
	found   *fact.Inventory
	failure error
}

// succeeded keeps the first failure. What has been deleted in between is none.
func (r *policyReader) succeeded(err error) bool {
	if !isNotFound(err) {
		r.failure = cmp.Or(r.failure, err)
	}
	return err == nil
}

// iamOf returns a client for an account, or nil if it cannot be read. The roles' own read has said so.
func (r *policyReader) iamOf(ctx context.Context, id string) (*awsiam.Client, *pacer) {
	a, err := r.account(ctx, id)
	if err != nil {
		return nil, nil
	}
	return awsiam.NewFromConfig(a.config), a.pacerIn(global)
}

// readHolders finds the roles that have the policies which change.
func (r *policyReader) readHolders(ctx context.Context) {
	changed := r.Permissions.Changed
	for i, read := range inParallel(changed, func(policy string) ([]types.PolicyRole, error) {
		client, pace := r.iamOf(ctx, iam.AccountOf(policy))
		if client == nil {
			return nil, nil
		}
		return list(ctx, pace, awsiam.NewListEntitiesForPolicyPaginator(client, &awsiam.ListEntitiesForPolicyInput{
			PolicyArn: &policy, EntityFilter: types.EntityTypeRole,
			PolicyUsageFilter: types.PolicyUsageTypePermissionsPolicy,
		}), func(page *awsiam.ListEntitiesForPolicyOutput) []types.PolicyRole { return page.PolicyRoles })
	}) {
		r.succeeded(read.err)
		for _, holder := range read.value {
			arn := iamarn.ARN{
				Partition: r.home.caller.Partition, Account: iam.AccountOf(changed[i]), Kind: iamarn.Role, Path: "/",
				Name: aws.ToString(holder.RoleName),
			}
			if role := r.roles[iamarn.Identity(arn.String())]; role != nil {
				role.Policies = append(role.Policies, changed[i])
			}
		}
	}
}

// readRoles lists the policies of the wanted roles. It returns the managed ones, each with an account to read it in.
func (r *policyReader) readRoles(ctx context.Context, wanted map[string][]string) map[string]string {
	arns := slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(arn string) bool {
		return r.roles[iamarn.Identity(arn)] == nil
	})
	policies := map[string]string{}
	for i, read := range inParallel(arns, func(arn string) (iam.Principal, error) { return r.readRole(ctx, arn) }) {
		if role := r.roles[iamarn.Identity(arns[i])]; r.succeeded(read.err) {
			role.Policies, role.Inline, role.ListsPolicies = read.value.Policies, read.value.Inline, true
			wanted[arns[i]] = slices.Concat(wanted[arns[i]], role.Policies, []string{role.Boundary})
		}
	}
	for _, role := range slices.Sorted(maps.Keys(wanted)) {
		for _, policy := range wanted[role] {
			if account := iamarn.Parse(role).Account; managed.IsAWS(policy) || iam.AccountOf(policy) == account {
				policies[policy] = account
			}
		}
	}
	return policies
}

func (r *policyReader) readRole(ctx context.Context, arn string) (role iam.Principal, err error) {
	parsed := iamarn.Parse(arn)
	client, pace := r.iamOf(ctx, parsed.Account)
	if client == nil {
		return role, errEmptyAnswer
	}
	attached, err := list(ctx, pace,
		awsiam.NewListAttachedRolePoliciesPaginator(client, &awsiam.ListAttachedRolePoliciesInput{
			RoleName: &parsed.Name,
		}),
		func(page *awsiam.ListAttachedRolePoliciesOutput) []types.AttachedPolicy { return page.AttachedPolicies })
	if err != nil {
		return role, err
	}
	for _, policy := range attached {
		role.Policies = append(role.Policies, aws.ToString(policy.PolicyArn))
	}
	inline, err := describeAll(ctx, pace,
		awsiam.NewListRolePoliciesPaginator(client, &awsiam.ListRolePoliciesInput{RoleName: &parsed.Name}),
		func(page *awsiam.ListRolePoliciesOutput) []string { return page.PolicyNames },
		func(name string) (*iam.InlinePolicy, error) {
			out, err := call(ctx, pace, client.GetRolePolicy,
				&awsiam.GetRolePolicyInput{RoleName: &parsed.Name, PolicyName: &name})
			if err != nil {
				return nil, err
			}
			text, err := decoded(out.PolicyDocument)
			return &iam.InlinePolicy{Name: name, Text: text}, err
		})
	for _, policy := range inline {
		role.Inline = append(role.Inline, *policy)
	}
	return role, err
}

func (r *policyReader) readDocuments(ctx context.Context, accounts map[string]string) {
	arns := slices.Sorted(maps.Keys(accounts))
	for i, read := range inParallel(arns, func(arn string) (val.Value, error) {
		client, pace := r.iamOf(ctx, accounts[arn])
		if client == nil {
			return val.Value{}, nil
		}
		policy, err := call(ctx, pace, client.GetPolicy, &awsiam.GetPolicyInput{PolicyArn: &arn})
		if err != nil {
			return val.Value{}, err
		}
		version, err := call(ctx, pace, client.GetPolicyVersion,
			&awsiam.GetPolicyVersionInput{PolicyArn: &arn, VersionId: valueOf(policy.Policy).DefaultVersionId})
		if err != nil {
			return val.Value{}, err
		}
		return decoded(valueOf(version.PolicyVersion).Document)
	}) {
		if r.succeeded(read.err) && read.value.Set() {
			fact.Add(r.found, seen(iam.ManagedPolicy{ARN: arns[i], Text: read.value}))
		}
	}
}

// decoded returns a document as IAM sends it, which is escaped as for a URL.
func decoded(escaped *string) (val.Value, error) {
	text, err := url.PathUnescape(aws.ToString(escaped))
	if err == nil && text == "" {
		err = errEmptyAnswer
	}
	return val.Value{Data: text}, err
}

// policyChanges finds what gives a role other policies, or a policy another text.
func policyChanges(s scope) []eks.Resource {
	return slices.Concat(fact.Altered[iam.Attachment](s.plan), fact.Altered[iam.InlinePolicy](s.plan),
		fact.Altered[iam.ManagedPolicy](s.plan), fact.Altered[iam.Principal](s.plan))
}
