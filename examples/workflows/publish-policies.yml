# Tests the folder policy, and publishes it as a bundle for other repositories to pin.
name: Publish policies

on:
  push:
    branches: [main]
    paths: ["policy/**"]

permissions: {}

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    env:
      REGISTRY: ${{ vars.REGISTRY }}
      BUNDLE: ${{ vars.REGISTRY }}/platform/policies
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: stable
          cache: false
      - run: |
          go install github.com/eksgate/eksgate/cmd/eksgate@main # pin this to a commit
          go install github.com/open-policy-agent/conftest@v0.68.0
      - run: eksgate test policy
      - run: docker login "$REGISTRY" --username "$LOGIN" --password-stdin <<< "$PASSWORD"
        env:
          LOGIN: ${{ vars.REGISTRY_LOGIN }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      - run: |
          digest=$(conftest push --rego-version v1 --policy policy "$BUNDLE:$GITHUB_SHA" 2>&1 | tee /dev/stderr | grep -o 'sha256:[0-9a-f]*')
          echo "Pin \`oci://$BUNDLE@$digest\`" >> "$GITHUB_STEP_SUMMARY"
