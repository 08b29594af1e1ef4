// Command refresh rewrites the parts of facts.json that have a machine-readable source, and lists the others, which a
// maintainer has to read. Run it from the root of the repository, with credentials for any AWS account.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/eksgate/eksgate/internal/dated"
)

const karpenterTable = "https://raw.githubusercontent.com/aws/karpenter-provider-aws/main/" +
	"hack/docs/compatibilitymatrix_gen/compatibility.yaml"

func main() {
	err := run(context.Background(), "internal/dated/facts.json", karpenterTable, time.Now(), os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
}

// run writes nothing unless every source answers.
func run(ctx context.Context, path, karpenterURL string, now time.Time, out io.Writer) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w. Run this from the root of the repository", err)
	}
	var table dated.Table
	if err := json.Unmarshal(text, &table); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	account, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"))
	if err != nil {
		return err
	}
	for _, part := range []struct {
		stamp  *dated.Stamp
		source string
		read   func() (int, error)
	}{
		{&table.Kubernetes.Stamp,
			"https://docs.aws.amazon.com/eks/latest/APIReference/API_DescribeClusterVersions.html",
			func() (int, error) { return readVersions(ctx, account, &table) }},
		{&table.Instances.Stamp,
			"https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_DescribeInstanceTypes.html",
			func() (int, error) { return readInstances(ctx, account, &table) }},
		{&table.Karpenter.Stamp, karpenterURL, func() (int, error) { return readKarpenter(ctx, karpenterURL, &table) }},
	} {
		if rows, err := part.read(); err != nil {
			return fmt.Errorf("cannot read %s: %w", part.source, err)
		} else if rows == 0 {
			return fmt.Errorf("%s gave nothing. Has its form changed?", part.source)
		}
		*part.stamp = dated.Stamp{Source: part.source, Checked: day(now)}
	}
	for _, stamp := range table.Stamps() {
		if stamp.Checked != day(now) {
			fmt.Fprintf(out, "to read yourself, last checked on %s: %s\n", stamp.Checked, stamp.Source)
		}
	}
	if text, err = json.MarshalIndent(table, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }
