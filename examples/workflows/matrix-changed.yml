# Plans only the root modules that changed, and gives the others as states. Require the job eksgate.
# It needs the secret PLAN_KEY: openssl rand -base64 32 | gh secret set PLAN_KEY
name: Plan

on:
  pull_request:
  merge_group:

permissions:
  contents: read

env:
  ROOTS: iam eks addons # folders of infra

jobs:
  changes:
    runs-on: ubuntu-latest
    outputs:
      roots: ${{ steps.find.outputs.roots }}
      count: ${{ steps.find.outputs.count }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # to compare with the target branch
      - name: Find the roots that changed
        id: find
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        run: |
          changed=()
          for root in $ROOTS; do
            git diff --quiet "$BASE...HEAD" -- "infra/$root" infra/modules || changed+=("\"$root\"")
          done
          (IFS=,; printf 'roots=[%s]\ncount=%s\n' "${changed[*]}" "${#changed[@]}") >> "$GITHUB_OUTPUT"

  plan:
    needs: changes
    if: needs.changes.outputs.count != '0'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write # for AWS
    strategy:
      fail-fast: false
      matrix:
        root: ${{ fromJSON(needs.changes.outputs.roots) }}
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
        working-directory: infra/${{ matrix.root }}
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      # Plan JSON holds secrets, and whoever can read the repository can download its artifacts.
      - name: Encrypt the plan
        env:
          ROOT: ${{ matrix.root }}
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
        run: |
          if [ "${#PLAN_KEY}" -lt 32 ]; then
            echo "::error::Set the secret PLAN_KEY to 32 or more random characters"
            exit 1
          fi
          mkdir -p "encrypted/$ROOT"
          openssl enc -aes-256-cbc -pbkdf2 -pass env:PLAN_KEY \
            -in "infra/$ROOT/plan.json" -out "encrypted/$ROOT/plan.enc"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: plan-${{ strategy.job-index }}
          path: encrypted/**/*.enc
          overwrite: true # on a re-run
          retention-days: 1

  eksgate:
    needs: [changes, plan]
    if: always() # a required job that is skipped counts as passed
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write # for AWS
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: plan-*
          merge-multiple: true
          path: plans
      - name: Decrypt the plans
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
        run: |
          mkdir -p plans
          find plans -name plan.enc | while read -r file; do
            openssl enc -d -aes-256-cbc -pbkdf2 -pass env:PLAN_KEY -in "$file" -out "${file%.enc}.json"
            rm "$file"
          done
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_wrapper: false
      # States hold secrets. They are pulled in this job, outside the workspace, and are never printed.
      - name: Pull the states of the other roots
        id: pull
        run: |
          for root in $ROOTS; do
            [ ! -f "plans/$root/plan.json" ] || continue
            state=$RUNNER_TEMP/states/$root/state.json
            mkdir -p "$(dirname "$state")"
            terraform -chdir="infra/$root" init -input=false
            terraform -chdir="infra/$root" state pull > "$state"
            # A root that was never applied has no state.
            if [ -s "$state" ]; then pulled=$RUNNER_TEMP/states; else rm "$state"; fi
          done
          echo "states=${pulled:-}" >> "$GITHUB_OUTPUT"
      - uses: eksgate/eksgate@main
        with:
          plan: plans
          state: ${{ steps.pull.outputs.states }}
          source: infra # plans/eks is the plan of infra/eks
          expect: ${{ needs.changes.outputs.count }} # a root whose plan fails must not pass as a state
