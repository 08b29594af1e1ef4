# Plans only the Terragrunt units under the folder live that changed, and gives the others as states.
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
        with:
          fetch-depth: 0 # to compare with the target branch
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      # It takes the versions of Terragrunt and OpenTofu from the repository's mise.toml.
      - uses: gruntwork-io/terragrunt-action@ad66bd184abd991249047d1f61bce1f29aaed2a6 # v3.3.0
      # States hold secrets. They stay in this job, outside the workspace, and are never printed.
      - name: Plan what changed, and pull the rest
        id: plan
        working-directory: live
        shell: bash
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
          MODULES: modules # where the local modules are, from live
        run: |
          units=$(terragrunt find)
          changed=$(terragrunt find --filter "[$BASE...HEAD]")
          git diff --quiet "$BASE...HEAD" -- "$MODULES" || changed=$units
          filters=()
          for unit in $units; do
            if grep -qxF "$unit" <<< "$changed"; then
              filters+=("--filter=./$unit")
              continue
            fi
            state=$RUNNER_TEMP/states/$unit/state.json
            mkdir -p "$(dirname "$state")"
            terragrunt run --non-interactive --working-dir "$unit" -- state pull > "$state"
            # A unit that was never applied has no state.
            if grep -q '"lineage"' "$state"; then pulled=$RUNNER_TEMP/states; else rm "$state"; fi
          done
          printf 'plans=%s\nstates=%s\n' "${#filters[@]}" "${pulled:-}" >> "$GITHUB_OUTPUT"
          [ "${#filters[@]}" -eq 0 ] || terragrunt run --all --non-interactive "${filters[@]}" \
            --out-dir "$RUNNER_TEMP/saved" --json-out-dir "$GITHUB_WORKSPACE/plans" -- plan
      - uses: eksgate/eksgate@main
        if: ${{ !cancelled() }}
        with:
          plan: plans
          state: ${{ steps.plan.outputs.states }}
          source: live
          expect: ${{ steps.plan.outputs.plans }} # a unit that fails writes no JSON
