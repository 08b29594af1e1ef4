package main

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/dated"
)

// Each reader counts the rows that it was given. It keeps those that its source no longer lists, for old plans.

func readVersions(ctx context.Context, account aws.Config, table *dated.Table) (rows int, _ error) {
	pages := eks.NewDescribeClusterVersionsPaginator(eks.NewFromConfig(account),
		&eks.DescribeClusterVersionsInput{IncludeAll: aws.Bool(true)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return 0, err
		}
		for _, v := range page.ClusterVersions {
			if v.ReleaseDate == nil || v.EndOfStandardSupportDate == nil {
				continue
			}
			table.Kubernetes.Versions[aws.ToString(v.ClusterVersion)] = dated.Support{
				Released: day(*v.ReleaseDate), StandardEnds: day(*v.EndOfStandardSupportDate),
				ExtendedEnds: day(*cmp.Or(v.EndOfExtendedSupportDate, v.EndOfStandardSupportDate)),
			}
			rows++
		}
	}
	return rows, nil
}

func readInstances(ctx context.Context, account aws.Config, table *dated.Table) (rows int, _ error) {
	pages := ec2.NewDescribeInstanceTypesPaginator(ec2.NewFromConfig(account), &ec2.DescribeInstanceTypesInput{})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return 0, err
		}
		for _, instance := range page.InstanceTypes {
			family, _, _ := strings.Cut(string(instance.InstanceType), ".")
			for _, architecture := range []ec2types.ArchitectureType{"arm64", "x86_64"} {
				if cpu := instance.ProcessorInfo; cpu != nil &&
					slices.Contains(cpu.SupportedArchitectures, architecture) {
					table.Instances.Architecture[family] = string(architecture)
					rows++
				}
			}
		}
	}
	return rows, nil
}

func readKarpenter(ctx context.Context, url string, table *dated.Table) (rows int, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, errors.New(response.Status)
	}
	var matrix struct {
		Compatibility []struct {
			Release string `yaml:"appVersion"`
			Newest  string `yaml:"maxK8sVersion"`
		}
	}
	if err := yaml.NewDecoder(response.Body).Decode(&matrix); err != nil {
		return 0, err
	}
	// The releases are in order, so each is the first for the versions above those of the one before.
	next := 0
	for _, row := range matrix.Compatibility {
		newest, err := strconv.Atoi(strings.TrimPrefix(row.Newest, "1."))
		if err != nil {
			return 0, err
		}
		for next = cmp.Or(next, newest+1); next <= newest; next++ {
			table.Karpenter.Minimum["1."+strconv.Itoa(next)] = strings.TrimSuffix(row.Release, ".x")
			rows++
		}
	}
	return rows, nil
}
