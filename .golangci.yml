version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    rules:
      - path: _test\.go
        linters: [lll]
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
