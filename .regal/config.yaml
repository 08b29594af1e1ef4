capabilities:
  plus:
    builtins:
      - name: eksgate.model
        type: function
        decl:
          args:
            - type: string
          result:
            type: any
      - name: eksgate.hcl
        type: function
        decl:
          args:
            - type: any
          result:
            type: string
rules:
  idiomatic:
    # A rule's folder is named after its ID.
    directory-package-mismatch:
      level: ignore
    # eksgate finds the deny, warn and note rules itself.
    no-defined-entrypoint:
      level: ignore
  imports:
    unresolved-reference:
      # Loaded from internal/dated/facts.json.
      except-paths:
        - data.dated
        - data.dated.*
  style:
    # A rule's findings stand beside the facts that they share.
    messy-rule:
      level: ignore
    line-length:
      max-line-length: 120
