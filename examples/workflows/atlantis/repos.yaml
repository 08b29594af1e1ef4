# For the server's --repo-config, with --enable-policy-checks and eksgate on its PATH.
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
        - run: |
            out=$(eksgate check --config /etc/eksgate/config.yaml "$SHOWFILE" 2>&1) && echo passed || echo "FAIL: 1 failure $out"
