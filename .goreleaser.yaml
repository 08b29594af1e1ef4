version: 2
project_name: eksgate

builds:
  - &build
    id: eksgate
    main: ./cmd/eksgate
    binary: eksgate
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/eksgate/eksgate/internal/support/version.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: action
    main: ./cmd/action
    binary: eksgate-action

archives:
  - id: eksgate
    ids: [eksgate]
    name_template: eksgate_{{ .Os }}_{{ .Arch }}
    format_overrides:
      - goos: windows
        formats: [zip]
  # cmd/action/install.sh downloads these and the checksums by name.
  - id: action
    ids: [action]
    name_template: eksgate-action_{{ .Os }}_{{ .Arch }}
    formats: [binary]

checksum:
  name_template: checksums.txt

release:
  prerelease: auto
  github:
    owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "eksgate" }}'
    name: eksgate
