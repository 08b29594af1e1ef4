# Applies the root module in infra after a merge, if it does no more than the pull request's check showed.
# Then checks that the clusters are as eksgate foretold.
name: Apply

on:
  push:
    branches: [main]

concurrency: apply

permissions:
  contents: read
  id-token: write # for AWS
  pull-requests: read # for what was approved

jobs:
  apply:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.APPLY_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_wrapper: false
      - name: Plan again
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - id: gate
        uses: eksgate/eksgate@main
        with:
          plan: infra/plan.json
          approved: pull-request
      - name: Apply
        working-directory: infra
        run: terraform apply -input=false tfplan
      - name: Verify
        uses: eksgate/eksgate@main
        with:
          verify: ${{ steps.gate.outputs.report-dir }}/eksgate.json
