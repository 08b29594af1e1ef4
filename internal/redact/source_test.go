package redact

import "testing"

func TestALineWithACredentialIsHidden(t *testing.T) {
	for _, line := range []string{
		`password = "hunter2"`,
		`# export AWS_SECRET_ACCESS_KEY=hunter2`,
		`arn = "x" # password: hunter2`,
		`// token:hunter2`,
		`    adminPassword: 'hunter2'`,
		`    password: |`,
		`    client-secret: hunter2`,
		`PGPASSWORD=hunter2 psql`,
		`DB_PASS=123456`,
		`passphrase = base64decode("aHVudGVyMg==")`,
		`tokens = ["hunter2"]`,
		`body = "{\"password\":\"hunter2\"}"`,
		`"password":hunter2`,
		"name  = \"auth.password\"\n+ value = \"hunter2\"",
		"- name: DB_PASSWORD\n  value: hunter2\n",
		`# aws configure set aws_secret_access_key hunter2`,
		`# curl -H 'Authorization: Basic aHVudGVyMg=='`,
		`# was AKIAIOSFODNN7EXAMPLE`,
		`# log in with q7Rt2mZx9LpK4vBn`,
		`token = var.token # api_key=hunter2`,
	} {
		if !New().HidesLine(line) {
			t.Errorf("shown: %s", line)
		}
	}
}

func TestALineThatOnlyNamesACredentialIsShown(t *testing.T) {
	for _, line := range []string{
		`token = data.aws_eks_cluster_auth.prod.token`,
		`password = random_password.db.result`,
		`password = "${var.password}"`,
		`client_key = base64decode(local.key)`,
		`token = var.token == "" ? var.other_token : null`,
		`export TOKEN=$(aws eks get-token)`,
		`secrets = {`,
		`automount_service_account_token = true`,
		`values = ["system:serviceaccount:external-secrets:external-secrets"]`,
		`Action = ["secretsmanager:GetSecretValue", "secretsmanager:*", "iam:PassRole"]`,
		`Resource = "arn:aws:secretsmanager:us-east-1:123456789012:secret:shop"`,
		`policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly"`,
		`url = "oidc.eks.us-east-1.amazonaws.com/id/5B1C7E0A9D3F4A6B8C2D0E1F3A5B7C9D"`,
		`subnet_ids = ["subnet-0a1b2c3d4e5f6a7b8"]`,
		`args = ["eks", "get-token", "--cluster-name", "prod"]`,
	} {
		if New().HidesLine(line) {
			t.Errorf("hidden: %s", line)
		}
	}
}
