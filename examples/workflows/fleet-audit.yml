# Audits the accounts and regions under live in .eksgate.yaml each night.
# The job fails when someone is locked out, or an account cannot be read.
name: eksgate fleet audit

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  audit:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      # For .eksgate.yaml and your own policies.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: stable
          cache: false
      - run: go install github.com/eksgate/eksgate/cmd/eksgate@main # pin this to a commit
      # A role that may assume live.role in each account.
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.AUDIT_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - run: eksgate audit --timeout 15m --report-dir "$RUNNER_TEMP/eksgate"
      - if: ${{ !cancelled() }}
        # GitHub refuses a summary over 1 MiB, and the worst comes first.
        run: head -c 1000000 "$RUNNER_TEMP/eksgate/eksgate.md" >> "$GITHUB_STEP_SUMMARY"
