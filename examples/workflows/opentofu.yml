# One root module, planned by OpenTofu.
name: Plan

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  id-token: write # for AWS
  pull-requests: write # for the comment

jobs:
  eksgate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: opentofu/setup-opentofu@a1320f892987e89d278cc92dc5adc984fb93aca4 # v2.0.2
        with:
          tofu_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          tofu init -input=false
          tofu plan -input=false -out=tfplan
          tofu show -json tfplan > plan.json
      - uses: eksgate/eksgate@main
        with:
          plan: infra/plan.json
