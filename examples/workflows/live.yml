# Plans a pull request, and checks the plan against the live account. The credentials come from OIDC.
name: eksgate

on: pull_request

permissions: {}

jobs:
  check:
    # A fork's pull request gets no OIDC token.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # The role that plans, with examples/live/iam-policy.json attached.
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_wrapper: false
      - run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - uses: eksgate/eksgate@main # pin this to a commit
        with:
          plan: plan.json
          live: true
          # The role that applies. Without it, the role above is taken to.
          runner: ${{ vars.APPLY_ROLE_ARN }}
