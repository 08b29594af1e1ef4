# Findings also go to code scanning.
name: Plan

on:
  pull_request:
  push:
    branches: [main] # what pull requests are compared with

permissions:
  actions: read # for the upload, in a private repository
  contents: read
  id-token: write # for AWS
  pull-requests: write # for the comment
  security-events: write # for the upload

jobs:
  eksgate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - uses: eksgate/eksgate@main
        id: eksgate
        with:
          plan: infra/plan.json
      # Also after a block. Not after an incomplete check, which would close the alerts that it missed.
      - uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
        if: ${{ !cancelled() && steps.eksgate.outputs.verdict != '' }}
        with:
          sarif_file: ${{ steps.eksgate.outputs.report-dir }}/eksgate.sarif
          category: eksgate
