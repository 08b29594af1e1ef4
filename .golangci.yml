version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - depguard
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
    depguard:
      rules:
        size:
          deny:
            - pkg: text/template
              desc: it makes the linker keep every method of the AWS SDK, which adds 40 MB
            - pkg: html/template
              desc: it imports text/template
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
