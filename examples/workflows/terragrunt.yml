# Every Terragrunt unit under the folder live, judged together.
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
      # It takes the versions of Terragrunt and OpenTofu from the repository's mise.toml.
      - uses: gruntwork-io/terragrunt-action@ad66bd184abd991249047d1f61bce1f29aaed2a6 # v3.3.0
      - name: Plan
        id: plan
        working-directory: live
        shell: bash
        run: |
          echo "units=$(terragrunt find | wc -l)" >> "$GITHUB_OUTPUT"
          terragrunt run --all --non-interactive \
            --out-dir "$RUNNER_TEMP/saved" --json-out-dir "$GITHUB_WORKSPACE/plans" -- plan
      - uses: eksgate/eksgate@main
        if: ${{ !cancelled() }}
        with:
          plan: plans
          expect: ${{ steps.plan.outputs.units }} # a unit that fails writes no JSON
