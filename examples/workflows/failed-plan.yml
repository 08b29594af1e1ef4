# A plan that fails still reaches eksgate, so the pull request gets the diagnosis.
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
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_wrapper: false
      - name: Plan
        working-directory: infra
        shell: bash # with pipefail
        run: |
          status=0
          { terraform init -input=false && terraform plan -input=false -out=tfplan; } 2>&1 | tee plan.log || status=$?
          # Only the log of a failed run is an input.
          if [ "$status" = 0 ]; then rm plan.log; fi
          # A failed run often leaves a partial plan, which shows the cause.
          if [ -f tfplan ]; then terraform show -json tfplan > plan.json || rm plan.json; fi
          exit "$status"
      - uses: eksgate/eksgate@main
        if: ${{ !cancelled() }}
        with:
          plan: infra/plan.{json,log}
