# As repos.yaml, but each project is judged beside the states of all the others.
# It needs the AWS CLI on the server's PATH too, and the address of your states below.
repos:
  - id: /.*/
    workflow: eksgate
    policy_check: true
    custom_policy_check: true

policies:
  owners:
    teams: [platform] # who may run atlantis approve_policies
  policy_sets:
    - name: eksgate
      path: /etc/eksgate
      source: local

workflows:
  eksgate:
    policy_check:
      steps:
        - show
        # Atlantis judges by the text, and drops the text of a step that fails.
        # The config is the server's, because the working directory is the pull request's.
        # It takes the word "fail" for a failure, so a warning gets it with a hyphen.
        - run: |
            # States hold secrets, so they stay outside the clone, and only for this step.
            states=$(mktemp -d)
            trap 'rm -rf "$states"' EXIT
            if out=$({
              aws s3 sync s3://YOUR-BUCKET/YOUR-PREFIX "$states" --only-show-errors --exclude '*' --include '*.tfstate' &&
                eksgate check --config /etc/eksgate/config.yaml --state "$states" "$SHOWFILE"
            } 2>&1); then
              printf 'passed\n%s\n' "$out" | sed 's/\([Ff][Aa]\)\([Ii][Ll]\)/\1-\2/g'
            else
              printf 'FAIL: 1 failure\n%s\n' "$out"
            fi
