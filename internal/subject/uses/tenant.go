package uses

import (
	"slices"
	"strings"
)

// tenants lists the services whose resources may sit in a cluster's network, or name its roles and keys, and still do
// nothing for it. A type of any other service counts as a cluster's concern once it names something that one uses.
var tenants = strings.Fields(`
	acm alb api apigatewayv2 appautoscaling apprunner appsync athena backup batch bedrock budgets cloudfront cloudtrail
	cloudwatch codebuild codedeploy codepipeline cognito config datasync db dms docdb dynamodb ecr ecs elastic
	elasticache elasticsearch elb emr flow glue grafana guardduty inspector2 instance kinesis lambda lb memorydb mq msk
	mwaa neptune opensearch prometheus rds redshift redshiftserverless s3 sagemaker scheduler secretsmanager securityhub
	ses sesv2 sfn sns sqs ssm transfer wafv2 workspaces`)

// MayServe reports whether resources of an AWS type can be something that a cluster rests on.
func MayServe(resourceType string) bool {
	if _, isListed := table[resourceType]; isListed {
		return true
	}
	provider, rest, _ := strings.Cut(resourceType, "_")
	service, _, _ := strings.Cut(rest, "_")
	return (provider == "aws" || provider == "awscc") && !slices.Contains(tenants, service) &&
		resourceType != "aws_route53_record"
}
